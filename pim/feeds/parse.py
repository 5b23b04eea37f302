"""From the bytes of any feed to items."""

import re
import time

from w3lib.encoding import html_to_unicode

from pim.errors import FeedError
from pim.feeds.addresses import link_base
from pim.feeds.dates import parse_date, puts_day_first
from pim.feeds.entry import LARGEST, Document, Entry, Passage
from pim.feeds.json_feed import read_json
from pim.feeds.parsed import ParsedFeed
from pim.feeds.passages import choose_body, first_words, one_line, title_text
from pim.feeds.repair import split_prolog
from pim.feeds.xml_feed import read_xml
from pim.model import Item, tag_key

SLOWEST = 60
"""Seconds for one feed."""

_ATOM_OR_RSS = ("rss", "feed", "rdf", "channel")
_MONTH_FIRST = ("", "en", "en-us")


class WebPageError(FeedError):
    """What came is HTML."""


def parse_feed(data: bytes, url: str | None, content_type: str | None = None) -> ParsedFeed:
    """Read RSS, Atom or JSON Feed. `url` is where it came from. Raises `FeedError`."""
    deadline = time.monotonic() + SLOWEST
    document = _read(data, url, content_type)
    day_first = document.language.lower() not in _MONTH_FIRST or puts_day_first(
        raw for entry in document.entries for raw in entry.dates
    )
    base = link_base(url, document.site)
    items: dict[tuple[object, ...], Item] = {}
    for entry in _newest_revisions(document.entries) if document.has_revisions else document.entries:
        item = _item(entry, base, day_first)
        if item.title or item.html or item.url or item.enclosures:
            items.setdefault((item.guid, item.url, item.title, item.date, item.html, item.enclosures), item)
        if time.monotonic() > deadline:
            raise FeedError(f"The feed takes more than {SLOWEST} seconds to read.")
    return ParsedFeed(title_text(document.title), document.site, list(items.values()), document.ttl)


def _read(data: bytes, url: str | None, content_type: str | None) -> Document:
    if len(data) > LARGEST:
        raise FeedError(f"The feed is larger than {LARGEST >> 20} MB.")
    text = html_to_unicode(content_type, data)[1].lstrip("\ufeff\0 \t\r\n")
    if not text:
        raise FeedError("The answer is empty: there is no feed in it.")
    if text.startswith("{"):
        return read_json(text, url)
    root, prolog, xml = split_prolog(text)
    if root in _ATOM_OR_RSS:
        return read_xml(xml, prolog, url, is_atom=root == "feed")
    if root == "opml":
        raise FeedError("This is a list of subscriptions (OPML), not a feed. Import it instead.")
    if root or re.match(r"<(?:!doctype html|html|body|p|a)\b", text, re.IGNORECASE):
        raise WebPageError("This is a web page, not a feed.")
    raise FeedError("This is not an RSS, Atom or JSON feed.")


def _newest_revisions(entries: list[Entry]) -> list[Entry]:
    newest: dict[object, Entry] = {}
    for position, entry in enumerate(entries):
        key = (entry.guid, entry.link or entry.title.text) if entry.guid else position
        if key not in newest or _revised(entry) > _revised(newest[key]):
            newest[key] = entry
    return list(newest.values())


def _revised(entry: Entry) -> int:
    return next(filter(None, map(parse_date, [entry.updated, *entry.dates])), 0)


def _item(entry: Entry, base: str | None, day_first: bool) -> Item:
    html, text = choose_body(entry.bodies, entry.link or base, entry.picture)
    return Item(
        title=title_text(entry.title) or first_words(text),
        text=text,
        html=html,
        url=entry.link,
        date=next(filter(None, (parse_date(raw, day_first) for raw in entry.dates)), None),
        author=title_text(Passage(entry.author)),
        guid=one_line(entry.guid) or None,
        categories=_categories(entry),
        enclosures=tuple({file.url: file for file in reversed(entry.enclosures)}.values())[::-1],
    )


def _categories(entry: Entry) -> tuple[str, ...]:
    """A lone category is split at commas. Beside others, "Washington, D.C." is one."""
    names = [name for raw in entry.categories if (name := title_text(Passage(raw)))]
    if len(set(names)) == 1:
        names = re.split(r"[,，](?!(?<=\d,)\d{3}\b)", names[0])
    distinct: dict[str, str] = {}
    for name in [*names, one_line(entry.section)]:
        distinct.setdefault(tag_key(name), name.strip())
    return tuple(name for key, name in distinct.items() if key)
