"""How items stand to tags, and the log of the user's verdicts."""

import time
from collections.abc import Iterable, Sequence

import numpy as np

from pim.model import Ids, Origin, State
from pim.store.changes import Changes
from pim.store.database import IN, LIVE, Database, Some, listed
from pim.store.undo import Undo

Pair = tuple[int, int, State, Origin]
"""Item, tag, state and origin."""


class Pairs:
    def __init__(self, db: Database, changes: Changes, undo: Undo) -> None:
        self._db = db
        self._changes = changes
        self._undo = undo

    def decide(self, pairs: Sequence[Pair]) -> None:
        """Write the user's decisions over whatever was there."""
        self._write(pairs, "UPDATE SET state = excluded.state, origin = excluded.origin")

    def offer(self, pairs: Sequence[Pair]) -> None:
        """Write pairs from a feed, rule or model. They never override a decision."""
        self._write(
            pairs,
            "UPDATE SET state = excluded.state, origin = excluded.origin "
            "WHERE state = 'automatic' AND excluded.state != 'automatic'",
        )

    def forget(self, tag: int, items: Some | None = None, origin: Origin | None = None) -> int:
        """Make a tag unseen again, on some or all items, for one origin or any. Returns how many."""
        scope = f"tag_id = ? AND origin = coalesce(?, origin){'' if items is None else f' AND item_id {IN}'}"
        values = (tag, origin) if items is None else (tag, origin, listed(items))
        with self._db.write():
            (found,) = self._db.columns(["item_id"], f"pairs WHERE {scope}", *values)
            self._undo.keep_rows("pairs", item_id=found, tag_id=[tag])
            self._db.rows(f"DELETE FROM pairs WHERE {scope}", *values)
            self._changes.record(found)
        return len(found)

    def move(self, source: int, target: int | None) -> None:
        """Give a tag's pairs to another, or to none. In a clash, confirmed wins, and then rejected."""
        with self._db.write():
            (judged,) = self._db.columns(["DISTINCT item_id"], "verdicts WHERE tag_id = ?", source)
            self._undo.keep_rows("verdicts", item_id=judged, tag_id=[source, target or source])
            if target is not None:
                self._undo.keep_rows("pairs", item_id=self.items_of(source), tag_id=[target])
                self._db.rows(
                    "INSERT INTO pairs SELECT item_id, ?, state, origin FROM pairs "
                    "WHERE tag_id = ? ON CONFLICT DO UPDATE "
                    "SET state = excluded.state, origin = excluded.origin "
                    "WHERE state != 'confirmed' AND excluded.state != 'automatic'",
                    target,
                    source,
                )
                self._db.rows("UPDATE verdicts SET tag_id = ? WHERE tag_id = ?", target, source)
            self._db.rows("DELETE FROM verdicts WHERE tag_id = ?", source)
            self.forget(source)

    def in_state(self, state: State) -> Ids:
        """(n, 2) item and tag ids, in order, for items outside the trash."""
        columns = self._db.columns(
            ["item_id", "tag_id"],
            f"pairs CROSS JOIN items ON id = item_id WHERE state = ? AND {LIVE}",
            state,
        )
        return np.column_stack(columns)[np.lexsort(columns[::-1])]

    def decided(self, items: Some) -> list[Ids]:
        """The item ids and tag ids of the user's decisions on some items."""
        sql = f"pairs WHERE item_id {IN} AND state != 'automatic'"
        return self._db.columns(["item_id", "tag_id"], sql, listed(items))

    def items_of(self, tag: int, origin: Origin | None = None) -> Ids:
        """Items that are not unseen for a tag."""
        sql = "pairs WHERE tag_id = ? AND origin = coalesce(?, origin)"
        return self._db.columns(["item_id"], sql, tag, origin)[0]

    def notes_of(self, tag: int) -> Ids:
        sql = "pairs JOIN items ON id = item_id WHERE tag_id = ? AND kind = 'note'"
        return self._db.columns(["item_id"], sql, tag)[0]

    def was_refused(self, item: int, tag: int) -> bool:
        """Whether the user's last verdict on the pair was a no."""
        sql = "SELECT NOT accepted FROM verdicts WHERE item_id = ? AND tag_id = ? ORDER BY rowid DESC LIMIT 1"
        return bool(self._db.value(sql, item, tag))

    def log(self, verdicts: Sequence[tuple[int, int, bool, float | None]]) -> None:
        """Log (item, tag, accepted, the confidence given beforehand)."""
        if not verdicts:
            return
        now = int(time.time())
        with self._db.write():
            self._undo.keep_rows("verdicts", item_id=list({verdict[0] for verdict in verdicts}))
            self._db.many(
                "INSERT INTO verdicts (item_id, tag_id, accepted, confidence, at) VALUES (?, ?, ?, ?, ?)",
                [(*verdict, now) for verdict in verdicts],
            )

    def upheld(self, tag: int) -> set[int]:
        """Items whose tag the user confirmed in a review unprompted by any suggestion, and so means."""
        sql = """SELECT item_id FROM pairs JOIN verdicts USING (item_id, tag_id)
            WHERE tag_id = ? AND origin = 'review' AND accepted AND confidence IS NULL"""
        return {item for (item,) in self._db.rows(sql, tag)}

    def record(self) -> Iterable[tuple[int, float, bool]]:
        """(tag, confidence, accepted), oldest first: the first prediction on a pair, and the last answer."""
        return [
            (tag, confidence, state == State.CONFIRMED)
            for tag, confidence, state, _ in self._db.rows(
                "SELECT tag_id, confidence, state, min(at) FROM verdicts JOIN pairs USING (item_id, tag_id) "
                "WHERE confidence IS NOT NULL AND state != 'automatic' GROUP BY item_id, tag_id ORDER BY 4"
            )
        ]

    def _write(self, pairs: Sequence[Pair], on_conflict: str) -> None:
        if not pairs:
            return
        items, tags = list({pair[0] for pair in pairs}), list({pair[1] for pair in pairs})
        with self._db.write():
            self._undo.keep_rows("pairs", item_id=items, tag_id=tags)
            self._db.many(
                f"INSERT INTO pairs SELECT id, ?, ?, ? FROM items WHERE id = ? ON CONFLICT DO {on_conflict}",
                [(tag, str(state), str(origin), item) for item, tag, state, origin in pairs],
            )
            self._changes.record(items)
