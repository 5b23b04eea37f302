"""Bookmarks as HTML: the Netscape format of browsers, Pinboard and Shaarli, and Pocket's lists."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pim.errors import FormatError
from pim.formats.dates import Dates
from pim.formats.source import Failure, Found, markup, read_bytes
from pim.model import Item, Kind, tag_key

FOLDER_DEPTH = 100
_BROWSERS_OWN = ("personal_toolbar_folder", "unfiled_bookmarks_folder")
_NO_TOPIC = ("unlabeled", "favorites", "bookmarks menu", "other bookmarks", "mobile bookmarks", "links")


def read(path: Path, day_first: bool | None = None) -> Iterator[Found]:
    source = markup(read_bytes(path))
    _check_depth(source)
    nodes = LexborHTMLParser(source).css("h1, h3, dl, a[href]")
    dates = Dates(day_first, lambda: (node.attrs.get("add_date") or "" for node in nodes))
    folders: dict[int, tuple[str, ...]] = {}
    heading: tuple[str, ...] = ()
    unread = False
    for node in nodes:
        if node.tag == "h1":
            unread = _words(node) == "Unread"  # Pocket's first list.
        elif node.tag == "h3":
            own = any(name in node.attrs for name in _BROWSERS_OWN) or _words(node).casefold() in _NO_TOPIC
            heading = () if own else (_words(node),)
        elif node.tag == "dl":
            folders[node.mem_id], heading = _folder(node, folders) + heading, ()
        elif _is_bookmark(node):
            try:
                yield _bookmark(node, "/".join(_folder(node, folders)), unread, dates)
            except FormatError as error:
                yield Failure(f"{path}, “{_words(node)}”", str(error))


def _check_depth(source: str) -> None:
    steps = (-1 if closing else 1 for closing in re.findall(r"(?i)<(/?)dl\b", source))
    if max(accumulate(steps), default=0) > FOLDER_DEPTH:
        raise FormatError(f"Its folders are nested over {FOLDER_DEPTH} deep.")


def _is_bookmark(link: LexborNode) -> bool:
    """Not a link inside a description, nor one of Firefox's saved queries."""
    in_description = link.parent is not None and link.parent.tag == "dd"
    return not in_description and not (link.attrs.get("href") or "place:").startswith("place:")


def _bookmark(link: LexborNode, folder: str, unread: bool, dates: Dates) -> Item:
    values = {name: (value or "").strip() for name, value in link.attributes.items()}
    url: str | None = values["href"]
    text = _description(link) or values.get("description", "")
    kind = Kind.BOOKMARK
    if values["href"].lower().startswith(("javascript:", "data:", "vbscript:")):
        url, text = None, f"{text}\n\n{unquote(values['href'])}".strip()
    elif values["href"].startswith(("?", "/shaare/")):  # Shaarli's notes link to themselves.
        url, kind = None, Kind.NOTE
    tags = tuple(filter(tag_key, map(str.strip, values.get("tags", "").split(","))))
    folders = (folder,) if tag_key(folder) else ()
    return Item(
        kind=kind,
        title=_words(link),
        text=text,
        url=url,
        date=dates.read(values.get("add_date") or values.get("time_added", "")),
        tags=tags or folders,
        categories=folders if tags else (),
        read=not unread and values.get("toread") != "1",
    )


def _description(link: LexborNode) -> str:
    node = link.parent.next if link.parent else None
    while node and node.tag == "-text":
        node = node.next
    if node is None or node.tag != "dd":
        return ""
    parts = (part for part in node.iter(include_text=True) if part.tag != "dl")
    return "".join("\n" if part.tag == "br" else part.text() for part in parts).strip()


def _folder(node: LexborNode, folders: dict[int, tuple[str, ...]]) -> tuple[str, ...]:
    above = node.parent
    while above and above.tag != "dl":
        above = above.parent
    return folders[above.mem_id] if above else ()


def _words(node: LexborNode) -> str:
    return " ".join(node.text().split())
