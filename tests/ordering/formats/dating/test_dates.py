import pytest

from ordering.corpus import InputError
from ordering.formats.dating.dates import DateReader
from ordering.formats.documents.pasted import read_pasted
from ordering.formats.inputs.problems import AmbiguousDateError


def read(text, order=None, neighbours=()):
    moment = DateReader("en", order, lambda: neighbours).read("a.csv, line 2", text)
    return " ".join(str(part) for part in moment[:2] if part is not None)


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-14", "2024/3/14", "20240314", "14.03.2024", "3/14/2024", "45365", "14-Mar-24"),
        *("Thursday, March 14th, 2024", "Jeudi 14 mars 2024", "14 Μαρτίου 2024", "١٤ آذار ٢٠٢٤"),
    ],
)
def test_spellings_of_a_day(text):
    assert read(text) == "2024-03-14"


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-14T23:30", "2024-03-14T23:30Z", "3/14/2024 11:30 PM", "1710459000", "45365.9791666667"),
    ],
)
def test_spellings_of_a_time(text):
    assert read(text) == "2024-03-14 23:30:00"


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ("2024-03-14T23:30:00+05:30", 330),
        ("Thu, 14 Mar 2024 23:30:00 -0500", -300),
        ("March 14, 2024 at 11:30 pm EST", -300),
        ("March 14, 2024 at 11:30 pm ET", -240),
        ("March 14, 2024 23:30 IST", 0),
    ],
)
def test_a_time_stays_on_its_writers_clock(text, offset):
    assert read(text) == "2024-03-14 23:30:00"
    assert DateReader("en", None, list).read("a.csv", text).offset == offset


def test_a_declared_order_refuses_a_date_in_another():
    with pytest.raises(InputError, match="line 2: “03/25/2024” is no date if read day first"):
        read("03/25/2024", order="dmy")
    assert read("2024-03-25", order="dmy") == read("March 25, 2024", order="dmy") == "2024-03-25"


@pytest.mark.parametrize("text", ["2024-02-30", "March 2024", "March 14", "yesterday", "2024", "13/13/2024"])
def test_an_unreadable_date_is_refused(text):
    with pytest.raises(InputError, match=r"a.csv, line 2: .* cannot be read as a date"):
        read(text)


def test_day_and_month_are_never_guessed():
    with pytest.raises(AmbiguousDateError, match=r"2024-02-01 \(dmy\) or 2024-01-02 \(mdy\)"):
        read("01/02/2024")
    with pytest.raises(AmbiguousDateError):
        read("01/02/2024", neighbours=["13/02/2024", "02/13/2024"])
    assert read("01/02/2024", order="mdy") == "2024-01-02"
    assert read("01/02/2024", neighbours=["13/02/2024"]) == "2024-02-01"


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2024/01/05 Dam opens\nMarch 14, 2024\nIt rained.", "2024-03-14"),
        ("2024/01/05 Dam opens\n\nIt rained.", "2024-01-05"),
        ("Dam opens\nThursday, March 14, 2024It rained.", "2024-03-14"),
        ("Dam opens\nBy the news desk | 14 March 2024\nIt rained.", "2024-03-14"),
        ("Dam opens\nUpdated: 2024-03-15\nPublished: 2024-03-14\nIt rained.", "2024-03-14"),
        ("Dam opens\n\nOn March 14, 2020, Lowtown flooded.", "None"),
        ("Town recalls the flood of 14 March 2020\n\nIt rained.", "None"),
    ],
)
def test_the_date_of_a_text(text, date):
    (document,) = read_pasted("s", text).documents
    assert str(document.date) == date


@pytest.mark.parametrize("line", ["Date: spring 2024", "31 February 2024", "Samedi 8 janvir 2005"])
def test_a_bad_date_line_is_named(line):
    with pytest.raises(InputError, match=r"line 4: .* cannot be read as a date"):
        read_pasted("s", f"It rained.\n---\nDam opens\n{line}\nIt rained.")
