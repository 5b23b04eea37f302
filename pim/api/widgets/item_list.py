"""The list of items, of any length."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from pim.api.widgets.item_model import ItemModel
from pim.api.widgets.item_row import ItemRow
from pim.api.workspace import Workspace
from pim.model import Ids
from pim.store.database import Some

_SELECT = QItemSelectionModel.SelectionFlag


class ItemList(QTableView):
    """A table, because a list view measures every row. `compact` rows are one line; `ticks` are toggled."""

    moved = Signal(int)
    """The id of a row that became the only one selected."""
    picked = Signal(int)
    """The id of a row that was clicked or activated; with `ticks`, double-clicked."""

    def __init__(self, workspace: Workspace, name: str, compact: bool = False, ticks: bool = False) -> None:
        super().__init__()
        self.rows = ItemModel(workspace, self)
        self.painter = ItemRow(self.rows, self, compact, ticks)
        self.setAccessibleName(name)
        self.setModel(self.rows)
        self.setItemDelegate(self.painter)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(
            self.SelectionMode.MultiSelection if ticks else self.SelectionMode.ExtendedSelection
        )
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.painter.height(self.font()))
        self.selectionModel().selectionChanged.connect(self._announce)
        for signal in [self.doubleClicked] if ticks else [self.clicked, self.activated]:
            signal.connect(lambda index: self.picked.emit(int(self.rows.ids[index.row()])))

    def show_items(self, ids: Some, captions: Mapping[int, str] | None = None) -> None:
        """`captions` stand at the end of their rows, such as a score."""
        self.rows.captions = captions or {}
        self.rows.set_ids(np.asarray(ids, np.int64))
        self.reread()

    def reread(self) -> None:
        self.rows.forget()
        self.viewport().update()

    def current(self) -> int | None:
        index = self.currentIndex()
        return (
            int(self.rows.ids[index.row()])
            if index.isValid() and self.selectionModel().hasSelection()
            else None
        )

    def selected(self) -> Ids:
        selection = self.selectionModel().selection()
        ranges = (selection.at(number) for number in range(selection.count()))
        return np.concatenate([self.rows.ids[:0], *(self.rows.ids[r.top() : r.bottom() + 1] for r in ranges)])

    def go_to_row(self, row: int) -> None:
        if 0 <= row < len(self.rows.ids):
            self.selectionModel().setCurrentIndex(self.rows.index(row), _SELECT.ClearAndSelect)

    def select(self, ids: Some) -> None:
        selection = QItemSelection()
        edges = np.flatnonzero(np.diff(np.isin(self.rows.ids, ids), prepend=False, append=False)).tolist()
        for first, end in zip(edges[::2], edges[1::2], strict=True):
            selection.select(self.rows.index(first), self.rows.index(end - 1))
        self.selectionModel().select(selection, _SELECT.ClearAndSelect)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, and Qt's own search would load every row."""

    def _announce(self) -> None:
        if len(selected := self.selected()) == 1:
            self.moved.emit(int(selected[0]))
