"""Text that looks like Markdown, and what a real renderer makes of a file that holds it."""

from html import escape

from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm import gfm_plugin

SAMPLES = [
    *("<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!-- a -->", "&amp;", "&#60;"),
    *("[x](javascript:alert(1))", "![](http://a.example/b)", "[x]: /y", "[^1-1]", "[^1-1]: a", "^[a]"),
    *("<http://a.example>", "https://a.example", "www.a.example", "a@b.example", "[ ] a", "[!NOTE]"),
    *("*a*", "**a**", "_a_", "a_b_c", "__a__", "~~a~~", "`a`", "```", "~~~", "$a$", "a|b", "a\\|b", "a\\"),
    *("# h", "h #", "1. x", "123) x", "1.", "- x", "+ x", "> x", ": x", "---", "===", ":-:", "a!", "a^"),
    *("a\nb", "a  \nb", "a\n\n    b", "a\r\n===", "a\u2028- b", "語" * 99 + "*a*"),
]
EVERY_SAMPLE = " ".join(SAMPLES)
markup = (
    st.lists(st.sampled_from([*SAMPLES, *"\\`*_[]()<>!&#;|~$^-+=:.@{}1aé \n\t"]), min_size=1, max_size=30)
    .map("".join)
    .filter(str.strip)
)

_RENDERER = MarkdownIt("commonmark", {"html": True})
_RENDERER.use(gfm_plugin, dollarmath=True).use(footnote_plugin).use(deflist_plugin)


def rendered(markdown):
    """Return the HTML, with its white space collapsed as a browser would."""
    return " ".join(_RENDERER.render(markdown).split())


def as_typed(text):
    """Return the HTML that shows this text and does nothing else."""
    return escape(" ".join(text.split()), quote=False).replace('"', "&quot;")


def assert_stays_text(write, text):
    """Check that the text renders as typed wherever `write` puts it, in the HTML that a plain word gets."""
    plain = rendered(write("PLAIN"))
    assert "PLAIN" in plain
    assert rendered(write(text)) == plain.replace("PLAIN", as_typed(text))
