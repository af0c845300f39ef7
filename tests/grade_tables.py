"""Reading a table of judgements as far as its rows."""

from ordering.formats.judgments import sources
from ordering.formats.judgments.choices import with_plain_ends
from ordering.formats.judgments.grades import GradeTable, fill_table


def read_grade_table(source, labels=None, *, mapping=None, language="en"):
    table, mapping = GradeTable(sources.name_of(source)), with_plain_ends(mapping or {})
    with sources.opened(source, language) as files:
        wanted = [name for names in mapping.values() for name in names]
        fill_table(table, sources.grids_of(files, wanted, table.unread), mapping, labels or {})
    return table
