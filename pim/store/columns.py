"""The state of every item as arrays indexed by id, kept current from the change log."""

from dataclasses import dataclass, field
from enum import IntFlag
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pim.model import Ids
from pim.store.changes import Changes
from pim.store.database import IN, Database, listed

Number = TypeVar("Number", np.uint8, np.int64)
_ID_BITS = 27


class Flag(IntFlag):
    EXISTS = 1
    READ = 2
    STARRED = 4
    REVIEWED = 8
    TRASHED = 16
    NOTE = 32
    BOOKMARK = 64


_FLAGS = (
    f"(NOT dropped) * ({Flag.EXISTS} + {Flag.READ} * read + {Flag.STARRED} * starred"
    f" + {Flag.REVIEWED} * reviewed + {Flag.TRASHED} * trashed"
    f" + {Flag.NOTE} * (kind = 'note') + {Flag.BOOKMARK} * (kind = 'bookmark'))"
)


def _none() -> Ids:
    return np.zeros(0, np.int64)


@dataclass(frozen=True)
class Columns:
    cursor: str | None = None
    flags: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(0, np.uint8))
    feed: Ids = field(default_factory=_none)
    date: Ids = field(default_factory=_none)
    story: Ids = field(default_factory=_none)
    newest: Ids = field(default_factory=_none)
    """Every id, by date."""
    copies: Ids = field(default_factory=_none)
    """The items that have a story."""
    carried: Ids = field(default_factory=lambda: np.zeros((3, 0), np.int64))
    """Three rows: an item, a tag that it carries, and whether the machine applied it."""


def caught_up(old: Columns, db: Database, changes: Changes) -> Columns:
    """`old` itself if nothing changed; otherwise a copy, so that readers of the old one are safe."""
    with db.snapshot():
        change = changes.since(old.cursor, content_only=False) if old.cursor else None
        if change and change.cursor == old.cursor:
            return old
        cursor = change.cursor if change else changes.head()
        if change is None or change.restart or len(change.ids) > len(old.flags) // 3:
            old, changed, only, values = Columns(), _none(), "IS NOT NULL", []
        else:
            changed, only, values = change.ids, IN, [listed(change.ids)]
        ids, *fresh = db.columns(
            ["id", _FLAGS, "coalesce(feed_id, 0)", "date", "story"], f"items WHERE id {only}", *values
        )
        size = 1 + (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'items'") or 0)
        pairs = db.columns(
            ["item_id", "tag_id", "state = 'automatic'"],
            f"pairs WHERE item_id {only} AND state != 'rejected'",
            *values,
        )
    flags = _updated(_updated(old.flags, size, np.setdiff1d(changed, ids), 0), size, ids, fresh[0])
    feed, date, story = (
        _updated(column, size, ids, new)
        for column, new in zip((old.feed, old.date, old.story), fresh[1:], strict=True)
    )
    newest = old.newest if date is old.date else _by_date(date)
    copies = old.copies if story is old.story else np.flatnonzero(story)
    stale = np.isin(old.carried[0], changed)
    carried = (
        np.hstack([old.carried[:, ~stale], np.array(pairs)]) if stale.any() or len(pairs[0]) else old.carried
    )
    return Columns(cursor, flags, feed, date, story, newest, copies, carried)


def _updated(column: NDArray[Number], size: int, ids: Ids, values: Ids | int) -> NDArray[Number]:
    """The column itself if it has these values already, or else a copy that has them."""
    if len(column) == size and (column[ids] == values).all():
        return column
    column = np.pad(column, (0, size - len(column)))
    column[ids] = values
    return column


def _by_date(date: Ids) -> Ids:
    """Sorting date and id as one number is several times faster than an indirect sort."""
    keys = np.sort((date << _ID_BITS) | np.arange(len(date)))
    return keys[::-1] & ((1 << _ID_BITS) - 1)
