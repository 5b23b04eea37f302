"""The database's parts, put together."""

from pathlib import Path

from pim.store.changes import Changes
from pim.store.database import Database
from pim.store.items import Items
from pim.store.notes import Notes
from pim.store.pairs import Pairs
from pim.store.reader import Reader
from pim.store.searches import Searches
from pim.store.tags import Tags
from pim.store.undo import Undo


class Store:
    def __init__(self, folder: Path) -> None:
        self.db = db = Database(folder)
        self.changes = changes = Changes(db)
        self.undo = undo = Undo(db, changes)
        self.items = Items(db, changes, undo)
        self.reader = Reader(db, changes)
        self.tags = Tags(db, undo)
        self.pairs = Pairs(db, changes, undo)
        self.notes = Notes(db)
        self.searches = Searches(db, undo)
