"""The collections News and Texts: their systems, their systems' own texts, and automatic scores."""

from ordering.jobs import worker
from ordering.methods.orderer import Orderer
from ordering.models import Collection, Ordering
from ordering.store import runs
from tests.format2.make.commands import MORE, SAMPLE, import_records, seriatim
from tests.format2.make.people import chance

WRITERS = ("brief", "copycat", "late", "muddled")


def sentences_of(summary):
    return [each if isinstance(each, str) else each["text"] for each in summary["sentences"]]


def text_by(system, document_set):
    """`copycat` writes what `brief` does, so that the two share each text."""
    sentences = sentences_of(document_set["summaries"][0])
    places = {"brief": (0, 1, 2), "copycat": (0, 1, 2), "late": (3, 4, 5), "muddled": (4, 0, 2)}[system]
    return "{} {}\n\n{}".format(*(sentences[place] for place in places))


def import_texts(collection, sets, systems=WRITERS, **summary):
    records = [
        {"set": each["id"], **summary, "system": system, "output": text_by(system, each)}
        for each in sets
        for system in systems
    ]
    import_records(collection, "texts", records)


def import_scores(collection, sets, systems, metrics=("overlap", "perplexity"), **summary):
    records = [
        {"set": each["id"], **summary, "system": system}
        | {metric: round(chance.random(), 3) for metric in metrics}
        for each in sets
        for system in systems
    ]
    import_records(collection, "scores", records)


def make_news():
    """The last set comes after the refitting, so the refitted systems have yet to order it."""
    news = Collection.objects.get(name="News")
    import_records("News", "sets", MORE[:-1])
    seriatim("run", "News", "--method", "ro,co,chnno,learned")
    for method in ("learned", "neural"):
        runs.start_training(news, Orderer(method))
        worker.drain()
    assert set(news.jobs.values_list("state", flat=True)) == {"done"}
    import_records("News", "sets", MORE[-1:])
    twins = Ordering.objects.filter(system__name="co").values_list(
        "summary__document_set__key", "summary__key", "order"
    )
    import_records(
        "News",
        "orderings",
        [
            {"set": key, "summary": summary, "system": "twin", "order": order, "shuffle": "none"}
            for key, summary, order in twins
        ],
    )
    import_scores("News", SAMPLE + MORE[:2], ("co", "twin", "chnno"), summary="abstract")
    import_texts("News", SAMPLE[:1], summary="abstract")
    import_texts("News", SAMPLE[1:2])
    import_texts("News", SAMPLE[2:3], summary="headline")  # The set has no such summary.
    import_scores("News", SAMPLE[:1], WRITERS, summary="abstract")
    import_scores("News", SAMPLE[1:2], WRITERS)
    import_scores("News", SAMPLE[2:3], WRITERS, summary="headline")
    return news


def make_texts():
    import_texts("Texts", SAMPLE + MORE[:2])
    import_scores("Texts", SAMPLE + MORE[:2], WRITERS)
