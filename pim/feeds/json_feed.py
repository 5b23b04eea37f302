"""JSON Feed 1 and 1.1. A field of the wrong type counts as missing."""

import json
from typing import Any

from pim.errors import FeedError
from pim.feeds.addresses import link_base, web_link
from pim.feeds.entry import MOST_ENTRIES, Document, Entry, Markup, Passage, Role, whole_number
from pim.model import Enclosure

Object = dict[str, Any]


def read_json(text: str, url: str | None) -> Document:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise FeedError("The feed is cut short or its JSON is broken.") from None
    if not isinstance(feed.get("items"), list) or "jsonfeed.org" not in _text(feed, "version"):
        raise FeedError("This is JSON, but not a JSON Feed.")
    if len(feed["items"]) > MOST_ENTRIES:
        raise FeedError(f"The feed has more than {MOST_ENTRIES:,} items.")
    site = web_link(_text(feed, "home_page_url"), url)
    base, author = link_base(url, site), _author(feed)
    return Document(
        title=Passage(_text(feed, "title"), Markup.PLAIN),
        entries=[_entry(item, base, author) for item in _objects(feed.get("items"))],
        site=site,
        language=_text(feed, "language"),
    )


def _entry(item: Object, base: str | None, author: str) -> Entry:
    html, plain = _text(item, "content_html"), _text(item, "content_text")
    content = Passage(html, Markup.HTML) if html else Passage(plain, Markup.PLAIN)
    tags = item.get("tags")
    return Entry(
        title=Passage(_text(item, "title"), Markup.PLAIN),
        bodies=[(Role.CONTENT, content), (Role.CAPTION, Passage(_text(item, "summary"), Markup.PLAIN))],
        guid=_text(item, "id"),
        link=web_link(_text(item, "url"), base) or web_link(_text(item, "external_url"), base),
        dates=[_text(item, "date_published"), _text(item, "date_modified")],
        author=_author(item) or author,
        categories=[tag for tag in (tags if isinstance(tags, list) else [tags]) if isinstance(tag, str)],
        enclosures=[
            Enclosure(url, _text(file, "mime_type"), whole_number(file.get("size_in_bytes")))
            for file in _objects(item.get("attachments"))
            if (url := web_link(_text(file, "url"), base))
        ],
        picture=web_link(_text(item, "image"), base),
    )


def _author(owner: Object) -> str:
    authors = _objects(owner.get("authors")) or _objects([owner.get("author")])
    return ", ".join(filter(None, (_text(author, "name") for author in authors)))


def _text(owner: Object, name: str) -> str:
    value = owner.get(name)
    return str(value).strip() if type(value) in (str, int, float) else ""


def _objects(value: Any) -> list[Object]:
    return [member for member in value if isinstance(member, dict)] if isinstance(value, list) else []
