"""The state of every item as arrays indexed by id, kept current from the change log."""

from dataclasses import dataclass, field
from enum import IntFlag

import numpy as np

from pim.model import Ids
from pim.store.changes import Changes
from pim.store.database import IN, Database, listed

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
    flags: Ids = field(default_factory=_none)
    feed: Ids = field(default_factory=_none)
    date: Ids = field(default_factory=_none)
    story: Ids = field(default_factory=_none)
    newest: Ids = field(default_factory=_none)
    """Every id, by date."""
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
    flags, feed, date, story = columns = [
        np.pad(column, (0, size - len(column))) for column in (old.flags, old.feed, old.date, old.story)
    ]
    flags[changed] = 0
    for column, new in zip(columns, fresh, strict=True):
        column[ids] = new
    newest = old.newest if np.array_equal(date, old.date) else _by_date(date)
    carried = np.hstack([old.carried[:, ~np.isin(old.carried[0], changed)], np.array(pairs)])
    return Columns(cursor, flags, feed, date, story, newest, carried)


def _by_date(date: Ids) -> Ids:
    """Sorting date and id as one number is several times faster than an indirect sort."""
    keys = np.sort((date << _ID_BITS) | np.arange(len(date)))
    return keys[::-1] & ((1 << _ID_BITS) - 1)
