"""A feed that was saved as a file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pim.feeds.entry import LARGEST
from pim.feeds.parse import parse_feed
from pim.formats.source import Found, derived_uid, read_bytes
from pim.model import Item


def read(path: Path, day_first: bool | None = None) -> Iterator[Found]:
    items = parse_feed(read_bytes(path, LARGEST), None).items
    uses = Counter(map(_match_key, items))
    for item in items:
        if uses[_match_key(item)] > 1:  # Different posts that share a link would merge into one.
            files = (enclosure.url for enclosure in item.enclosures)
            yield replace(
                item, uid=derived_uid(item.guid, item.url, item.title, item.date, item.html, *files)
            )
        else:
            yield item


def _match_key(item: Item) -> object:
    return item.url or (item.title, item.text)
