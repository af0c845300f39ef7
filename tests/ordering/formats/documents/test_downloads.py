"""Downloads from news databases, in each layout and kind of file."""

import pytest

from ordering.corpus import InputError
from ordering.formats import read_sets
from tests.ordering.formats.documents.test_word_files import run, word_package

ARTICLES = [
    ("Dam gives way", 4, ["The dam gave way at dawn.", "Two farms were lost."]),
    ("Engineers find a crack", 8, ["Engineers came on Friday.", "They found a crack."]),
]
COVER = [
    *("Date and Time: Saturday, March 9, 2024 10:12:00 AM GMT", "Job Number: 1234", "Documents (2)"),
    *("1. Dam gives way", "Client/Matter: -None-", "Search Terms: dam", "Narrowed by:", "News", "-None-") * 3,
]


def nexis_uni(title, day, body):
    head = [
        title,
        "The Valley Times",
        f"March {day}, 2024",
        "Copyright 2024 Valley Press",
        "Length:\xa010 words",
    ]
    return [*head, "Body", *body, "Graphic", "A farm.", "Load-Date:\xa0March 9, 2024", "End of Document"]


def factiva(title, day, body):
    head = [
        title,
        "10 mots",
        f"{day} mars 2024",
        "The Valley Times",
        "VALTIM",
        "Français",
        "(c) Valley Press",
    ]
    return [*head, *body, f"Document VALTIM002024030{day}ek340001r"]


def coded(title, day, body, gap="\t"):
    fields = {
        "SE": "News",
        "HD": title,
        "WC": "10 words",
        "PD": f"{day} March 2024",
        "SN": "The Valley Times",
    }
    fields |= {
        "LP": body[0],
        "TD": body[1],
        "NS": "gcat : News",
        "AN": f"Document VALTIM002024030{day}ek340001r",
    }
    return [code + gap + value for code, value in fields.items()]


def proquest(title, day, body):
    head = ["_" * 60, title, "Publication info: The Valley Times", "https://example.org/1", "Abstract: None."]
    fields = [
        "Company / organization: Name: Waterworks",
        f"Title: {title}",
        "Publication title: The Valley Times",
    ]
    fields += [f"Publication date: Mar {day}, 2024", "ProQuest document ID: 12"]
    return [*head, "Full text: " + "\n".join(body), *fields]


def paragraphs(layout):
    return [each for article in ARTICLES for each in layout(*article)]


def word_file(texts):
    return word_package("".join(f"<w:p>{run(text)}</w:p>" for text in texts))


def page(texts):
    return f"<html><head><title>Factiva</title></head><body><p>{'</p><p>'.join(texts)}</p></body></html>"


DOWNLOADS = {
    "nexis.DOCX": word_file(COVER + paragraphs(nexis_uni)),
    "nexis.txt": "\n".join(COVER + paragraphs(nexis_uni)),
    "factiva.docx": word_file(paragraphs(factiva)),
    "factiva.html": page(paragraphs(factiva)),
    "coded.txt": "\n".join(paragraphs(coded)),
    "coded.html": page(paragraphs(lambda *article: coded(*article, "&nbsp;</td><td>"))),
    "proquest.txt": "\n\n".join([*paragraphs(proquest), "_" * 60, "Contact ProQuest"]),
}


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_gives_its_articles(write, name):
    (found,) = read_sets([write(name, DOWNLOADS[name])])
    assert [(each.title, each.date.day, each.text.split("\n\n")) for each in found.documents] == ARTICLES


def test_an_entry_without_its_full_text_is_named(write):
    notes = []
    text = "\n\n".join(proquest("Dam", 3, ["Not available."]) + paragraphs(proquest))
    (found,) = read_sets([write("a.txt", text)], on_note=notes.append)
    assert len(found.documents) == 2
    assert "Left out (no text): the entry at a.txt, line 2." in notes


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.rtf", "{\\rtf1 The dam gave way.}", "save it as DOCX or plain text"),
        ("a.doc", b"\xd0\xcf\x11\xe0\0\0\0", "save it as DOCX or plain text"),
        ("a.docx", "The dam gave way.", "damaged or locked"),
    ],
)
def test_a_file_that_cannot_be_read_says_what_to_do(write, name, content, advice):
    with pytest.raises(InputError, match=advice):
        list(read_sets([write(name, content)]))


NEXIS = {
    "en": (
        "1 of 1 DOCUMENTS",
        "March 4, 2024 Monday",
        "SECTION: News",
        "LENGTH: 9 words",
        "GRAPHIC: A farm.",
    ),
    "fr": ("1 de 1 DOCUMENTS", "4 mars 2024", "RUBRIQUE: Faits", "LONGUEUR: 9 mots", "GRAPHIQUE: Une ferme."),
    "de": ("Dokument 1 von 1", "Montag 4. März 2024", "RUBRIK: Land", "LÄNGE: 9 Wörter", "GRAFIK: Ein Hof."),
}
ENDINGS = {
    "en": ["A second caption.", "LOAD-DATE: March 9, 2024"],
    "fr": ["DATE-CHARGEMENT: 9 mars 2024", "LANGUE: FRENCH; FRANÇAIS", "Tous droits réservés"],
    "de": ["UPDATE: 9. März 2024", "SPRACHE: GERMAN; DEUTSCH", "Alle Rechte vorbehalten"],
}


def nexis(language, *, has_caption=True):
    mark, day, section, length, caption = NEXIS[language]
    head = [mark, "The Valley Times", f"{day}\nLate Edition", "Dam gives way;\nFarms lost", section, length]
    body = ["The dam gave way.", "Photo: Ann Reed", "Two farms were lost."]
    return "\n\n".join([*head, *body, *[caption] * has_caption, *ENDINGS[language][not has_caption :]])


@pytest.mark.parametrize("has_caption", [True, False])
@pytest.mark.parametrize("language", NEXIS)
def test_captions_and_field_lines_go_and_both_lines_of_a_headline_stay(write, language, has_caption):
    (found,) = read_sets([write("a.txt", nexis(language, has_caption=has_caption))])
    assert [(each.title, str(each.date), each.text) for each in found.documents] == [
        ("Dam gives way; Farms lost", "2024-03-04", "The dam gave way.\n\nTwo farms were lost.")
    ]


def test_a_headline_of_two_lines_above_the_paper(write):
    (found,) = read_sets(
        [write("a.txt", "\n".join(nexis_uni("Dam gives way;\nFarms lost", 4, ["It fell."])))]
    )
    assert found.documents[0].title == "Dam gives way; Farms lost"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (nexis("en").replace("March 4", "March 44"), 5),
        (nexis("fr").replace("4 mars", "44 mars"), 5),
        ("\n".join(nexis_uni("Dam", 44, ["It fell."])), 3),
        ("\n".join(coded("Dam", 44, ["It fell.", "It broke."])), 4),
        ("\n".join(proquest("Dam", 44, ["It fell."])), 10),
    ],
)
def test_a_bad_date_is_refused_at_its_own_line(write, text, line):
    with pytest.raises(InputError, match=f"a.txt, line {line}: .*44.* cannot be read as a date"):
        list(read_sets([write("a.txt", text)]))
