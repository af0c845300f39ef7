"""Present the outcome of an evaluation as figures, tables and JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any, Self

from ordering.evaluation import tables
from ordering.evaluation.measures import ADDED, USUAL_WITH_SOURCES, USUAL_WITHOUT_SOURCES
from ordering.evaluation.signature import program_signature
from ordering.evaluation.systems import Entrant
from ordering.evaluation.trial import SystemMeans, Trial
from ordering.output.results import Result, TableResult
from ordering.output.tables import Table
from ordering.significance import Lead, Pair


@dataclass(repr=False)
class Evaluation(Result):
    """An `Evaluation` holds every system's scores, and the tests of their differences.

    `systems` has the scores over all corpora. `summaries` and `sets` count what was scored. Its rows have
    every measure for each system, and for each corpus if there are several.
    """

    sets: int
    summaries: int
    systems: dict[str, SystemMeans]
    signature: str
    measures: list[str]
    has_usual_measures: bool
    notes: list[str]
    trial: Trial
    own: list[str]
    _known_leads: dict[tuple[str, str], dict[Pair, Lead]] = field(default_factory=dict, compare=False)

    @classmethod
    def of(
        cls,
        trial: Trial,
        systems: Mapping[str, Entrant],
        measures: Sequence[str],
        settings: str,
        notes: list[str],
    ) -> Self:
        usual = [key for part in trial.by_corpus.values() or [trial] for key in _usual_measures(part)]
        described = [
            f"{name}:{system.signature()}".replace(f"{name}:{name}.", f"{name}:")
            for name, system in systems.items()
        ]
        return cls(
            sets=trial.set_count,
            summaries=len(trial.texts),
            systems=trial.scores,
            signature="|".join([program_signature(), settings, *described]),
            measures=list(measures or dict.fromkeys(usual)),
            has_usual_measures=not measures,
            notes=notes,
            trial=trial,
            own=[name for name, system in systems.items() if system.is_own],
        )

    @cached_property
    def differences(self) -> TableResult:
        """Return the paired differences between systems, with tests, in each of the chosen measures."""
        return TableResult(tables.all_differences(self._comparisons(self.measures)), self.footnotes())

    @cached_property
    def texts(self) -> TableResult:
        """Return each system's scores on each text."""
        return TableResult(tables.by_text(self.trial), self.footnotes())

    def footnotes(self) -> list[tuple[str, str]]:
        return [("Signature", self.signature)]

    def printed_tables(self) -> list[Table]:
        if corpora := self.trial.by_corpus:
            measures = _with_added(self.measures, corpora.values())
            scores = tables.scores_by_measure(corpora, measures, self.notes)
        else:
            scores = tables.scores_by_system(self._corpora, self._measures_by_corpus(), self.notes)
        return [scores, *self._printed_differences()]

    def paper_tables(self) -> list[Table]:
        measures = self._measures_by_corpus()
        scores = tables.scores_by_system(self._corpora, measures, self.notes)
        marked = tables.with_best_marked(scores, self._corpora, measures, self._leads, self.own)
        return [marked, *self._printed_differences()]

    def _measures_by_corpus(self) -> dict[str, list[str]]:
        return {
            corpus: _with_added(_usual_measures(part) if self.has_usual_measures else self.measures, [part])
            for corpus, part in self._corpora.items()
        }

    def _printed_differences(self) -> list[Table]:
        best = {corpus: self._ranked(part)[0] for corpus, part in self._corpora.items()}
        shown = [
            each
            for each in self._comparisons(self.measures[:1])
            if self.own or each.system == best[each.corpus]
        ]
        is_tested = any(each.lead.p is not None for each in shown)
        return [tables.printed_differences(shown, bool(self.own))] if is_tested else []

    def main_table(self) -> Table:
        return tables.all_scores(self._corpora, self.signature)

    def further_tables(self) -> list[Table]:
        return [self.differences.table, self.texts.table]

    def json(self) -> str:
        content = _figures(self.trial) | {"signature": self.signature}
        if self.trial.by_corpus:
            content["corpora"] = {name: _figures(part) for name, part in self.trial.by_corpus.items()}
        content["differences"] = self.differences.rows
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"

    @property
    def _corpora(self) -> dict[str, Trial]:
        return self.trial.by_corpus or {"": self.trial}

    def _comparisons(self, measures: Sequence[str]) -> list[tables.Comparison]:
        return [
            tables.Comparison(corpus, measure, *pair, lead)
            for corpus in self._corpora
            for measure in measures
            for pair, lead in self._leads(corpus, measure).items()
        ]

    def _leads(self, corpus: str, measure: str) -> dict[Pair, Lead]:
        """Test the pairs in a chosen measure when it is first wanted, since printing needs only one."""
        if measure not in self.measures:
            return {}
        if (corpus, measure) not in self._known_leads:
            part = self._corpora[corpus]
            self._known_leads[corpus, measure] = part.leads(measure, self._pairs(part))
        return self._known_leads[corpus, measure]

    def _pairs(self, part: Trial) -> list[Pair]:
        """List the pairs to test. They depend on what the systems are, and never on how they scored."""
        if not (own := set(self.own)):
            return list(combinations(self._ranked(part), 2))
        names = [*self.own, *(name for name in self.systems if name not in own)]
        return [pair for pair in combinations(names, 2) if pair[0] in own]

    def _ranked(self, part: Trial) -> list[str]:
        values = {name: each.estimates.get(self.measures[0]) for name, each in part.scores.items()}
        known = {name: each.value for name, each in values.items() if each and each.value is not None}
        return sorted(part.scores, key=lambda name: (name not in known, -known.get(name, 0)))


def _usual_measures(trial: Trial) -> Sequence[str]:
    return USUAL_WITH_SOURCES if any(text.has_sources for text in trial.texts) else USUAL_WITHOUT_SOURCES


def _with_added(measures: Sequence[str], trials: Iterable[Trial]) -> list[str]:
    found = {key for trial in trials for each in trial.scores.values() for key in each.estimates}
    return list(dict.fromkeys([*measures, *(key for key in ADDED if key in found)]))


def _figures(trial: Trial) -> dict[str, Any]:
    systems = {name: asdict(scores) for name, scores in trial.scores.items()}
    for scores in systems.values():
        scores |= scores.pop("estimates")
    return {"sets": trial.set_count, "summaries": len(trial.texts), "systems": systems}
