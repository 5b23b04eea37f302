"""Saved searches and the rules among them."""

from dataclasses import astuple

from pim.model import SavedSearch
from pim.store.database import Database
from pim.store.undo import Undo


class Searches:
    def __init__(self, db: Database, undo: Undo) -> None:
        self._db = db
        self._undo = undo

    def all(self) -> list[SavedSearch]:
        rows = self._db.rows("SELECT name, query, tag, star, read FROM searches ORDER BY name")
        return [
            SavedSearch(name, query, tag, bool(star), bool(read)) for name, query, tag, star, read in rows
        ]

    def save(self, search: SavedSearch) -> None:
        with self._db.write():
            self._undo.keep_rows("searches", name=[search.name])
            self._db.rows("INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?, ?)", *astuple(search))

    def delete(self, name: str) -> bool:
        with self._db.write():
            self._undo.keep_rows("searches", name=[name])
            return bool(self._db.rows("DELETE FROM searches WHERE name = ? RETURNING 1", name))
