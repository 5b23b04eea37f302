"""The one rule for `#tags` and `[[links]]` in a note: never in code or an address, never digits alone."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Literal

from pim.model import tag_key, tag_name

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?:[^`\n]++|\n(?![ \t\r]*+(?:\n|[-*+#]++ ))|`++)*?(?P=ticks)(?!`)"
_LETTER = r"[\p{L}\p{Emoji_Presentation}]"
_WORD = rf"(?:[\p{{M}}\p{{N}}\u200c\u200d]|{_LETTER})++"
_TAG = rf"_*+{_WORD}(?:[-_/]++{_WORD})*+(?:(?:\+\+?|#)(?![\w#+]))?"  # The ending is for C++ and C#.
_INLINE = "|".join(
    [
        r"\\[\\`#\[]",
        CODE_SPAN,
        r"<(?P<element>code|pre)\b(?:(?!<(?P=element)\b)[\s\S])*?</(?P=element)>",
        r"<!--(?:(?!<!--)[\s\S])*?-->",
        r"</?[A-Za-z][\w-]*+(?:\s++[\w-]++=[^<>]*+)?>",
        r"\]\((?:[^()\n]++|\([^()\n]*+\))*+\)",
        r"(?m:^) {0,3}\[[^\[\]\n^]++\]:[ \t]*+#\S*+",
        r"(?:(?<=\w)://|\bwww\.|\bmailto:)[^\s<>`\p{Han}，。]*+",
        r"\[\[(?P<link>[^\[\]\n]++)\]\](?!\([^\s()]*+\))",
        rf"(?<![^\s(\[*_~>,;|，。、：；！？（「\ufeff])#(?P<tag>{_TAG})",
    ]
)
_POSSIBLE_MARK = re.compile(r"#(?<![\w/#]#)[^\s#]|\[\[")
_HEADING = re.compile(r"(?<=\S)#(?=\S)")
_LABEL = re.compile(r"\\?\|")  # Inside a table, the bar is escaped.


@dataclass(frozen=True, slots=True)
class Mark:
    """`text[start:end]` is the whole mark. `target` is a tag or a title; `label` is what a preview shows."""

    kind: Literal["tag", "link"]
    start: int
    end: int
    target: str
    label: str


def marks(text: str) -> list[Mark]:
    """Every hashtag and link, in the order of the text."""
    return list(_marks(text)) if _POSSIBLE_MARK.search(text) else []


@lru_cache(maxsize=2)  # A save asks about the old text and the new one, twice each.
def _marks(text: str) -> tuple[Mark, ...]:
    found = (_mark(match) for match in in_prose(_compiled(_INLINE), text))
    return tuple(mark for mark in found if mark)


def hashtags(text: str) -> list[str]:
    """Each tag once, in its first spelling."""
    return _distinct((mark.target for mark in marks(text) if mark.kind == "tag"), tag_key)


def links(text: str) -> list[str]:
    """Each linked title once."""
    return _distinct((mark.target for mark in marks(text) if mark.kind == "link"), link_key)


def linkable(title: str) -> str:
    """A title as it is written between `[[` and `]]`, where brackets, bars and `#` have meanings."""
    plain = title.replace("[", "(").replace("]", ")").replace("|", "-")
    return " ".join(_HEADING.sub("# ", plain).split())


def link_key(title: str) -> str:
    """What a link's target shares with the title of the item that it names."""
    return unicodedata.normalize("NFC", linkable(title)).casefold()


def retarget(text: str, old_title: str, new_title: str) -> str:
    """Point the links to one title at another, keeping their headings and labels."""
    old, new = link_key(old_title), linkable(new_title)
    for mark in reversed(marks(text)):
        if new and mark.kind == "link" and link_key(mark.target) == old:
            start = text.index(mark.target, mark.start + 2)
            text = text[:start] + new + text[start + len(mark.target) :]
    return text


def rename_hashtag(text: str, old: str, new: str | None) -> str:
    """Rewrite one tag. With no new name, or one that no hashtag can spell, the word stays without its `#`."""
    spelling = "#" + "".join(tag_name(new or "").split())
    is_hashtag = hashtags(spelling) == [spelling[1:]]
    for mark in reversed(marks(text)):
        if mark.kind == "tag" and tag_key(mark.target) == tag_key(old):
            text = text[: mark.start] + (spelling if is_hashtag else mark.label[1:]) + text[mark.end :]
    return text


def in_prose(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that lie outside fenced and indented code."""
    start = 0
    for block_start, block_end in _code_blocks(text):
        yield from pattern.finditer(text, start, block_start)
        start = block_end
    yield from pattern.finditer(text, start)


@lru_cache(maxsize=2)  # A save asks for hashtags and links, of the old text and the new.
def _code_blocks(text: str) -> list[tuple[int, int]]:
    if not any(sign in text for sign in ("```", "~~~", "    ", "\t")):
        return []
    starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text)), len(text)]
    blocks = (token.map for token in _block_parser().parse(text) if token.type in ("fence", "code_block"))
    return [(starts[lines[0]], starts[lines[1]]) for lines in blocks if lines]


def _mark(match: re.Match[str]) -> Mark | None:
    if match["tag"] and _compiled(_LETTER).search(match["tag"]):
        return Mark("tag", *match.span(), tag_name(match["tag"]), match[0])
    if match["link"]:
        address, *label = (part.strip() for part in _LABEL.split(match["link"], maxsplit=1))
        title = _HEADING.split(address)[0]
        if title and not re.fullmatch(r"#\S.*|[\d\s,]+", address):
            return Mark("link", *match.span(), title, "".join(label) or address)
    return None


def _distinct(names: Iterable[str], key: Callable[[str], str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(key(name), name)
    return list(first.values())


@cache
def _compiled(pattern: str) -> Any:
    import regex

    return regex.compile(pattern)


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])
