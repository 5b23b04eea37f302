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
        """(id, kind, title, text) as they are, then as they were. `after` holds the last id to pass over."""
        rows = self._db.rows(
            """WITH found AS (
                SELECT DISTINCT items.id, kind FROM json_each(?) CROSS JOIN items
                ON title_key IS json_extract(value, '$[0]') AND items.id > json_extract(value, '$[1]'))
            SELECT id, kind, title, text, 0 FROM found JOIN contents ON item_id = id UNION ALL
            SELECT id, kind, title, text, 1 FROM found JOIN versions ON item_id = id ORDER BY 5, 1""",
            json.dumps([(title_key(title), last) for title, last in after.items()]),
        )
        return [row[:4] for row in rows]

    def set_feeds(self, feeds: Mapping[int, int]) -> None:
        """Give items, by id, the feed that they lacked."""
        self._db.many("UPDATE items SET feed_id = ? WHERE id = ?", [(feed, id) for id, feed in feeds.items()])
        self._changes.record(list(feeds), content=True)

    def add_verdicts(self, verdicts: Sequence[tuple[int, int, Verdict]]) -> None:
        """Log (item, tag, verdict), each at its own time."""
        self._db.many(
            "INSERT INTO verdicts (item_id, tag_id, accepted, at, confidence) VALUES (?, ?, ?, ?, ?)",
            [(item, tag, each.accepted, each.at, each.confidence) for item, tag, each in verdicts],
        )
