"""OPML lists of subscriptions. Half of the real ones are not XML, so no XML parser reads them here."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from pim.errors import FeedError, FormatError
from pim.feeds.addresses import normalise, split_login
from pim.formats.source import Failure, Found, markup, read_bytes
from pim.model import Subscription

FOLDER_DEPTH = 100
_COMMENT = re.compile(r"(?<=>)\s*+<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG_START = re.compile(r"<(/?)(?:\w+:)?(outline|opml)\b|</(?:\w+:)?body\b", re.IGNORECASE)
# A quote ends a value only where another attribute or the tag's end follows.
_ATTRIBUTE = re.compile(
    r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(["'])(.*?)(?:\2(?=\s*+(?:[\w:.-]++\s*+=\s*+["']|/?\s*+>))|\Z)""",
    re.DOTALL,
)
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w+);")
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def read(path: Path, day_first: bool | None = None) -> Iterator[Found]:
    _, *pieces = _TAG_START.split(_COMMENT.sub("", markup(read_bytes(path))))
    folders: list[str] = []
    for closing, name, rest in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if (name or "").lower() != "outline":
            continue
        if closing:
            del folders[-1:]
            continue
        values = _attributes(rest)
        title = values.get("text") or values.get("title", "")
        if values.get("xmlurl") or (_is_empty(rest) and values.get("type", "").lower() in ("rss", "atom")):
            try:
                yield _subscription(values, title, "/".join(filter(None, folders)))
            except FeedError as error:
                yield Failure(f"{path}, “{split_login(title)[0]}”", str(error))
        if not _is_empty(rest):
            folders.append("" if values.get("xmlurl") else title)
            if len(folders) > FOLDER_DEPTH:
                raise FormatError(f"Its folders are nested over {FOLDER_DEPTH} deep.")
    if "/" not in pieces[-3:-2] or pieces[-2].lower() != "opml":
        raise FormatError("It ends before </opml>, so feeds may be missing.")


def write(subscriptions: Iterable[Subscription], stream: IO[bytes]) -> None:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "Eigentag subscriptions"
    folders: dict[tuple[str, ...], ElementTree.Element] = {(): ElementTree.SubElement(root, "body")}
    for feed in subscriptions:
        levels = tuple(feed.folder.split("/")) if feed.folder else ()
        for depth, name in enumerate(levels):
            if levels[: depth + 1] not in folders:
                folders[levels[: depth + 1]] = _outline(folders[levels[:depth]], name)
        _outline(folders[levels], feed.title, type="rss", xmlUrl=feed.url, htmlUrl=feed.site)
    ElementTree.indent(root)
    stream.write(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _subscription(values: dict[str, str], title: str, folder: str) -> Subscription:
    if not values.get("xmlurl"):
        raise FeedError("The feed has no address (xmlUrl).")
    return Subscription(normalise(values["xmlurl"]), title, folder or None, values.get("htmlurl") or None)


def _outline(parent: ElementTree.Element, title: str, **more: str | None) -> ElementTree.Element:
    values = {"text": title, "title": title} | {name: value for name, value in more.items() if value}
    return ElementTree.SubElement(parent, "outline", {n: _NOT_XML.sub(" ", v) for n, v in values.items()})


def _is_empty(tag: str) -> bool:
    return tag[: max(tag.rfind(">"), 0)].rstrip().endswith("/")


def _attributes(tag: str) -> dict[str, str]:
    """Only whole references are decoded: `&copy=1` in an address is not a copyright sign."""
    values: dict[str, str] = {}
    for name, _, value in _ATTRIBUTE.findall(tag):
        decoded = _REFERENCE.sub(lambda reference: _character(reference[0]), value)
        values.setdefault(name.lower(), " ".join(decoded.split()))
    return values


def _character(reference: str) -> str:
    return html.unescape(reference) if "#" in reference else html5.get(reference[1:], reference)
