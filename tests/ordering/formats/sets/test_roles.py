"""A column's role comes from the mapping or from its name, and nothing is dropped in silence."""

import pytest
import xlsxwriter

from grading.kinds import JUDGING_KINDS
from grading.report.load.raw import COMMON_TABLES
from ordering.corpus import InputError
from ordering.formats import read_sets
from ordering.formats.inputs.files import File
from ordering.formats.tabular.mapping import MappingError
from ordering.formats.tabular.tables import read_table
from ordering.output.spreadsheet import csv_chunks

SNOW, THAW = "Snow shut the pass on Monday. Ten cars were stuck.", "The thaw came at last on Friday."
QUOTED = ["''Dig,'' she said.", "'-9 degrees' ran the headline.", "=1+1", "-5 came next."]
EXPORTS = {name: table.columns for name, table in COMMON_TABLES.items()} | {
    name: kind.export.columns for name, kind in JUDGING_KINDS.items()
}


def read(*paths, **options):
    return list(read_sets(paths, **options))


def test_unknown_names_get_examples_and_roles_but_no_proposal(write):
    path = write("a.csv", f"Sak,Tekst,Kort\npass,{SNOW},{THAW}")
    with pytest.raises(
        MappingError, match=r"“Sak” \(pass\); “Tekst” \(Snow shut.*roles are set, "
    ) as refusal:
        read(path)
    assert not refusal.value.proposal
    (found,) = read(path, mapping={"set": ["Sak"], "documents": ["Tekst"], "references": ["Kort"]})
    assert (found.id, found.documents[0].text, found.summaries[0].texts) == ("pass", SNOW, [THAW])


@pytest.mark.parametrize("header", ["source,Tekst", "summary,Tekst", "references,text"])
def test_labels_under_a_name_for_texts_are_never_read_as_texts(write, header):
    with pytest.raises(MappingError, match="The roles are"):
        read(write("a.csv", f"set,{header}\npass,Valley Post,{SNOW}"))


def test_numbers_dates_and_counts_that_are_not_used_are_named(write):
    notes = []
    table = f"set,text,sentences,documents,summaries,gold_pos,seen\npass,{SNOW},2,1,0,3,2024-01-05"
    (found,) = read(write("a.csv", table), on_note=notes.append)
    assert ([each.text for each in found.documents], found.summaries) == ([SNOW], ())
    assert notes == [
        "Not used (columns of a.csv): “sentences”, “documents”, “summaries”, “gold_pos”, “seen”."
    ]


def test_a_table_of_summaries_alone_says_which_are_references(write):
    found = read(write("a.csv", f"set,summary,reference\npass,{SNOW},\nroad,{THAW},yes"))
    assert [each.summaries[0].reference for each in found] == [False, True]


@pytest.mark.parametrize("name", ["b.csv", "factsheet.csv"])
def test_a_second_table_with_prose_is_never_skipped(write, name):
    with pytest.raises(MappingError, match=f"{name}, line 1: no column"):
        read(write("a.csv", f"text\n{SNOW}"), write(name, f"Sak,Tekst\nroad,{THAW}"))


def test_a_sheet_of_notes_beside_a_sheet_of_texts_is_named(tmp_path):
    notes = []
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("About").write_column(0, 0, ["Remark", THAW])
        book.add_worksheet().write_column(0, 0, ["text", SNOW])
    assert len(read(tmp_path / "a.xlsx", on_note=notes.append)) == 1
    assert "the table at a.xlsx, sheet “About”" in notes[0]


def test_one_name_may_have_another_role_in_each_file(write):
    paths = write("a.csv", f"x,y\npass,{SNOW}"), write("b.csv", f"x,y\n{THAW},road")
    found = read(*paths, mapping={"set": ["x", "b.csv:y"], "text": ["y", "b.csv:x"]})
    assert [(each.id, each.documents[0].text) for each in found] == [("pass", SNOW), ("road", THAW)]


def test_two_columns_cannot_share_a_role_that_takes_one(write):
    with pytest.raises(InputError, match="line 2: “x”, “y” cannot share the role “text”"):
        read(write("a.csv", f"x,y\n{SNOW},{THAW}"), mapping={"text": ["x", "y"]})


def test_a_writers_apostrophe_is_kept(write):
    (found,) = read(write("a.tsv", "\n".join(["set\tsentence", *(f"s\t{text}" for text in QUOTED)])))
    assert found.summaries[0].texts == QUOTED


@pytest.mark.parametrize("name", EXPORTS)
def test_our_own_tables_read_back_exactly(write, name):
    header = EXPORTS[name].split()
    path = write("a.csv", "".join(csv_chunks(header, [[text] * len(header) for text in QUOTED])))
    assert [row.text(header[0]) for row in read_table(File.at(path), [header[:1]])] == QUOTED


def test_a_short_summary_among_longer_ones_is_no_id(write):
    rows = f"a,{SNOW},{THAW}\nb,{THAW},{SNOW}\nc,{SNOW},Pass shut"
    found = read(write("a.csv", f"set,text,summary\n{rows}"))
    assert ([each.text for each in found[2].documents], found[2].summaries[0].texts) == (
        [SNOW],
        ["Pass shut"],
    )


def test_a_summary_may_follow_many_rows_of_documents(write):
    rows = "".join(f"a,Day {number} was cold.,\n" for number in range(40))
    (found,) = read(write("a.csv", f"set,text,summary\n{rows}a,,{THAW}"))
    assert (len(found.documents), found.summaries[0].texts) == (40, [THAW])


def test_a_text_among_summaries_ids_is_refused_until_the_column_is_mapped(write):
    path = write("a.csv", f"set,text,summary\na,{SNOW},Snow\nb,{SNOW},Pass shut\nc,{SNOW},{THAW}")
    with pytest.raises(InputError, match=r"line 4: .*the role “summary-text”"):
        read(path)
    found = read(path, mapping={"summary-text": ["summary"]})
    assert [each.summaries[0].texts for each in found] == [["Snow"], ["Pass shut"], [THAW]]


def test_an_example_shows_a_missing_value_as_it_is_written(write):
    fields = []
    read(write("a.csv", f"text,region\n{SNOW},NA\n{THAW},EU"), on_field=fields.append)
    assert fields[1].example == "NA, EU"


def test_a_column_that_is_filled_late_changes_no_other_role(write):
    rows = "".join(f"{SNOW},Day {number} was cold.,\n" for number in range(30))
    found = read(write("a.csv", f"text,summary,title\n{rows}{THAW},Day 1 was cold.,Thaw"))
    assert [(each.id, each.summaries[0].reference) for each in found] == [
        (str(n), True) for n in range(1, 32)
    ]
