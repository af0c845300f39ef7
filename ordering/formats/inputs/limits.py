"""These are the stated limits on input. Each is well above real use."""

from ordering.corpus import InputError

MEGABYTE = 1024 * 1024

UNPACKED_BYTES = 2048 * MEGABYTE
FILES = 250_000
FOLDER_DEPTH = 20
ARCHIVE_DEPTH = 3
UNPACKED_WORKBOOK_BYTES = 500 * MEGABYTE
UNPACKED_WORD_BYTES = 100 * MEGABYTE
COLUMNS = 20_000  # more than a spreadsheet can hold
CELLS_IN_SHEET = 30_000_000
RECORD_CHARACTERS = 50_000_000  # one line of JSON Lines, or one file of text or SGML
DOCUMENT_CHARACTERS = 1_000_000
SENTENCE_CHARACTERS = 10_000
DOCUMENTS_IN_SET = 5_000
SUMMARIES_IN_SET = 5_000
SENTENCES_IN_SUMMARY = 200
SYSTEMS = 200  # in a file, and in a collection
METRICS = 100
ID_CHARACTERS = 200
URL_CHARACTERS = 8_000
STUDY_FILE_CHARACTERS = 5_000_000
STUDY_FILE_DEPTH = 100


def check(where: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"{where}: {count:,} {unit} are too many. The limit is {limit:,}.")
