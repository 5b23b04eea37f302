"""The database's parts, put together."""

from pathlib import Path

from pim.store.changes import Changes
from pim.store.database import Database
from pim.store.entries import Entries
from pim.store.feeds import Feeds
from pim.store.items import Items
from pim.store.merging import Merging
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
        self.feeds = Feeds(db, undo)
        self.entries = Entries(db, self.items)
        self.reader = Reader(db, changes)
        self.tags = Tags(db, undo)
        self.pairs = Pairs(db, changes, undo)
        self.notes = Notes(db)
        self.merging = Merging(db, changes)
        self.searches = Searches(db, undo)
