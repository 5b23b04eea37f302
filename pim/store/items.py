"""Writing items: adding, editing, marking and deleting them."""

import json
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Literal

import numpy as np

from pim.model import Ids, Item
from pim.store.changes import Changes
from pim.store.database import IN, Database, Some, listed
from pim.store.stories import TITLE_SECONDS, TITLE_WORDS, Copy, link_key, stories, title_key
from pim.store.undo import HIDING, Undo

Mark = Literal["read", "starred", "reviewed", "trashed", "dropped"]

UNTOUCHED = """
    kind = 'article' AND NOT (starred OR reviewed OR trashed)
    AND NOT EXISTS (
        SELECT 1 FROM pairs WHERE item_id = items.id AND origin NOT IN ('category', 'rule', 'tagger'))
    AND NOT EXISTS (SELECT 1 FROM links WHERE target_id = items.id)
    AND NOT EXISTS (SELECT 1 FROM links WHERE target_id IS NULL AND links.title_key = items.title_key)
"""
"""An article that the user has not starred, judged, tagged, or linked to from a note."""


class Items:
    def __init__(self, db: Database, changes: Changes, undo: Undo) -> None:
        self._db = db
        self._changes = changes
        self._undo = undo

    def add(self, items: Sequence[Item], feed_ids: Mapping[str, int] | None = None) -> Ids:
        """Store new items with their marks, but not their tags. `feed_ids` is keyed by `Item.feed`."""
        now, prefix, feed_ids = int(time.time()), secrets.token_hex(10), feed_ids or {}
        with self._db.write():
            first = 1 + (self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'items'") or 0)
            numbered = list(enumerate(items, first))
            self._db.many(
                "INSERT INTO items (id, kind, feed_id, date, link_key, title_key, read, starred, reviewed, "
                "trashed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (
                        id, str(it.kind), feed_ids.get(it.feed or ""),
                        now if it.date is None else min(it.date, now), link_key(it.url), title_key(it.title),
                        int(it.read), int(it.starred), int(it.reviewed), int(it.trashed),
                    )
                    for id, it in numbered
                ],
            )  # fmt: skip
            self._db.many(
                "INSERT INTO contents (item_id, uid, seen, guid, url, published, author, categories, "
                "enclosures, title, text, html) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(id, it.uid or f"{prefix}{id:08x}", now, *_contents(it)) for id, it in numbered],
            )
            ids = np.arange(first, first + len(items))
            self._changes.record(ids, content=True)
            if feed_ids:
                self._join_stories(first)
        return ids

    def edit(self, items: Sequence[Item]) -> None:
        """Rewrite the content of stored items, by `Item.id`. Marks, tags, feed and uid stay."""
        with self._db.write():
            self._db.many(
                "UPDATE contents SET guid = ?, url = ?, published = ?, author = ?, categories = ?, "
                "enclosures = ?, title = ?, text = ?, html = ? WHERE item_id = ?",
                [(*_contents(item), item.id) for item in items],
            )
            self._db.many(
                "UPDATE items SET link_key = ?, title_key = ?, date = "
                "(SELECT min(seen, coalesce(published, seen)) FROM contents WHERE item_id = id) WHERE id = ?",
                [(link_key(item.url), title_key(item.title), item.id) for item in items],
            )
            self._changes.record([item.id for item in items], content=True)

    def mark(self, ids: Some, mark: Mark, value: bool) -> Ids:
        """Set a mark, and return the items that it changed."""
        with self._db.write():
            (changed,) = self._db.columns(["id"], f"items WHERE id {IN} AND {mark} != ?", listed(ids), value)
            if len(changed):
                self._undo.keep_values("items", mark, changed)
                self._db.rows(f"UPDATE items SET {mark} = ? WHERE id {IN}", value, listed(changed))
                self._changes.record(changed, content=mark in HIDING)
        return changed

    def delete(self, ids: Some, tombstones: bool = True) -> None:
        """Delete for good. Tombstones keep a feed from bringing its items back."""
        with self._db.write():
            if tombstones:
                self._db.rows(
                    "INSERT INTO tombstones (feed_id, guid, url, published, title, words) "
                    "SELECT feed_id, guid, url, published, title, words FROM items "
                    "JOIN contents ON contents.item_id = id LEFT JOIN entries ON entries.item_id = id "
                    f"WHERE id {IN} AND feed_id IS NOT NULL",
                    listed(ids),
                )
            self._db.rows(f"DELETE FROM items WHERE id {IN}", listed(ids))
            self._changes.record(ids, content=True)

    def marked(self, mark: Mark) -> Ids:
        return self._db.columns(["id"], f"items WHERE {mark}")[0]

    def untouched(
        self, *, feed: int | None = None, seen_before: int | None = None, among: Some | None = None
    ) -> Ids:
        """Articles of feeds that the user has done nothing with, reading aside."""
        given = {
            "feed_id = ?": feed,
            "seen < ?": seen_before,
            f"id {IN}": None if among is None else listed(among),
        }
        tests = {test: value for test, value in given.items() if value is not None}
        where = " AND ".join(["feed_id IS NOT NULL", *tests, UNTOUCHED])
        return self._db.columns(
            ["id"], f"items JOIN contents ON item_id = id WHERE {where}", *tests.values()
        )[0]

    def _join_stories(self, first: int) -> None:
        telling = f"length(title) - length(replace(title, ' ', '')) >= {TITLE_WORDS - 1}"
        for key, condition, within in (("link_key", "1", None), ("title_key", telling, TITLE_SECONDS)):
            rows = self._db.rows(
                f"SELECT {key}, id, feed_id, date, story FROM items JOIN contents ON item_id = id "
                f"WHERE feed_id IS NOT NULL AND {condition} AND {key} IN ("
                f"  SELECT {key} FROM items new WHERE id >= ?"
                f"  AND EXISTS (SELECT 1 FROM items WHERE {key} = new.{key} AND id < new.id))",
                first,
            )
            found = stories(map(Copy._make, rows), within)
            self._db.many("UPDATE items SET story = ? WHERE id = ?", [(s, id) for id, s in found.items()])
            self._changes.record(list(found))


def _contents(item: Item) -> tuple[str | int | None, ...]:
    categories = json.dumps(item.categories) if item.categories else ""
    enclosures = json.dumps([astuple(each) for each in item.enclosures]) if item.enclosures else ""
    return (
        item.guid, item.url, item.date, item.author, categories, enclosures, item.title, item.text, item.html,
    )  # fmt: skip
