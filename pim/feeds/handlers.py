"""feedparser's strict and loose parsers, told to keep what `feedparser.parse` loses and to skip the unread.

`parse` mixes captions with bodies, guesses at titles, turns guids into addresses and misreads dates. Here
titles and bodies are kept one by one, under `passages`, and dates and guids stay as the feed wrote them.
"""

from base64 import b64decode
from contextlib import suppress
from typing import Any
from xml.parsers import expat

from feedparser.api import LooseFeedParser, StrictFeedParser
from feedparser.mixin import _FeedParserMixin

from pim.errors import FeedError
from pim.feeds.addresses import web_link
from pim.feeds.entry import MOST_ENTRIES, Markup, Passage

MOST_ELEMENTS = 1_000_000
MOST_CATEGORIES = 100

_PASSAGES = {
    "title", "dc:title", "media:title", "itunes:title", "content", "content:encoded", "body", "xhtml:body",
    "fullitem", "description", "summary", "dc:description", "itunes:summary", "itunes:subtitle",
    "media:description",
}  # fmt: skip
_VERBATIM = {
    "published", "pubdate", "issued", "dcterms:issued", "dcterms:created", "created", "dc:date", "updated",
    "modified", "dcterms:modified", "slash:section", "language", "dc:language", "ttl",
}  # fmt: skip
_HANDLED = {
    "rss", "feed", "channel", "item", "entry", "id", "guid", "link", "enclosure", "author", "name", "email",
    "dc:creator", "dc:author", "itunes:author", "category", "dc:subject", "media:content", "media:thumbnail",
}  # fmt: skip
_ABOUT_OTHER_THINGS = {"source", "image", "textinput", "contributor", "itunes:owner"}
_ENTRIES = ("item", "entry")
_XHTML = "application/xhtml+xml"
_PREFIXES = {uri.lower(): prefix for uri, prefix in _FeedParserMixin.namespaces.items()}


class _Fields(dict[str, Any]):
    """In place of FeedParserDict, whose aliases took a third of the time. feedparser uses entries as keys."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class Handler(_FeedParserMixin):  # type: ignore[misc]
    incontent: int
    can_be_relative_uri: frozenset[str] = frozenset()

    def begin(self, address: str | None) -> None:
        self.address = address
        self.resolve_relative_uris = self.sanitize_html = False
        self.open: list[tuple[str, str, str]] = [("", "", "")]  # Each element's tag, name and xml:base.
        self.inside = ""  # The tag of a passage or a skipped element, while it is open.
        self.repeats = 0  # How many elements of the same tag are open in there.
        self.stated = ""  # The type that the open passage has given.
        self.elements = 0
        self.contentparams: dict[str, str] = {}

    def unknown_starttag(self, tag: str, attrs: dict[str, str] | list[tuple[str, str]]) -> None:
        tag = tag.lower()
        given = {name.lower(): value for name, value in dict(attrs).items()} if attrs else {}
        self.elements += 1
        if self.elements > MOST_ELEMENTS or len(self.entries) > MOST_ENTRIES:
            raise FeedError(f"The feed has more than {MOST_ENTRIES:,} items or {MOST_ELEMENTS:,} elements.")
        if self.inside:
            self.repeats += tag == self.inside
            if self.incontent:
                self.contentparams["type"] = _XHTML
                self.handle_data(f"<{tag.rpartition(':')[2]}{self.strattrs(given.items())}>", escape=0)
            return
        name, base = self._standard_name(tag, given), self.open[-1][2]
        if "xml:base" in given:
            base = web_link(given.pop("xml:base"), base or self.address) or base
        self.open.append((tag, name, base))
        if name in _PASSAGES:
            self.inside, self.incontent, self.stated = tag, 1, given.get("type", "").lower()
            self.contentparams = {"type": self.map_content_type(self.stated), "mode": given.get("mode", "")}
            self.push(name, 0)
        elif name in _VERBATIM:
            self.push(name, 0)
        elif name in _HANDLED:
            self._call("_start_", name, dict(map(self._normalize_attributes, given.items())) if given else {})
            if name in _ENTRIES:
                self.entries[-1] = _Fields(self.entries[-1], base=base)
            elif name in ("guid", "id"):
                self._save("permalink", given.get("ispermalink", "").lower() != "false")
        elif name in _ABOUT_OTHER_THINGS or (self.inentry and ":" in name and name != "media:group"):
            self.inside = tag

    def unknown_endtag(self, tag: str) -> None:
        tag = tag.lower()
        if self.inside and tag == self.inside and self.repeats:
            self.repeats -= 1
            self._copy_end(tag)
        elif self.inside and tag != self.inside and not (tag in _ENTRIES and self._is_open(tag)):
            self._copy_end(tag)
        elif self.open[-1][0] == tag or self._is_open(tag):
            while self._close() != tag:
                pass

    def resolve_uri(self, uri: str) -> str:
        base = self.open[-1][2]
        return (web_link(uri, base) or "") if base else uri

    def _standard_name(self, tag: str, given: dict[str, str]) -> str:
        for name, uri in given.items():
            if name.startswith("xmlns:"):
                self.track_namespace(name[6:], uri)
        prefix, _, local = tag.rpartition(":")
        if prefix:
            prefix = self.namespacemap.get(prefix, prefix)
        elif "xmlns" in given:
            prefix = _PREFIXES.get(given["xmlns"].lower(), "")
        return f"{prefix}:{local}" if prefix else local

    def _call(self, event: str, name: str, *arguments: dict[str, str]) -> None:
        # As in feedparser's own dispatch, a handler may be missing, or trip over elements out of place.
        try:
            getattr(self, event + name.replace(":", "_"))(*arguments)
        except (AttributeError, LookupError):
            return

    def _is_open(self, tag: str) -> bool:
        return any(opened[0] == tag for opened in self.open[-32:])

    def _copy_end(self, tag: str) -> None:
        if self.incontent and tag != "br":
            self.handle_data(f"</{tag.rpartition(':')[2]}>", escape=0)

    def _close(self) -> str:
        tag, name, base = self.open.pop()
        self.inside, self.repeats = "", 0
        if name in _PASSAGES:
            self._get_context().setdefault("passages", []).append((name, self._pop_passage(name, base)))
        elif name in _VERBATIM:
            self._save(f"raw {name}", self.decode_entities(name, self.pop(name) or ""))
        elif name in _HANDLED:
            self._call("_end_", name)
        return tag

    def _pop_passage(self, name: str, base: str) -> Passage:
        is_encoded = self.contentparams["mode"] == "base64"
        has_elements = self.contentparams["type"] == _XHTML
        text = self.decode_entities(name, self.pop(name) or "")
        self.incontent = 0
        self.contentparams.clear()
        if "html" in self.stated and is_encoded:
            with suppress(ValueError):
                text = b64decode(text).decode(errors="replace")
        if "html" in self.stated or (has_elements and not name.endswith("title")):
            return Passage(text, Markup.HTML, base)
        if not self.stated or has_elements:
            return Passage(text, Markup.UNSTATED, base)
        return Passage(text if self.stated.startswith(("text", "plain")) else "", Markup.PLAIN, base)

    # feedparser takes quadratic time in the length of an author's name and in the number of categories.
    def _sync_author_detail(self, key: str = "author") -> None:
        if len(self._get_context().get(key, "")) < 500:
            super()._sync_author_detail(key)

    def _add_tag(self, *parts: str | None) -> None:
        if len(self._get_context().get("tags", ())) < MOST_CATEGORIES:
            super()._add_tag(*parts)


class _Strict(Handler, StrictFeedParser):  # type: ignore[misc]
    pass


class _Loose(Handler, LooseFeedParser):  # type: ignore[misc]
    pass


def read_strictly(xml: str, address: str | None) -> Handler | None:
    """None unless `xml` is well-formed up to the end of its root. It has no DTD, so nothing expands."""
    handler = _Strict("", None, "utf-8")
    handler.begin(address)
    parser: Any = expat.ParserCreate()
    parser.buffer_size, parser.buffer_text = 1 << 16, True
    parser.StartElementHandler = handler.unknown_starttag
    parser.EndElementHandler = handler.unknown_endtag
    parser.CharacterDataHandler = handler.handle_data
    try:
        parser.Parse(xml, True)
    except expat.ExpatError:
        if len(handler.open) > 1 or not handler.elements:
            return None
    return handler


def read_loosely(xml: str, address: str | None) -> Handler:
    """For tags that don't pair up. An entry that the end of the file cuts short is left out."""
    handler = _Loose()
    handler.begin(address)
    handler.feed(xml)
    if handler.inentry:
        handler.entries.pop()
    return handler
