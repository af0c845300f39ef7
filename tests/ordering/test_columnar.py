import pickle
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from ordering.columnar import column, filtered, picked, records_like, zipped


class Tupled(NamedTuple):
    name: str
    size: int = 0
    note: str = "none"


@dataclass
class Classed:
    name: str
    size: int = 0
    note: str = "none"


@pytest.mark.parametrize("kind", [Tupled, Classed])
def test_columns_read_as_the_list_of_their_records_does(kind):
    plain = [kind("a", 3), kind("b", 0), kind("c", 5)]
    kept = records_like(kind(""), size=[3, 0, 5], name=["a", "b", "c"])
    for records in (plain, kept, pickle.loads(pickle.dumps(kept))):
        assert (len(records), list(records), records[-1]) == (3, plain, plain[-1])
        assert list(records[::2]) == list(filtered(records, column(records, "size"))) == plain[::2]
        assert list(picked(records, [2, 2, 0])) == [plain[2], plain[2], plain[0]]
        assert list(column(records[1:], "note")) == ["none", "none"]
        assert not filtered(records, [False] * 3)
        with pytest.raises(IndexError):
            records[3]


def test_a_column_of_tuples_has_columns_of_its_own():
    rows = zipped(["x", "y"], zipped([1, 2], [3, 4]))
    assert list(rows) == [("x", (1, 3)), ("y", (2, 4))]
    assert column(column(rows, 1), 0) == column(column(list(rows), 1), 0) == [1, 2]
