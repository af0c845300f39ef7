import datetime as dt
import re

import pytest

from ordering.corpus import Document
from ordering.text.days import as_read
from ordering.text.languages import LANGUAGES

WEDNESDAY = Document("a", "", date=dt.date(2024, 3, 6))


@pytest.mark.parametrize(
    "shown",
    [
        "The wall fell on Monday [4 March 2024].",
        "The wall fell Wednesday [6 March 2024], a day after Tuesday's [5 March 2024] warning.",
        "The wall was inspected on Friday [1 March 2024].",
        "The wall will be inspected on Monday [11 March 2024].",
        "On Monday [11 March 2024], the council will vote.",
        "The mayor said Tuesday [5 March 2024] that schools would open Monday [11 March 2024].",
        "Schools will stay closed until Monday [11 March 2024].",
        "The road is expected to remain closed until Monday [11 March 2024].",
        "The road remains closed until Monday [11 March 2024].",
        "The road remained closed on Friday [1 March 2024].",
        "Crews will have finished by Monday [11 March 2024].",
        "The inquiry resumes Monday [11 March 2024].",
        "A vote was scheduled for Sunday [10 March 2024].",
        "Crews prepare for Friday's [8 March 2024] high tide.",
        "The road is shut since Friday [1 March 2024].",
        "It rained last Wednesday [28 February 2024] and clears next Wednesday [13 March 2024].",
        "It fell on Monday [26 February 2024] last week.",
        "Today [6 March 2024] boats searched, as they did last night [5 March 2024].",
        "Boats left yesterday morning [5 March 2024] and return tomorrow [7 March 2024].",
        "It was built last year [2023] and mended last month [February 2024].",
    ],
)
def test_a_day_is_placed_by_the_date_and_the_tense(shown):
    bare = "".join(part.partition("]")[2] if "]" in part else part for part in shown.split(" ["))
    assert as_read(bare, WEDNESDAY) == shown
    assert as_read(shown, WEDNESDAY) == shown


@pytest.mark.parametrize(
    "text",
    [
        "The market opens every Tuesday and Friday, and on Sundays.",
        "Hours earlier, on Monday, the wall had held.",
        "The wall fell on Good Friday, the Sunday Times and USA Today said.",
        "The wall fell on Monday, March 4, or on Tuesday 5 March.",
        "The wall fell a year ago today, and nothing was done in the last year.",
        'The mayor said: "We are safe today."',
        "The wall fell on Thursday.",
    ],
)
def test_what_the_date_cannot_place_is_left(text):
    assert as_read(text, WEDNESDAY) == text


def test_an_evening_report_tells_of_tomorrow_in_the_past_tense():
    evening = Document("a", "", date=WEDNESDAY.date, time=dt.time(21))
    assert as_read("The wall fell on Thursday.", evening) == "The wall fell on Thursday [7 March 2024]."


@pytest.mark.parametrize(
    ("source", "language"),
    [(None, "en"), (Document("a", ""), "en"), (WEDNESDAY, "de"), (Document("a", "", date=dt.date.min), "en")],
)
def test_it_takes_a_date_and_a_word_of_the_language(source, language):
    assert as_read("It fell yesterday.", source, language) == "It fell yesterday."


@pytest.mark.parametrize(
    ("shown", "language"),
    [
        ("Die Mauer fiel gestern [2024-03-05], und heute [2024-03-06] suchen Boote.", "de"),
        ("Die Mauer fiel am Dienstag [2024-03-05].", "de"),
        ("Dabei wurden gestern [2024-03-05] 3 Menschen verletzt.", "de"),
        ("Murieron ayer [2024-03-05] 12 personas, y hoy 6 de marzo hay luto.", "es"),
        ("Die Mauer fiel gestern, 5. März.", "de"),
        ("Aujourd’hui [2024-03-06] le mur est tombé, après l'alerte de mardi [2024-03-05].", "fr"),
        ("El muro cayó el miércoles [2024-03-06].", "es"),
        ("Стена рухнула вчера [2024-03-05].", "ru"),
        ("Το τείχος έπεσε την Τρίτη [2024-03-05], για τρίτη φορά.", "el"),
        ("河水昨天 [2024-03-05]冲破堤岸。", "zh"),
        ("Der Rat tagt jeden Dienstag, wieder nächsten Mittwoch, und am Freitag.", "de"),
        ("Die Mauer fiel am Dienstag, den 27. Februar.", "de"),
        ("Le mur est tombé avant-hier, ou mercredi dernier. «Tout va bien aujourd'hui», dit-il.", "fr"),
        ("Hoy en día el muro cae, según el diario Hoy, como antes de ayer.", "es"),
        ("堤岸上周二决口。", "zh"),
        ("दीवार कल गिरी।", "hi"),
        ("سقط الجدار في اليوم التالي.", "ar"),
    ],
)
def test_other_languages_place_only_what_needs_no_tense(shown, language):
    assert as_read(re.sub(r" \[.*?\]", "", shown), WEDNESDAY, language) == shown
    assert as_read(shown, WEDNESDAY, language) == shown


@pytest.mark.parametrize("language", [each for each in LANGUAGES if each != "en"])
def test_no_language_finds_a_day_where_there_is_none(language):
    assert as_read("Xq 12 zzv.", WEDNESDAY, language) == "Xq 12 zzv."
