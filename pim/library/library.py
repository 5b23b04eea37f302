"""An open library: its store and its derived data. Services are functions that take one."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pim import settings
from pim.contracts import Lessons, Progress, TagModel
from pim.errors import LibraryError
from pim.library.catalog import Catalog
from pim.store.columns import Columns, caught_up
from pim.store.database import FILE
from pim.store.store import Store

if TYPE_CHECKING:
    from pim.index.search_index import SearchIndex
    from pim.space.keeper import SpaceKeeper
    from pim.space.space import Space

Tagger = Callable[["Space", Lessons, str, Progress], TagModel]
"""Learns a model from the space and the lessons, by the rule that the settings name."""


class Library:
    """Threads may share it. The index and the space are imported only when they are first used."""

    def __init__(self, folder: Path, tagger: Callable[[], Tagger | None] = lambda: None) -> None:
        self.folder = folder
        self.cache = folder / "cache"
        self.tagger = tagger
        self.settings = settings.load(folder)
        try:
            if not (folder / FILE).exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not any(folder.iterdir()):
                    folder.chmod(0o700)
                (folder / FILE).touch(mode=0o600)
            self.store = Store(folder)
        except OSError as error:
            raise LibraryError(f"Can't open a library in {folder}: {error.strerror}.") from error
        self.space: Space | None = None
        """The latest snapshot of the vectors."""
        self.trained: tuple[Space, str, TagModel] | None = None
        """The latest model, with the space and a digest of the lessons that it came from."""
        self.applied: tuple[TagModel, dict[int, float]] | None = None
        """The model and the thresholds by which automatic tags were last applied."""
        self.training = threading.Lock()
        self._lock = threading.RLock()
        self._columns = Columns()
        self._index: SearchIndex | None = None
        self._spaces: tuple[str, SpaceKeeper] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.db.close()

    def catalog(self) -> Catalog:
        """The current state of every item, for lists, counts and filters."""
        with self._lock:
            self._columns = caught_up(self._columns, self.store.db, self.store.changes)
            return Catalog(self._columns, self.store)

    @property
    def index(self) -> "SearchIndex":
        from pim.index.search_index import SearchIndex

        with self._lock:
            if self._index is None:
                self._index = SearchIndex(self.cache / "index", self.store.reader)
            return self._index

    @property
    def spaces(self) -> "SpaceKeeper":
        from pim.space.keeper import SpaceKeeper

        with self._lock:
            encoder = self.settings.encoder
            if self._spaces is None or self._spaces[0] != encoder:
                keeper = SpaceKeeper(self.cache / "space", self.index, self.store.reader, encoder)
                self._spaces = (encoder, keeper)
            return self._spaces[1]

    def change_settings(self, **changes: Any) -> None:
        settings.save(self.folder, changes)
        self.reload_settings()
        self.store.db.ring()

    def reload_settings(self) -> None:
        self.settings = settings.load(self.folder)
