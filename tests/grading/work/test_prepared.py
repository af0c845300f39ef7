from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from grading.work.prepared import insert, prepared, update
from ordering.models import Summary
from tests.factories import make_summary


def summaries(collection_id, key, *, reference=True):
    rows = Summary.objects.filter(document_set__collection=collection_id, key=key, reference=reference)
    return rows.select_related("document_set").order_by("id")


@pytest.mark.django_db(transaction=True)
def test_it_gives_what_the_queryset_gives_whatever_the_arguments_and_the_thread(collection):
    keys = ["A", "B", "100%s' --", "2000000000"]
    for key in keys:
        make_summary(collection, "flood", key)
        make_summary(collection, "fire", key, reference=False)
    quick = prepared(summaries)

    def compare(key, reference):
        given, expected = (
            [
                (row.key, row.document_set.key, row.sentences, repr(row.reference), row._state.adding)
                for row in query(collection.id, key, reference=reference)
            ]
            for query in (quick, summaries)
        )
        connection.close()
        return len(given), given == expected

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(compare, keys * 2, [True] * 4 + [False] * 4)) == {(1, True)}


def test_it_reads_afresh_each_time(collection):
    quick = prepared(summaries)
    assert quick(collection.id, "A") == []
    summary = make_summary(collection)
    assert quick(collection.id, "A") == [summary]


def test_an_argument_that_is_changed_on_its_way_is_refused(db):
    with pytest.raises(TypeError, match="positional argument"):
        prepared(lambda number: Summary.objects.filter(id=number + 1))(1)


def test_rows_are_written_as_django_writes_them(collection):
    document_set = make_summary(collection).document_set
    rows = insert(
        [Summary(document_set=document_set, key=key, sentences=[{"text": "100%s"}]) for key in "XYZ"]
    )
    rows[1].reference = True
    update(rows[1], "reference")
    stored = [Summary.objects.get(id=row.id) for row in rows]
    assert [(row.key, row.texts, row.reference) for row in stored] == [
        (key, ["100%s"], key == "Y") for key in "XYZ"
    ]
