"""Every item's state at one moment: the filters of a query, the order of a list, and the counts."""

import time
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property

import numpy as np

from pim.model import Ids, Mask, Tag, is_under, tag_key
from pim.store.columns import Columns, Flag
from pim.store.store import Store

_FLAGS = {
    "starred": Flag.STARRED,
    "reviewed": Flag.REVIEWED,
    "note": Flag.NOTE,
    "bookmark": Flag.BOOKMARK,
}


class Catalog:
    """Fills `Filters`. Masks are indexed by item id."""

    def __init__(self, columns: Columns, store: Store) -> None:
        self.columns = columns
        self._store = store

    @cached_property
    def tags(self) -> list[Tag]:
        return self._store.tags.all()

    def everything(self) -> Mask:
        return self._live

    def trash(self) -> Mask:
        return self._flagged(Flag.TRASHED)

    def mask(self, field: str, value: str) -> Mask:
        match field:
            case "is":
                return self._state(value.lower())
            case "tag":
                return self.tagged([tag.id for tag in self.tags if is_under(tag.name, value)])
            case "feed":
                return self.in_feeds(self._feeds_named(value))
            case "folder":
                feeds = self._store.reader.feeds().items()
                return self.in_feeds([id for id, feed in feeds if _within(feed.folder or "", value)])
            case "after" | "before" if (moment := _midnight(value)) is not None:
                return self.columns.date >= moment if field == "after" else self.columns.date < moment
        return self.of([])

    def of(self, ids: Ids | Sequence[int]) -> Mask:
        mask = np.zeros(len(self.columns.flags), bool)
        ids = np.asarray(ids, np.int64)
        mask[ids[ids < len(mask)]] = True
        return mask

    def tagged(self, tags: Sequence[int]) -> Mask:
        item, tag, _ = self.columns.carried
        return self.of(item[np.isin(tag, tags)])

    def in_folder(self, path: str) -> Mask:
        feeds = self._store.reader.feeds().items()
        return self.in_feeds([id for id, feed in feeds if f"{feed.folder or ''}/".startswith(f"{path}/")])

    def undecided(self) -> Mask:
        """Items that the user has neither tagged nor reviewed."""
        item, _, automatic = self.columns.carried
        return self._live & ~self._flagged(Flag.REVIEWED) & ~self.of(item[automatic == 0])

    def in_feeds(self, feeds: Sequence[int]) -> Mask:
        return np.isin(self.columns.feed, feeds)

    def newest(self, mask: Mask) -> Ids:
        order = self.columns.newest
        return order[mask[order]]

    def folded(self, ids: Ids) -> Ids:
        """`ids` with only the first copy of each story."""
        keep = ~self.of(self.columns.copies)[ids]
        copies = np.flatnonzero(~keep)
        keep[copies[np.unique(self.columns.story[ids[copies]], return_index=True)[1]]] = True
        return ids.compress(keep)

    def with_copies(self, ids: Ids | Sequence[int]) -> Ids:
        """`ids` and the other copies of their stories."""
        mask = self.of(ids)
        stories = self.columns.story[mask]
        if stories.any():
            copies = self.columns.copies
            mask[copies] |= np.isin(self.columns.story[copies], stories) & self._live[copies]
        return np.flatnonzero(mask)

    def count(self, mask: Mask) -> int:
        """How many rows a list of these items has."""
        mask = mask & self._live
        stories = self.columns.story[self.columns.copies[mask[self.columns.copies]]]
        return int(np.count_nonzero(mask)) - len(stories) + len(np.unique(stories))

    def unread_by_feed(self) -> dict[int, int]:
        counts = np.bincount(self.columns.feed[self._state("unread") & self._live])
        return dict(enumerate(counts.tolist()))

    def count_by_tag(self, automatic: bool | None = None) -> dict[int, int]:
        """Items with each tag: all of them, or only the machine's, or only the user's."""
        item, tag, by_machine = self.columns.carried
        counted = self._live[item] if automatic is None else self._live[item] & (by_machine == automatic)
        return dict(enumerate(np.bincount(tag[counted]).tolist()))

    @cached_property
    def _live(self) -> Mask:
        live: Mask = self.columns.flags & int(Flag.EXISTS | Flag.TRASHED) == int(Flag.EXISTS)
        return live

    def _flagged(self, flag: Flag) -> Mask:
        flagged: Mask = self.columns.flags & int(flag) != 0
        return flagged

    def _state(self, name: str) -> Mask:
        item, _, automatic = self.columns.carried
        match name:
            case "unread":
                return ~self._flagged(Flag.READ | Flag.NOTE)
            case "read":
                return ~self._state("unread")
            case "article":
                return ~self._flagged(Flag.NOTE | Flag.BOOKMARK)
            case "tagged":
                return self.of(item)
            case "untagged":
                return ~self._state("tagged")
            case "automatic":
                return self.of(item[automatic == 1])
            case "today":
                return self.mask("after", time.strftime("%Y-%m-%d"))
        return self._flagged(_FLAGS[name]) if name in _FLAGS else self.of([])

    def _feeds_named(self, value: str) -> list[int]:
        """Feeds of exactly that title or address, or else those whose title or address contains it."""
        wanted = value.casefold()
        feeds = self._store.reader.feeds().items()
        names = {id: (feed.title.casefold(), feed.url.casefold()) for id, feed in feeds}
        exact = [id for id, both in names.items() if wanted in both]
        return exact or [id for id, both in names.items() if any(wanted in name for name in both)]


def _within(folder: str, name: str) -> bool:
    return f"/{tag_key(name)}/" in f"/{tag_key(folder)}/"


def _midnight(day: str) -> int | None:
    """The start of a local day, month or year: 2024-06-01, 2024/6/1, 2024-06 or 2024."""
    try:
        year, month, date = [*map(int, day.replace("/", "-").replace(".", "-").split("-")), 1, 1][:3]
        return int(datetime(year, month, date).timestamp())
    except (ValueError, OverflowError, OSError):
        return None
