"""What an import needs beyond the other writers: finding its rows' matches, and keeping their history."""

import json
from collections.abc import Iterable, Mapping, Sequence

from pim.model import Verdict
from pim.store.changes import Changes
from pim.store.database import IN, Database, listed
from pim.store.stories import link_key, title_key


class Merging:
    def __init__(self, db: Database, changes: Changes) -> None:
        self._db = db
        self._changes = changes

    def with_uids(self, uids: Iterable[str]) -> dict[str, int]:
        return dict(self._db.rows(f"SELECT uid, item_id FROM contents WHERE uid {IN}", listed(uids)))

    def with_links_like(self, urls: Iterable[str]) -> list[tuple[int, str, str]]:
        """(id, url, title), the items in view before the hidden ones, and then the oldest first."""
        return self._db.rows(
            f"SELECT id, url, title FROM items JOIN contents ON item_id = id WHERE link_key {IN} "
            "ORDER BY trashed OR dropped, id",
            json.dumps([link_key(url) for url in urls]),
        )

    def with_titles_like(self, after: Mapping[str, int]) -> list[tuple[int, str, str, str]]:
        """(id, kind, title, text), oldest first. `after` gives each title the last id to pass over."""
        return self._db.rows(
            "SELECT DISTINCT items.id, kind, title, text FROM json_each(?) CROSS JOIN items "
            "ON title_key IS json_extract(value, '$[0]') AND items.id > json_extract(value, '$[1]') "
            "JOIN contents ON item_id = items.id ORDER BY items.id",
            json.dumps([(title_key(title), last) for title, last in after.items()]),
        )

    def feed_addresses(self) -> list[str]:
        return [url for (url,) in self._db.rows("SELECT url FROM feeds ORDER BY subscribed, id DESC")]

    def keep_feed(self, url: str, title: str) -> int:
        """The id of a feed, which is added as paused unless it is subscribed."""
        self._db.rows(
            "INSERT INTO feeds (url, title, paused) SELECT ?1, ?2, 1 "
            "WHERE NOT EXISTS (SELECT 1 FROM feeds WHERE url = ?1 AND subscribed) "
            "ON CONFLICT DO UPDATE SET subscribed = 1, paused = 1",
            url,
            title,
        )
        return int(self._db.value("SELECT id FROM feeds WHERE url = ?", url))

    def set_feeds(self, feeds: Mapping[int, int]) -> None:
        """Give items, by id, the feed that they lacked."""
        self._db.many("UPDATE items SET feed_id = ?2 WHERE id = ?1", feeds.items())
        self._changes.record(list(feeds), content=True)

    def add_verdicts(self, verdicts: Sequence[tuple[int, int, Verdict]]) -> None:
        """Log (item, tag, verdict), each at its own time."""
        self._db.many(
            "INSERT INTO verdicts (item_id, tag_id, accepted, at, confidence) VALUES (?, ?, ?, ?, ?)",
            [(item, tag, each.accepted, each.at, each.confidence) for item, tag, each in verdicts],
        )
