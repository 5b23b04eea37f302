"""Subscriptions, and what fetching has to remember about each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from pim.errors import NotFoundError
from pim.model import Feed, Reach
from pim.store.database import IN, Database, listed
from pim.store.undo import Undo

_SHOWN = """id, url, coalesce(name, title), folder, site, paused, categories_as_tags, full_text,
    login IS NOT NULL, error, succeeded, due"""


@dataclass(frozen=True, slots=True)
class FeedRow:
    """A feed as it is stored, subscribed or not. The schema says what each field holds."""

    id: int
    url: str
    title: str
    name: str | None
    folder: str | None
    login: str | None = field(repr=False)
    former: str
    subscribed: int
    paused: int
    categories_as_tags: int
    etag: str | None
    modified: str | None
    digest: str | None
    validated: int
    ttl: int
    home: Reach
    failures: int
    succeeded: int | None
    due: int

    @property
    def is_placeholder(self) -> bool:
        """Whether an import of items kept it, and the user has not taken it up since."""
        return bool(self.paused) and not (self.succeeded or self.failures or self.name or self.folder)


_ROW = ", ".join(each.name for each in fields(FeedRow))


class Feeds:
    def __init__(self, db: Database, undo: Undo) -> None:
        self._db = db
        self._undo = undo

    def all(self) -> list[Feed]:
        """The subscriptions, by folder and title."""
        feeds = map(_feed, self._db.rows(f"SELECT {_SHOWN} FROM feeds WHERE subscribed"))
        return sorted(
            feeds, key=lambda feed: ((feed.folder or "").casefold().split("/"), feed.title.casefold())
        )

    def get(self, id: int) -> Feed:
        for row in self._db.rows(f"SELECT {_SHOWN} FROM feeds WHERE subscribed AND id = ?", id):
            return _feed(row)
        raise NotFoundError(f"There is no feed {id}.")

    def rows(self) -> list[FeedRow]:
        return [FeedRow(*row) for row in self._db.rows(f"SELECT {_ROW} FROM feeds ORDER BY id")]

    def row(self, id: int) -> FeedRow:
        return FeedRow(*self._db.rows(f"SELECT {_ROW} FROM feeds WHERE id = ?", id)[0])

    def row_of_item(self, item: int) -> FeedRow | None:
        id = self._db.value("SELECT feed_id FROM items WHERE id = ?", item)
        return self.row(id) if id else None

    def next_due(self) -> int | None:
        due: int | None = self._db.value("SELECT min(due) FROM feeds WHERE subscribed AND NOT paused")
        return due

    def add(self, url: str) -> int:
        with self._db.write():
            return int(self._db.value("INSERT INTO feeds (url) VALUES (?) RETURNING id", url))

    def change(self, ids: Sequence[int], **columns: str | int | None) -> None:
        """Set columns, by their names in the schema."""
        with self._db.write():
            for column in columns:
                self._undo.keep_values("feeds", column, ids)
            settings = ", ".join(f"{column} = ?" for column in columns)
            self._db.rows(f"UPDATE feeds SET {settings} WHERE id {IN}", *columns.values(), listed(ids))

    def waits(self) -> dict[str, int]:
        """Until when each host wants to be left alone."""
        return dict(self._db.rows("SELECT host, until FROM waits"))

    def keep_waits(self, waits: dict[str, int], now: int) -> None:
        with self._db.write():
            self._db.many("INSERT OR REPLACE INTO waits VALUES (?, ?)", waits.items())
            self._db.rows("DELETE FROM waits WHERE until < ?", now)


def _feed(row: Any) -> Feed:
    id, url, title, folder, site, paused, as_tags, full_text, has_password, error, succeeded, due = row
    title = title or url.partition("://")[2].partition("/")[0] or url
    flags = (bool(paused), bool(as_tags), bool(full_text), bool(has_password))
    return Feed(id, url, title, folder, site, *flags, error, succeeded, due)
