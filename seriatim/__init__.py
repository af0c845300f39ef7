"""Order sentences, fuse documents, score systems, see how far judges agree, and run studies on a server.

Results print as tables, show in a notebook, and have `rows`, which `pandas.DataFrame` takes. Input that
cannot be used raises `InputError`. Each function imports what it needs, so that importing this is quick.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from grading.asking.judges import ChatModel
from ordering.corpus import Document, DocumentSet, InputError, Sentence, Summary

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ordering.evaluation import Evaluation
    from ordering.evaluation.systems import Systems
    from seriatim.client.site import RemoteSite
    from seriatim.inputs import AnyPath, Documents, Roles, Source, Table
    from seriatim.results import Agreement, FusedText, Sets

__all__ = [
    "ChatModel",
    "Document",
    "DocumentSet",
    "InputError",
    "Sentence",
    "Summary",
    "agreement",
    "connect",
    "evaluate",
    "fuse",
    "order",
    "read",
]


def order(
    sentences: Iterable[str | Sentence],
    documents: Documents | None = None,
    method: str = "learned",
    *,
    language: str = "en",
    seed: int = 0,
    **parameters: Any,
) -> list[str]:
    """Return the sentences, in reading order.

    `documents` are their sources, if there are any: texts, `Document`s, a data frame, a path, or one of the
    sets from `read`. Any further argument is a parameter of the method.
    """
    from seriatim import inputs

    return inputs.ordered(sentences, documents, method, language, seed, parameters)


def read(
    source: Source, *, language: str = "en", date_order: str | None = None, mapping: Roles | None = None
) -> Sets:
    """Read the document sets in a file, folder, archive or data frame, or in a list of them.

    A list of lists of sentences gives a reference for each. `mapping` says which column plays which role
    where that is unclear, as in `{"set": "topic"}`. `date_order` is "dmy", "mdy" or "ymd".
    """
    from seriatim import inputs, results

    return results.Sets(inputs.sets_in(source, language, date_order, mapping))


def fuse(
    documents: Documents,
    sentences: int | Literal["all"] | None = None,
    *,
    words: int | None = None,
    query: str = "",
    method: str = "learned",
    language: str = "en",
) -> FusedText:
    """Make one text from documents or retrieved passages on one topic, with each sentence's source.

    `sentences` and `words` limit its length. With neither it has ten sentences, and with "all" it has all
    that is new and on the topic. Sentences that share words with the `query` are favoured.
    """
    from seriatim import inputs, results

    sources = inputs.one_set(documents, language)
    return results.FusedText.of(
        sources, language, sentences=sentences, words=words, query=query, method=method
    )


def evaluate(
    sets: Source | Mapping[str, Source],
    systems: Systems = (),
    *,
    measures: Sequence[str] = (),
    train: Source | None = None,
    test_share: float | None = None,
    language: str = "en",
    seed: int = 0,
    record_failures: bool = False,
) -> Evaluation:
    """Measure how close each system comes to the authors' orders, with intervals and paired tests.

    `sets` is anything that `read` takes, or a dictionary of several corpora by name. `systems` is a list, or
    a dictionary by name, of methods' ids and functions. A function gets a text's sentences shuffled, and the
    sources too if it has a parameter `documents`. It returns the sentences in order, or their indices. Any
    other answer is an error or, with `record_failures`, counts as missing.

    `measures` chooses what is printed and tested. Fitted methods use their shipped weights, unless you give
    texts to `train` on, or a `test_share` of the sets to test on after training on the rest.
    """
    from ordering import evaluation
    from seriatim import inputs

    return evaluation.evaluate(
        inputs.corpora_of(sets, language),
        systems,
        train=None if train is None else inputs.pooled(train, language),
        test_share=test_share,
        measures=measures,
        language=language,
        seed=seed,
        record_failures=record_failures,
    )


def agreement(
    grades: AnyPath | Table,
    scale: tuple[float, float] | Mapping[str, tuple[float, float]] | None = None,
    *,
    questions: str | Sequence[str] = (),
    better: str | Mapping[str, str] | None = None,
    ranks: bool = False,
    model_judges: str | Sequence[str] = (),
    repeated: str = "",
    mapping: Roles | None = None,
    language: str = "en",
) -> Agreement:
    """Report on a table of grades: which systems differ, and how far the judges agree.

    `scale` is the lowest and highest grade. `questions` names the columns of grades, the primary one first.
    `better` is "higher" or "lower". It and `scale` may be dictionaries by question.
    With `ranks`, each judge ranked a set's systems, and 1 is best. Choices between two need no argument if
    their columns have usual names, or else a `mapping` as in `{"system": ["a", "b"], "winner": "pick"}`.
    Where a judge answered twice, `repeated` says whether the "first" or the "last" answer counts.
    """
    from grading.report.load.table import table_report
    from seriatim import inputs, results

    with inputs.in_pythons_terms("agreement"):
        report = table_report(
            inputs.table_of(grades),
            questions=inputs.listed(questions),
            scale=scale,
            better=better,
            ranks=ranks,
            model_judges=inputs.listed(model_judges),
            repeated=repeated,
            mapping=inputs.grade_roles(mapping),
            language=language,
        )
    return results.Agreement(report)


def connect(url: str | None = None, token: str | None = None) -> RemoteSite:
    """Connect to a running server, on which the script then acts as the researcher whose token it has.

    The arguments default to SERIATIM_URL and SERIATIM_TOKEN. A server that cannot be reached raises
    `ConnectionError`.
    """
    from seriatim.client.connection import Connection
    from seriatim.client.site import RemoteSite

    connection = Connection.to(url, token)
    connection.request("GET", "collections", attempts=1)  # A wrong address or token is told at once.
    return RemoteSite(connection)
