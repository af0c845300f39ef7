"""In these kinds of task, people sort sentences: annotators for a reference, and judges as a repair."""

from collections.abc import Sequence

from grading.kinds.base import Json, Screen, Simulator, Sitting, TaskKind, Text, sent_order
from grading.kinds.letters import lettered, places_named, sequence_form
from grading.kinds.sequences import in_order, shuffled
from grading.questions import Question
from grading.questions.for_models import AnswerForm

BEST_ORDER = Question(key="order", label="Order", prompt="In which order do the sentences read best?")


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

    def asked_on(self, screen: Screen, questions: Sequence[Question]) -> list[Question]:
        return [BEST_ORDER]

    def material_for_model(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"sentences": lettered(self.payload(screen, texts)["sentences"])}

    def form_for_model(self, screen: Screen, question: Question) -> AnswerForm:
        return sequence_form("Give a list of all the sentences' letters, each once.", len(screen.shown))

    def sent_by_model(
        self, screen: Screen, given: Json, texts: Sequence[Text], questions: Sequence[Question]
    ) -> Json:
        return {"order": places_named(given.get(BEST_ORDER.key), len(screen.shown))}


class Repair(Order):
    name = "repair"
    answer_noun = "repair"
    fills_place = False

    def screens(self, sitting: Sitting) -> list[Screen]:
        """Pick an ordering by rotation and not by grade, so that each system's repairs are a fair sample."""
        orderings = [text for text in sitting.texts if text.under_test and text.order]
        if not orderings:
            return []
        text = orderings[sitting.row % len(orderings)]
        return [Screen(self.name, text.id, shown=text.order or ())]

    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        return {"sentences": texts[0].sentences}
