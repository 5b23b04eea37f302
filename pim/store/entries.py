"""Items as their feeds see them: what they are recognised by, and what is still to be done for them."""

import json
from collections.abc import Sequence
from dataclasses import replace

from pim.model import Ids, Item, Reach, Trace
from pim.store.database import IN, Database, Some, listed
from pim.store.items import Items
from pim.store.stories import link_key

_WITH_CONTENTS = "items JOIN contents ON contents.item_id = id"


class Entries:
    def __init__(self, db: Database, items: Items) -> None:
        self._db = db
        self._items = items

    def known(self, feed: int) -> tuple[list[int | None], list[Trace]]:
        """The id and trace of every item that a feed has had. A deleted item comes first, and has no id."""
        rows = self._db.rows(
            "SELECT NULL, guid, url, title, published, words, NULL FROM tombstones WHERE feed_id = ? "
            "UNION ALL SELECT id, guid, url, iif(title = '', substr(text, 1, 200), title), published, words, "
            f"version FROM {_WITH_CONTENTS} LEFT JOIN entries ON entries.item_id = id WHERE feed_id = ?",
            feed,
            feed,
        )
        return [row[0] for row in rows], [Trace._make(row[1:]) for row in rows]

    def add(self, feed: int, items: Sequence[Item], traces: Sequence[Trace], reach: Reach) -> Ids:
        ids = self._items.add(items, {"": feed})
        self._db.many(
            "INSERT INTO entries VALUES (?, ?, ?, ?, 1)",
            [
                (id, trace.words, trace.version, int(reach))
                for id, trace in zip(ids.tolist(), traces, strict=True)
            ],
        )
        return ids

    def edit(self, items: Sequence[Item], traces: Sequence[Trace], reach: Reach) -> None:
        """An item that is read keeps its place in lists, since it may be open."""
        ids = listed(item.id for item in items)
        places = self._db.rows(f"SELECT date, id FROM items WHERE read AND id {IN}", ids)
        self._items.edit(items)
        self._db.many("UPDATE items SET date = ? WHERE id = ?", places)
        self._db.many(
            "INSERT INTO entries VALUES (?, ?, ?, ?, 0) "
            "ON CONFLICT DO UPDATE SET words = excluded.words, version = excluded.version, "
            "reach = excluded.reach",
            [
                (item.id, trace.words, trace.version, int(reach))
                for item, trace in zip(items, traces, strict=True)
            ],
        )

    def rewrite(self, item: Item) -> None:
        """Store a new text for an item as it was loaded, where the date may stand for when it was seen."""
        published = self._db.value("SELECT published FROM contents WHERE item_id = ?", item.id)
        self._items.edit([replace(item, date=published)])

    def bookmark_at(self, url: str) -> int | None:
        sql = f"SELECT id FROM {_WITH_CONTENTS} WHERE link_key = ? AND url = ? AND kind = 'bookmark'"
        id: int | None = self._db.value(sql, link_key(url), url)
        return id

    def latest_dates(self, feed: int) -> list[int]:
        sql = "SELECT date FROM items WHERE feed_id = ? ORDER BY id DESC LIMIT 20"
        return [date for (date,) in self._db.rows(sql, feed)]

    def dropped(self, feed: int) -> Ids:
        return self._db.columns(["id"], "items WHERE feed_id = ? AND dropped", feed)[0]

    def categories(self, feed: int) -> dict[int, list[str]]:
        rows = self._db.rows(
            f"SELECT id, categories FROM {_WITH_CONTENTS} WHERE feed_id = ? AND categories != ''", feed
        )
        return {id: json.loads(names) for id, names in rows}

    def tagged_by_category(self, feed: int) -> dict[int, list[int]]:
        """For each tag, the feed's items that have it only because of a category."""
        rows = self._db.rows(
            "SELECT tag_id, json_group_array(id) FROM items JOIN pairs ON item_id = id "
            "WHERE feed_id = ? AND origin = 'category' AND NOT reviewed GROUP BY 1",
            feed,
        )
        return {tag: json.loads(items) for tag, items in rows}

    def pending(self, full_text: bool) -> Ids:
        """New items of the feeds that want the full text, or of the others."""
        source = "entries CROSS JOIN items ON items.id = item_id JOIN feeds ON feeds.id = feed_id"
        return self._db.columns(
            ["item_id"], f"{source} WHERE pending AND subscribed AND full_text = ?", full_text
        )[0]

    def settle(self, ids: Some) -> None:
        if len(ids):
            with self._db.write():
                self._db.rows(f"UPDATE entries SET pending = 0 WHERE item_id {IN}", listed(ids))

    def entry_reach(self, item: int) -> Reach | None:
        """Where an item came from, if that was a feed."""
        reach = self._db.value("SELECT reach FROM entries WHERE item_id = ?", item)
        return None if reach is None else Reach(reach)

    def page_reach(self, item: int) -> Reach | None:
        """Where an item's text came from, if that was its web page."""
        reach = self._db.value("SELECT reach FROM pages WHERE item_id = ?", item)
        return None if reach is None else Reach(reach)

    def keep_page(self, item: int, reach: Reach) -> None:
        self._db.rows("INSERT OR REPLACE INTO pages VALUES (?, ?)", item, int(reach))
