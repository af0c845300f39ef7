"""Sorting sentences: an annotator's reference order, and a judge's repair."""

from collections.abc import Sequence

from grading.kinds.base import Json, Screen, Simulator, Sitting, TaskKind, Text, sent_order
from grading.kinds.sequences import in_order, shuffled
from grading.questions import Question


class Order(TaskKind):
    name = "order"
    answer_noun = "reference"

    def screens(self, sitting: Sitting) -> list[Screen]:
        [summary] = sitting.texts
        return [Screen(self.name, summary.id, shown=shuffled(len(summary.sentences), *sitting.seed))]

    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"sentences": in_order(texts[0].sentences, screen.shown)}

    def read(self, screen: Screen, sent: Json, questions: Sequence[Question]) -> Json:
        return {"order": [screen.shown[place] for place in sent_order(sent, len(screen.shown), "sentence")]}

    def as_sent(self, screen: Screen, stored: Json, questions: Sequence[Question]) -> Json:
        return {"order": [screen.shown.index(index) for index in stored["order"] or screen.shown]}

    def simulated(
        self, screen: Screen, texts: Sequence[Text], questions: Sequence[Question], who: Simulator
    ) -> Json:
        felt = [who.chance.gauss(index, who.noise * len(screen.shown)) for index in screen.shown]
        return {"order": sorted(range(len(felt)), key=felt.__getitem__)}


class Repair(Order):
    name = "repair"
    answer_noun = "repair"
    fills_place = False

    def screens(self, sitting: Sitting) -> list[Screen]:
        """Repairs go by rotation and not by grade, so that each system's are a fair sample."""
        orderings = [text for text in sitting.texts if text.under_test and text.order]
        if not orderings:
            return []
        text = orderings[sitting.row % len(orderings)]
        return [Screen(self.name, text.id, shown=text.order or ())]

    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"sentences": texts[0].sentences}
