"""Make an evaluation's tables: short ones to print, and whole ones to compute with."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ordering.emphasis import Contest, emphasised, outcomes_of
from ordering.evaluation.measures import MEASURES, PER_TEXT, TAU_WITH_FAILURES
from ordering.evaluation.trial import SystemMeans, Trial
from ordering.intervals import Estimate
from ordering.output.phrases import counted, listed
from ordering.output.tables import Cell, Column, Table
from ordering.sign_flips import MOST_SETS_FOR_EXACT_TEST
from ordering.significance import FEWEST_SETS, Lead, Pair

CORPUS = Column("corpus", "Corpus", "text")
MEASURE = Column("measure", "Measure", "text")
SYSTEM = Column("system", "System", "text")
AGAINST = Column("against", "Against", "text")
DIFFERENCE = Column("difference", "Difference", "fine signed")
P = Column("p", "p", "p")
TEXTS = Column("texts", "Summaries", "count")
SCORES = "Scores against the authors' orders"
# With more columns, the corpora would not fit side by side on a page.
MOST_COLUMNS_WITH_INTERVALS = 7
TESTS = (
    "Paired by summary, with 95% intervals and two-sided tests by set (exact sign-flip tests, or Student's t "
    f"where more than {MOST_SETS_FOR_EXACT_TEST} sets differ)"
)


class Comparison(NamedTuple):
    corpus: str
    measure: str
    system: str
    against: str
    lead: Lead


def scores_by_system(
    corpora: Mapping[str, Trial], measures: Mapping[str, Sequence[str]], notes: Sequence[str]
) -> Table:
    """Give each system a row, and each corpus a group of columns with its own `measures`."""
    systems = _taking_part(corpora)
    columns: dict[Column, list[Cell]] = {SYSTEM: [*systems]}
    for corpus, trial in corpora.items():
        if _has_gaps(trial):
            ordered = Column(f"{corpus}ordered", "Ordered", "text", group=corpus)
            columns[ordered] = [_ordered(trial, system) for system in systems]
        for measure in measures[corpus]:
            figures = [_figure(trial, system, measure) for system in systems]
            if any(figures):
                columns[_corpus_column(corpus, measure)] = [*figures]
    has_room = len(corpora) == 1 or len(columns) <= MOST_COLUMNS_WITH_INTERVALS
    rows = [
        [cell.value if isinstance(cell, Estimate) and not has_room else cell for cell in row]
        for row in zip(*columns.values(), strict=True)
    ]
    shown = dict.fromkeys(measure for each in measures.values() for measure in each)
    return Table("scores", SCORES, _explanation(corpora, shown, notes, has_room), [*columns], rows)


def with_best_marked(
    table: Table,
    corpora: Mapping[str, Trial],
    measures: Mapping[str, Sequence[str]],
    leads_in: Callable[[str, str], Mapping[Pair, Lead]],
    own: Sequence[str],
) -> Table:
    """Return the table of `scores_by_system` with a paper's bold figures and marks of significance."""
    contests = [
        Contest(column.key, _rivals(trial, measure), outcomes_of(leads_in(corpus, measure)))
        for corpus, trial in corpora.items()
        for measure in measures[corpus]
        if (column := _corpus_column(corpus, measure)) in table.columns
    ]
    family = f"the pairs that include one of {listed(own)}" if own[1:] else f"the pairs with {listed(own)}"
    test = (
        f"paired test by set, with Holm's correction within each column for {family if own else 'all pairs'}"
    )
    is_partial = any(map(_has_gaps, corpora.values()))
    among = "; where summaries are left out, only a system that ordered all can have it" * is_partial
    return emphasised(table, _taking_part(corpora), contests, test, among)


def _corpus_column(corpus: str, measure: str) -> Column:
    return _column(measure)._replace(key=f"{corpus}:{measure}".lstrip(":"), group=corpus)


def _rivals(trial: Trial, measure: str) -> list[str]:
    """List the systems that can be best.

    A system could gain by leaving out hard texts, so it competes only where those count against it.
    """
    return [name for name, own in trial.scores.items() if own.coverage == 1 or measure == TAU_WITH_FAILURES]


def scores_by_measure(corpora: Mapping[str, Trial], measures: Sequence[str], notes: Sequence[str]) -> Table:
    """Give each corpus one column, which keeps several of them within a screen."""
    systems, trials = _taking_part(corpora), corpora.values()
    rows: list[list[Cell]] = [
        [MEASURES[measure].title, system, *figures]
        for measure in measures
        for system in systems
        if any(figures := [_figure(trial, system, measure) for trial in trials])
    ]
    if any(map(_has_gaps, trials)):
        rows += [["Ordered", system, *(_ordered(trial, system) for trial in trials)] for system in systems]
    columns = [MEASURE, SYSTEM, *(Column(f"corpus:{name}", name, "fine") for name in corpora)]
    return Table("scores", SCORES, _explanation(corpora, measures, notes, has_room=True), columns, rows)


def _taking_part(corpora: Mapping[str, Trial]) -> list[str]:
    """List the systems that ordered any text, or all of them if none did."""
    systems = list(next(iter(corpora.values())).scores)
    return [
        name for name in systems if any(each.scores[name].ordered for each in corpora.values())
    ] or systems


def _has_gaps(trial: Trial) -> bool:
    """Tell whether some system ordered only a part of the texts."""
    return any(0 < scores.coverage < 1 for scores in trial.scores.values())


def _ordered(trial: Trial, system: str) -> str:
    return f"{trial.scores[system].ordered}/{len(trial.texts)}"


def _figure(trial: Trial, system: str, measure: str) -> Estimate | None:
    scores = trial.scores[system]
    is_plain_tau = measure == TAU_WITH_FAILURES and scores.coverage == 1 and _has_gaps(trial)
    found = scores.estimates.get("tau" if is_plain_tau else measure)
    return found if found and found.value is not None else None


def _explanation(
    corpora: Mapping[str, Trial], measures: Iterable[str], notes: Sequence[str], has_room: bool
) -> str:
    sizes = "; ".join(f"{name}: {_size(trial)}".removeprefix(": ") for name, trial in corpora.items())
    if not any(trial.set_count > 1 for trial in corpora.values()):
        intervals = ", with no intervals, which need two sets"
    else:
        intervals = ", with 95% intervals by set" * has_room
    sentences = [f"Means over the summaries ordered ({sizes}){intervals}."]
    sentences += [
        f"{each.title} is {each.meaning}." for each in map(MEASURES.__getitem__, measures) if each.meaning
    ]
    for corpus, trial in corpora.items():
        if idle := [name for name, scores in trial.scores.items() if not scores.ordered]:
            sentences.append(
                f"No summary{f' of {corpus}' * bool(corpus)} was ordered by "
                f"{listed(idle, most=len(idle), joined_by='or')}."
            )
    return " ".join([*sentences, *notes])


def _size(trial: Trial) -> str:
    summaries = counted(len(trial.texts), "summary")
    return (
        f"{summaries}, each its own set"
        if trial.set_count == len(trial.texts)
        else f"{summaries} in {counted(trial.set_count, 'set')}"
    )


def _column(measure: str) -> Column:
    return Column(measure, MEASURES[measure].title, "fine")


def printed_differences(comparisons: Sequence[Comparison], has_own: bool) -> Table:
    family = "these pairs" if has_own else "all pairs of systems"
    where = " within each corpus" if comparisons[0].corpus else ""
    explanation = (
        f"{TESTS}. The p-values have Holm's correction for {family}{where}. The intervals have none."
    )
    if any(each.lead.p is None for each in comparisons):
        explanation += f" A test needs {FEWEST_SETS} sets."
    rows: list[list[Cell]] = [
        [corpus, system, against, lead.difference, lead.p, lead.summaries]
        for corpus, _, system, against, lead in comparisons
    ]
    title = f"Differences in {MEASURES[comparisons[0].measure].title}"
    return _table("differences", title, explanation, [CORPUS, SYSTEM, AGAINST, DIFFERENCE, P, TEXTS], rows)


def all_scores(corpora: Mapping[str, Trial], signature: str) -> Table:
    columns = [CORPUS, SYSTEM, Column("ordered", "Ordered", "count"), TEXTS, *map(_column, MEASURES)]
    rows: list[list[Cell]] = [
        [corpus, system, scores.ordered, len(trial.texts), *_every_measure(scores), signature]
        for corpus, trial in corpora.items()
        for system, scores in trial.scores.items()
    ]
    meanings = [f"{key}: {each.meaning or each.title}." for key, each in MEASURES.items()]
    explanation = " ".join(["NAME_low and NAME_high bound the 95% interval of NAME, by set.", *meanings])
    return _table("scores", "Scores", explanation, [*columns, Column("signature", "Signature", "text")], rows)


def _every_measure(scores: SystemMeans) -> list[Estimate]:
    return [scores.estimates.get(key, Estimate()) for key in MEASURES]


def all_differences(comparisons: Sequence[Comparison]) -> Table:
    columns = [CORPUS, MEASURE, SYSTEM, AGAINST, DIFFERENCE, P, TEXTS]
    rows: list[list[Cell]] = [
        [corpus, measure, system, against, lead.difference, lead.p, lead.summaries]
        for corpus, measure, system, against, lead in comparisons
    ]
    explanation = f"{TESTS}. The p-values have Holm's correction within each corpus and measure."
    return _table("differences", "Differences", explanation, columns, rows)


def by_text(trial: Trial) -> Table:
    columns = [CORPUS, Column("set", "Set", "text"), Column("summary", "Summary", "text")]
    columns += [Column("sentences", "Sentences", "count"), SYSTEM]
    columns += [Column(key, metric.title, "fine") for key, metric in PER_TEXT.items()]
    rows: list[list[Cell]] = [
        [text.corpus if trial.by_corpus else "", text.set, text.summary, text.sentences, system]
        + [None if math.isnan(value) else value for value in values]
        for system, own in trial.values.items()
        for text, *values in zip(trial.texts, *(own[key].tolist() for key in PER_TEXT), strict=True)
    ]
    return _table("texts", "Scores for each summary", "A missing order has no scores.", columns, rows)


def _table(key: str, title: str, explanation: str, columns: list[Column], rows: list[list[Cell]]) -> Table:
    """Make a table whose first column names the corpus, and drop that column if there is only one corpus."""
    start = 0 if any(row[0] for row in rows) else 1
    return Table(key, title, explanation, columns[start:], [row[start:] for row in rows])
