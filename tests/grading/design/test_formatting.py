import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.design.formatting import laid_out, words_of
from grading.design.studies import open_study, update_work
from grading.formatted import written
from grading.models import Item
from grading.report.marked_text import marked_html
from ordering.models import System, SystemText
from tests.factories import make_study

TAGS = {"p", "em", "strong", "s", "code", "pre", "small", "br", "hr", "blockquote", "ul", "ol", "li"}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
PARTS = [
    "# ",
    "- ",
    "1. ",
    "7) ",
    "> ",
    "**",
    "*",
    "_",
    "`",
    "```",
    "~~",
    "|",
    "|---|",
    "\\",
    "\n",
    "\n\n",
    "\r\n",
]
PARTS += [
    " ",
    "    ",
    "\t",
    "a",
    "Word. ",
    "2",
    "👍🏽",
    "e\u0301",
    "中文。",
    "<b>",
    "&amp;",
    "[x](y)",
    "[r]: z",
    "---",
]


def nodes_in(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node
            yield from nodes_in(node[2:])


def html(text, **options):
    return marked_html(*laid_out(text, "en", **{"markdown": True, **options}), [])


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join), st.booleans())
def test_every_letter_is_shown_once_and_knows_its_offset(text, markdown):
    sentences, formatted = laid_out(text, "en", markdown=markdown)
    assert written(sentences, formatted).rstrip() == text.rstrip()
    nodes = list(nodes_in(formatted["blocks"])) if formatted else [[0, text]]
    assert {node[0] for node in nodes if isinstance(node[0], str)} <= TAGS
    leaves = [node for node in nodes if isinstance(node[0], int)]
    assert all(piece and text.startswith(piece, offset) for offset, piece in leaves if formatted)
    assert leaves == sorted(leaves)
    assert [*filter(str.isalpha, "".join(piece for _, piece in leaves))] == [*filter(str.isalpha, text)]


def test_lists_emphasis_headings_tables_and_code_are_laid_out():
    shown = html(
        "## Plan\n3. **Mix** it\n7. Add `a|b`\n\n| A | B |\n|--|--|\n| x \\| y | *z* "
        "|\n\n```py\nif a:\n    b\n```"
    )
    assert shown.startswith(
        '<p class="heading h2">Plan</p><ol><li value="3"><p><strong>Mix</strong> it</p></li>'
    )
    assert '<li value="7"><p>Add <code>a|b</code></p></li>' in shown
    assert "<td>x | y</td><td><em>z</em></td>" in shown
    assert shown.endswith("<pre><small>py</small>if a:\n    b</pre>")


def test_html_images_and_links_stay_text():
    shown = html("**See** <script>x</script> ![a](b.png) [c](javascript:d) <http://e> &lt;")
    assert shown == (
        "<p><strong>See</strong> &lt;script&gt;x&lt;/script&gt; ![a](b.png) [c](javascript:d) "
        "&lt;http://e&gt; &amp;lt;</p>"
    )


@pytest.mark.parametrize(
    "text",
    [
        "``We won,'' he said. ``It is over.''",
        "He called it `fair' and she `foul'.",
        "| A |\n|--|\n| 1 | a cell too many |",
        "> " * 30 + "deep",
        "2 * 3 * 4 is snake_case_name",
    ],
)
def test_what_only_looks_like_markup_loses_nothing(text):
    _, formatted = laid_out(text, "en", markdown=True)
    assert not formatted or words_of(formatted["blocks"]).split() == text.split()


def test_plain_text_shows_its_signs_and_a_lone_emoji():
    assert html("**Well** done.\n\n👍", markdown=False) == "<p>**Well** done.</p><p>👍</p>"


def study_of(collection, texts, **design):
    study = make_study(collection, sets=1, systems=(), opened=False, annotators_per_summary=0, **design)
    study.sets.set(collection.sets.all())
    study.summaries.clear()
    for number, text in enumerate(texts):
        system = System.objects.create(collection=collection, name=f"s{number}")
        SystemText.objects.create(system=system, document_set=collection.sets.get(), text=text, sentences=[])
        study.systems.add(system)
    open_study(study)
    study.refresh_from_db()
    return study


def test_texts_are_one_item_only_if_they_look_alike(collection):
    texts = [
        "It fell. It rose.",
        "It fell.  It rose.\n",
        "It fell.\n===\nIt rose.",
        "It fell. It rose.\n\n👍",
    ]
    study_of(collection, texts, controls=False)
    assert [item.credits.count() for item in Item.objects.order_by("id")] == [2, 1, 1]


def test_a_shuffled_control_has_no_markup(collection):
    study_of(collection, ["# Title\n- **One** thing.\n- Another. A third."])
    assert sorted(Item.objects.get(random_control=True).sentences) == [
        "A third.",
        "Another.",
        "One thing.",
        "Title",
    ]


def test_a_text_that_an_earlier_release_laid_out_is_not_planned_again(collection):
    study = study_of(collection, ["It fell.\n\n👍"], controls=False, markdown=False)
    Item.objects.update(formatted=None)
    update_work(study)
    assert Item.objects.count() == 1
