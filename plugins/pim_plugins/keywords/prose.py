"""An item's running text, without the code, markup and addresses that say nothing of its subject."""

import re
from collections.abc import Iterator

from pim.api import Item, Kind

LONGEST = 30_000
"""Characters of an item that are read."""
GAP = " | "
"""Stands for what was taken out, so that no phrase runs across it."""

_NOISE = re.compile(r"(?:\b\w{2,8}://|\bwww\.)[!-~]+|(?<![\w.+-])[\w.+-]+@[\w.-]+|\t")
_PLAIN_NAME = re.compile(r"[^\W\d_]{2,}(?:-[^\W_]+)?")


def lines(item: Item) -> list[str]:
    """The title, even if it is empty, and then each line of the text."""
    text = item.text[:LONGEST]
    body = _markdown_lines(text) if item.kind == Kind.NOTE else text.splitlines()
    return [" ".join(_NOISE.sub(GAP, line).split()) for line in (item.title[:LONGEST], *body)]


def _markdown_lines(text: str) -> Iterator[str]:
    from markdown_it import MarkdownIt

    for block in MarkdownIt("commonmark").enable("table").parse(text):
        if block.children:
            yield "".join(_shown(part.type, part.content) for part in block.children)


def _shown(kind: str, content: str) -> str:
    match kind:
        case "text":
            return content
        case "softbreak":
            return " "
        case "code_inline" if _PLAIN_NAME.fullmatch(content):  # A tool's name, as a rule.
            return content
        case "em_open" | "em_close" | "strong_open" | "strong_close":
            return ""
    return GAP
