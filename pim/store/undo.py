"""Undo: each of the user's actions stores what it overwrote, so that any process can put it back."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pim.store.changes import Changes
from pim.store.database import IN, Database, Some, listed

ACTIONS_KEPT = 250
HIDING = ("trashed", "dropped")
"""Marks that take an item out of the index and the vectors."""


class Undo:
    """The store calls the `keep_` methods before it writes. Outside an action they do nothing."""

    def __init__(self, db: Database, changes: Changes) -> None:
        self._db = db
        self._changes = changes
        self._local = threading.local()

    @contextmanager
    def action(self, label: str) -> Iterator[None]:
        """One transaction and one step of undo. An inner action joins the outer."""
        if self._steps is not None:
            yield
            return
        self._steps = steps = list[Any]()
        try:
            with self._db.write(durable=True):
                yield
                if steps:
                    number = self._db.value(
                        "INSERT INTO undo (label, steps) VALUES (?, ?) RETURNING id", label, json.dumps(steps)
                    )
                    self._db.rows("DELETE FROM undo WHERE id <= ?", number - ACTIONS_KEPT)
        finally:
            self._steps = None

    def keep_values(self, table: str, column: str, ids: Some) -> None:
        """Before one column of some rows is updated."""
        if self._steps is not None:
            sql = f"SELECT {column}, json_group_array(rowid) FROM {table} WHERE rowid {IN} GROUP BY 1"
            self._steps += [["values", table, column, *group] for group in self._db.rows(sql, listed(ids))]

    def keep_rows(self, table: str, **scope: Some | Sequence[str]) -> None:
        """Before rows are added, replaced or deleted among those whose columns have these values."""
        if self._steps is not None:
            lists = {column: listed(values) for column, values in scope.items()}
            rows = self._db.rows(f"SELECT * FROM {table} WHERE {_within(lists)}", *lists.values())
            self._steps.append(["rows", table, lists, rows])

    def keep_text(self, item: int, before: str, after: str) -> None:
        """Before a note is rewritten. Undo leaves the note alone if the user has edited it since."""
        if self._steps is not None:
            self._steps.append(["text", item, before, after])

    def latest(self) -> tuple[int, str] | None:
        """The number and label of the action that would be undone."""
        return next(iter(self._db.rows("SELECT id, label FROM undo ORDER BY id DESC LIMIT 1")), None)

    def expire(self, before: int) -> None:
        self._db.rows("DELETE FROM undo WHERE at < ?", before)

    def may_restore(self, column: str) -> bool:
        sql = "SELECT 1 FROM undo, json_each(steps) WHERE json_extract(value, '$[2]') = ?"
        return bool(self._db.value(sql, column))

    def revert(self) -> str | None:
        """Undo the latest action and return its label, or None if there is none."""
        with self._db.write(durable=True):
            rows = self._db.rows(
                "DELETE FROM undo WHERE id = (SELECT max(id) FROM undo) RETURNING label, steps"
            )
            if not rows:
                return None
            label, steps = rows[0]
            restore: dict[str, Any] = {"values": self._values, "rows": self._rows, "text": self._text}
            for kind, *step in reversed(json.loads(steps)):
                restore[kind](*step)
        return str(label)

    @property
    def _steps(self) -> list[Any] | None:
        return getattr(self._local, "steps", None)

    @_steps.setter
    def _steps(self, steps: list[Any] | None) -> None:
        self._local.steps = steps

    def _values(self, table: str, column: str, value: Any, ids: str) -> None:
        self._db.rows(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE rowid {IN}", value, ids)
        if table == "items":
            self._changes.record(json.loads(ids), content=column in HIDING)

    def _rows(self, table: str, lists: dict[str, str], rows: list[list[Any]]) -> None:
        gone = self._db.rows(f"DELETE FROM {table} WHERE {_within(lists)} RETURNING *", *lists.values())
        if self._db.value("SELECT name FROM pragma_table_info(?)", table) == "item_id":
            touched = {row[0] for row in (*gone, *rows)}
            existing = self._db.columns(["id"], f"items WHERE id {IN}", listed(touched))[0]
            alive = set(existing.tolist())
            rows = [row for row in rows if row[0] in alive]
            self._changes.record(existing)
        if rows:
            self._db.many(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _text(self, item: int, before: str, after: str) -> None:
        self._db.rows("UPDATE contents SET text = ? WHERE item_id = ? AND text = ?", before, item, after)
        self._changes.record([item], content=True)


def _within(lists: dict[str, str]) -> str:
    return " AND ".join(f"{column} {IN}" for column in lists)
