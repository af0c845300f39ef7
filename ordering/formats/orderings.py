"""Orderings made elsewhere, by systems or by people, in JSON Lines or a table."""

from collections.abc import Callable, Iterator, Sequence

from ordering.corpus import InputError, Ordering, Summary
from ordering.formats.fields import POSITION, SET, SUMMARY
from ordering.formats.files import AnyPath, File
from ordering.formats.json_values import json_values
from ordering.formats.permutations import order_from_indices, order_from_texts
from ordering.formats.problems import OnProblem, quoted, reporting, stop
from ordering.formats.records import Record, Spellings, checked_id, in_position
from ordering.formats.tables import listed_in, read_table
from ordering.shuffling import shuffled_order

SYSTEM = ("system", "system id", "annotator", "model", "method")
ORDER = ("order", "ordering", "indices")
SENTENCE = ("sentence", "text")

SummariesOf = Callable[[str], Sequence[Summary] | None]


def read_orderings(
    path: AnyPath,
    summaries_of: SummariesOf,
    *,
    language: str = "en",
    system: str | None = None,
    shuffle: int | None = None,
    record_failures: bool = False,
    on_problem: OnProblem = stop,
) -> Iterator[Ordering]:
    """Orderings as indices into the stored summaries. For references, `system` is the annotator.

    `summaries_of` gives the summaries of the set with an id, or None if there is no such set.
    `system` (by default the file's name) and `shuffle` stand in where a row does not give its own.
    With `record_failures`, a row that is not a permutation gives an ordering whose order is None.
    """
    file = File.at(path, language)
    seen: dict[tuple[str, str, str], str] = {}
    spellings = Spellings()
    is_empty = True
    for record in _records(file, on_problem):
        is_empty = False
        with reporting(on_problem):
            set_id = record.id(*SET)
            summary = _summary(record, set_id, summaries_of(set_id))
            name = record.optional_id(*SYSTEM) or checked_id(file.name, system or file.stem)
            spellings.check(record.where, "the name", name)
            if earlier := seen.get((set_id, summary.id, name)):
                raise record.error(f"{quoted(name)} has ordered this summary already, at {earlier}.")
            seen[set_id, summary.id, name] = record.where
            seed = shuffle if (own_seed := record.number("shuffle")) is None else own_seed
            shown = range(len(summary.sentences)) if seed is None else shuffled_order(set_id, summary, seed)
            yield Ordering(set_id, summary.id, name, _order(record, summary, shown, record_failures))
    if is_empty:
        raise InputError(f"{file.name}: there are no orderings in this file.")


def _summary(record: Record, set_id: str, summaries: Sequence[Summary] | None) -> Summary:
    if summaries is None:
        raise record.error(f"there is no set {quoted(set_id)}.")
    if len(summaries) == 1 and not record.optional_id(*SUMMARY):
        return summaries[0]
    key = record.id(*SUMMARY)
    for summary in summaries:
        if summary.id == key:
            return summary
    known = quoted(", ".join(summary.id for summary in summaries)) if summaries else "none"
    raise record.error(f"set {quoted(set_id)} has no summary {quoted(key)}. It has {known}.")


def _order(
    record: Record, summary: Summary, shown: Sequence[int], record_failures: bool
) -> tuple[int, ...] | None:
    if not record.has(*ORDER, "sentences"):
        raise record.error("an ordering needs “order” (indices) or “sentences” (texts).")
    texts = [summary.sentences[index].text for index in shown]
    try:
        if record.value(*ORDER) is not None:
            order = order_from_indices(record.where, record.items(*ORDER), texts)
        elif record.value("sentences") is not None:
            order = order_from_texts(record.where, [_text(each) for each in record.items("sentences")], texts)
        else:
            return None
    except InputError:
        if record_failures:
            return None
        raise
    return tuple(shown[index] for index in order)


def _text(sentence: object) -> str:
    return str(sentence.get("text") if isinstance(sentence, dict) else sentence)


def _records(file: File, on_problem: OnProblem) -> Iterator[Record]:
    if not file.is_json():
        yield from _table_records(file, on_problem)
        return
    for where, value in json_values(file, on_problem):
        with reporting(on_problem):
            yield Record.of(where, value, "an ordering")


def _table_records(file: File, on_problem: OnProblem) -> Iterator[Record]:
    """A table has a row for each ordering, or a row for each sentence of each ordering."""
    groups: dict[tuple[str, ...], list[Record]] = {}
    for row in read_table(file, [SET, ("order", "sentences", *ORDER, *SENTENCE, "index")], on_problem):
        if row.has(*SENTENCE) or not row.has(*ORDER, "sentences"):
            groups.setdefault((row.text(*SET), row.text(*SUMMARY), row.text(*SYSTEM)), []).append(row)
        else:
            order = listed_in(row.text(*ORDER), r"[\s,;|\[\]()]+")
            sentences = listed_in(row.text("sentences"), r"\s*\n\s*")
            yield Record(row.where, {**row.fields, "order": order, "sentences": sentences})
    for rows in groups.values():
        with reporting(on_problem):
            yield _joined(rows)


def _joined(rows: list[Record]) -> Record:
    first = rows[0]
    rows = in_position(rows, (*POSITION, *ORDER))
    if first.has(*SENTENCE):
        lists = {"order": None, "sentences": [row.text(*SENTENCE) for row in rows]}
    else:
        lists = {"order": [row.text("index") for row in rows]}
    return Record(first.where, {**first.fields, **lists})
