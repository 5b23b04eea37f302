"""RSS and Atom, through feedparser."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pim.errors import FeedError
from pim.feeds.addresses import link_base, web_link
from pim.feeds.entry import Document, Entry, Markup, Passage, Role, whole_number
from pim.feeds.handlers import read_loosely, read_strictly
from pim.feeds.repair import repair
from pim.model import Enclosure

_TITLES = ("title", "dc:title", "itunes:title", "media:title")
_ROLES = {
    **dict.fromkeys(("content", "content:encoded", "body", "xhtml:body", "fullitem"), Role.CONTENT),
    **dict.fromkeys(("description", "summary", "dc:description"), Role.SUMMARY),
    "itunes:summary": Role.TEASER,
    **dict.fromkeys(("media:description", "itunes:subtitle"), Role.CAPTION),
}
_DATES = (
    "published", "pubdate", "issued", "dcterms:issued", "dc:date", "created", "dcterms:created", "updated",
    "modified", "dcterms:modified",
)  # fmt: skip

Element = dict[str, Any]


def read_xml(xml: str, prolog: str, url: str | None, is_atom: bool) -> Document:
    """`xml` starts at the root element."""
    handler = read_strictly(xml, url)
    if handler is None:
        xml = repair(xml, prolog)
        handler = read_strictly(xml, url)
    if handler is None:
        handler = read_loosely(xml, url)
        if not handler.entries:
            raise FeedError("The feed is cut short or its XML is broken, and no item can be read from it.")
    feed = dict(handler.feeddata)
    if not (feed or handler.entries or is_atom):
        raise FeedError("This is XML, but not a feed.")
    site = _page(feed, url)
    base = link_base(url, site)
    author = _author(feed) if is_atom else ""
    return Document(
        title=_title(feed, is_atom),
        entries=[_entry(dict(entry), base, author, is_atom) for entry in handler.entries],
        site=site,
        language=feed.get("raw language") or feed.get("raw dc:language", ""),
        ttl=60 * whole_number(feed.get("raw ttl")),
        has_revisions=is_atom,
    )


def _entry(entry: Element, base: str | None, author: str, is_atom: bool) -> Entry:
    base = entry.get("base") or base
    guid = entry.get("id", "")
    pictures = [media for media in entry.get("media_content", ()) if _medium(media) == "image"]
    pictures += entry.get("media_thumbnail", ())
    return Entry(
        title=_title(entry, is_atom),
        bodies=[(_ROLES[name], _typed(name, passage, is_atom)) for name, passage in _passages(entry, _ROLES)],
        guid=guid,
        link=_page(entry, base) or (web_link(guid) if entry.get("permalink") else None),
        dates=[entry[f"raw {name}"] for name in _DATES if f"raw {name}" in entry],
        updated=entry.get("raw updated") or entry.get("raw modified", ""),
        author=_author(entry) or author,
        categories=[tag["label"] or tag["term"] or "" for tag in entry.get("tags", ()) if _is_subject(tag)],
        section=entry.get("raw slash:section", ""),
        enclosures=list(_enclosures(entry, base)),
        picture=web_link(pictures[0].get("url", ""), base) if pictures else None,
    )


def _passages(element: Element, names: Any) -> list[tuple[str, Passage]]:
    return [
        (name, passage) for name, passage in element.get("passages", ()) if name in names and passage.text
    ]


def _typed(name: str, passage: Passage, is_atom: bool) -> Passage:
    """Where no type is given, Atom and Media RSS mean plain text."""
    is_plain = name == "media:description" or (is_atom and ":" not in name)
    if passage.markup is Markup.UNSTATED and is_plain:
        return replace(passage, markup=Markup.LIKELY_PLAIN)
    return passage


def _title(element: Element, is_atom: bool) -> Passage:
    titles = sorted(_passages(element, _TITLES), key=lambda title: _TITLES.index(title[0]))
    return _typed(*titles[0], is_atom) if titles else Passage()


def _page(element: Element, base: str | None) -> str | None:
    """The alternate link, and of several the one to HTML."""
    links = [link for link in element.get("links", ()) if link["rel"] in ("alternate", "")]
    links.sort(key=lambda link: "html" not in link["type"])
    return next(filter(None, (web_link(link.get("href", ""), base) for link in links)), None)


def _author(element: Element) -> str:
    names = (author.get("name") for author in element.get("authors", ()))
    return ", ".join(dict.fromkeys(filter(None, names))) or element.get("author", "")


def _is_subject(tag: Element) -> bool:
    """Blogger files every entry under the address of its kind."""
    return not (tag["scheme"] or "").endswith("#kind")


def _medium(media: Element) -> str:
    return str(media.get("medium") or media.get("type", "").partition("/")[0])


def _enclosures(entry: Element, base: str | None) -> Iterator[Enclosure]:
    for link in entry.get("links", ()):
        if link["rel"] == "enclosure" and (url := web_link(link.get("href", ""), base)):
            yield Enclosure(url, link.get("type", ""), whole_number(link.get("length")))
    for media in entry.get("media_content", ()):
        if _medium(media) in ("audio", "video") and (url := web_link(media.get("url", ""), base)):
            yield Enclosure(url, media.get("type", ""), whole_number(media.get("filesize")))
