"""A list of items as Qt sees it: an array of ids, whose rows are loaded only when they are shown."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from pim.api.workspace import Workspace
from pim.model import Ids, Item, Suggestion, Tag

Index = QModelIndex | QPersistentModelIndex
PAGE = 16
KEPT = 400


class ItemModel(QAbstractListModel):
    loaded = Signal(list)
    """The ids of rows that were just read for showing."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._items: dict[int, Item] = {}
        self._tags: list[Tag] | None = None
        self.ids: Ids = np.zeros(0, np.int64)
        self.captions: Mapping[int, str] = {}
        """Shown in place of an item's age."""
        self.suggestions: Mapping[int, Sequence[Suggestion]] = {}

    @property
    def tags(self) -> list[Tag]:
        if self._tags is None:
            self._tags = self._workspace.tags()
        return self._tags

    def set_ids(self, ids: Ids) -> None:
        if len(self.ids) and np.array_equal(ids[: len(self.ids)], self.ids):
            if len(ids) > len(self.ids):
                self.beginInsertRows(QModelIndex(), len(self.ids), len(ids) - 1)
                self.ids = ids
                self.endInsertRows()
        else:
            self.beginResetModel()
            self.ids = ids
            self.endResetModel()

    def forget(self) -> None:
        """Read the rows again when they are next shown."""
        self._items, self._tags = {}, None

    def item(self, row: int) -> Item:
        id = int(self.ids[row])
        if id not in self._items:
            if len(self._items) > KEPT:
                self._items = {}
            page = self.ids[row - row % PAGE :][:PAGE].tolist()
            # Set first, so that a failing read is not tried again for every row that is painted.
            self._items |= {each: Item("Not available", id=each, read=True) for each in page}
            self._items |= {item.id: item for item in self._workspace.items(page)}
            self.loaded.emit(page)
        return self._items[id]

    def row_of(self, id: int) -> int | None:
        rows = np.flatnonzero(self.ids == id)
        return int(rows[0]) if len(rows) else None

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.isValid() and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.item(index.row()).heading
        return None
