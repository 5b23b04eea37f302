"""The change log, which derived data follows with cursors of its own."""

import numpy as np

from pim.contracts import Change
from pim.model import Ids
from pim.store.database import Database, Some

STATE_CHANGES_KEPT = 2000


class Changes:
    """A `content` change alters an item's text or existence; any other, only its marks or tags."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def record(self, items: Some, content: bool = False) -> None:
        if len(items):
            packed = np.asarray(items, dtype="<u4").tobytes()
            self._db.rows("INSERT INTO changes (content, items) VALUES (?, ?)", content, packed)

    def head(self, content_only: bool = False) -> str:
        """The cursor of the latest change."""
        only = "content = 1" if content_only else "1"
        return str(
            self._db.value(f"SELECT id || ':' || token FROM changes WHERE {only} ORDER BY id DESC LIMIT 1")
        )

    def since(self, cursor: str | None, content_only: bool) -> Change:
        with self._db.snapshot():
            head = self.head(content_only)
            if head == cursor:
                return Change(head, np.empty(0, np.int64), restart=False)
            number, _, token = (cursor or "").partition(":")
            if not self._db.value("SELECT 1 FROM changes WHERE id = ? AND token = ?", number, token):
                return Change(head, self._every_item(), restart=True)
            rows = self._db.rows(
                "SELECT items FROM changes WHERE id > ? AND +content >= ?", int(number), content_only
            )
        ids = np.frombuffer(b"".join(packed for (packed,) in rows), dtype="<u4")
        return Change(head, np.flatnonzero(np.bincount(ids)), restart=False)

    def prune(self) -> None:
        """Forget old changes of state. Only running processes follow those, and they can start again."""
        self._db.rows(
            "DELETE FROM changes WHERE content = 0 AND id < (SELECT max(id) FROM changes) - ?",
            STATE_CHANGES_KEPT,
        )

    def _every_item(self) -> Ids:
        return np.sort(self._db.columns(["id"], "items")[0])
