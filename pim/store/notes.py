"""What notes have beyond other items: versions, attachments and links."""

from collections.abc import Iterable, Sequence

from pim.model import Attachment, Version
from pim.store.database import IN, LIVE, Database, listed
from pim.store.stories import title_key


class Notes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def versions(self, item: int) -> list[Version]:
        """Newest first."""
        sql = "SELECT at, title, text FROM versions WHERE item_id = ? ORDER BY at DESC, rowid DESC"
        return [Version(*row) for row in self._db.rows(sql, item)]

    def last_version_at(self, item: int) -> int:
        return int(self._db.value("SELECT max(at) FROM versions WHERE item_id = ?", item) or 0)

    def add_versions(self, item: int, versions: Iterable[Version]) -> None:
        self._db.many(
            "INSERT INTO versions VALUES (?, ?, ?, ?)", [(item, v.at, v.title, v.text) for v in versions]
        )

    def attachment_names(self, item: int) -> list[str]:
        return [row[0] for row in self._db.rows("SELECT name FROM attachments WHERE item_id = ?", item)]

    def attachment(self, item: int, name: str) -> bytes | None:
        sql = "SELECT data FROM attachments WHERE item_id = ? AND name = ?"
        data: bytes | None = self._db.value(sql, item, name)
        return data

    def attach(self, item: int, attachments: Iterable[Attachment]) -> None:
        """A name that the note already has keeps its file."""
        self._db.many(
            "INSERT OR IGNORE INTO attachments VALUES (?, ?, ?)",
            [(item, a.name, a.data) for a in attachments],
        )

    def set_links(self, item: int, titles: Sequence[str]) -> None:
        """Record the titles that a note links to. A link that stays keeps its target."""
        with self._db.write():
            self._db.rows(f"DELETE FROM links WHERE item_id = ? AND title NOT {IN}", item, listed(titles))
            self._db.many(
                "INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)",
                [(item, title, title_key(title), self.titled(title)) for title in titles],
            )

    def pin(self, item: int, title: str, target: int) -> None:
        """Say which of the items with that title a link means."""
        self._db.many(
            "INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?)", [(item, title, title_key(title), target)]
        )

    def titled(self, title: str) -> int | None:
        """The item that a new link means: an exact title before a like one, a note before an article."""
        found: int | None = self._db.value(
            f"SELECT id FROM items JOIN contents ON item_id = id WHERE title_key = ? AND {LIVE} "
            "ORDER BY title = ? COLLATE NOCASE DESC, kind = 'note' DESC, id LIMIT 1",
            title_key(title),
            title,
        )
        return found

    def target(self, item: int, title: str) -> int | None:
        pinned: int | None = self._db.value(
            f"SELECT id FROM links JOIN items ON id = target_id WHERE item_id = ? AND title = ? AND {LIVE}",
            item,
            title,
        )
        return pinned or self.titled(title)

    def backlinks(self, target: int) -> list[tuple[int, str]]:
        """Each note that links to an item, with the title as it wrote it."""
        candidates = self._db.rows(
            f"SELECT item_id, title FROM links JOIN items ON id = item_id WHERE {LIVE} AND "
            "(target_id = ? OR links.title_key = (SELECT title_key FROM items WHERE id = ?)) "
            "ORDER BY date DESC",
            target,
            target,
        )
        return [(item, title) for item, title in candidates if self.target(item, title) == target]
