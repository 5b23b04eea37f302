"""A note's Markdown as HTML. Markup that the note contains stays text."""

import re
from functools import cache
from urllib.parse import quote

from markdown_it import MarkdownIt

from pim.formats import note_syntax
from pim.ui.links import TAG, WIKI


def note_html(text: str) -> str:
    parts, end = [], 0
    for mark in note_syntax.marks(text):
        shown = re.sub(r"([^\w\s])", r"\\\1", mark.label)
        address = (WIKI if mark.kind == "link" else TAG) + quote(mark.target, safe="")
        parts += [text[end : mark.start].removesuffix("!"), f"[{shown}]({address})"]
        end = mark.end
    html = _markdown().render("".join([*parts, text[end:]]))
    return re.sub(r"(<li>(?:\n<p>)?)\[([ xX])\] ", lambda m: m[1] + ("☐ " if m[2] == " " else "☑ "), html)


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
