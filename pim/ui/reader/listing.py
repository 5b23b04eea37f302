"""The second pane: the search box and the list of items, which holds still while it is read."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from pim.api.widgets import ItemList, Notice, button, column, frame, label, row, tool
from pim.index.errors import IndexNotReadyError
from pim.library import browse
from pim.library.browse import Scope
from pim.library.words import counted
from pim.model import Ids
from pim.ui.broken import trouble
from pim.ui.commands import Commands
from pim.ui.desk import Desk
from pim.ui.plugin_host import PluginHost
from pim.ui.reader import empty
from pim.ui.reader.refinements import Refinements
from pim.ui.reader.search_box import SearchBox
from pim.ui.sidebar.entries import EVERYTHING
from pim.ui.suggestions import Suggestions

if TYPE_CHECKING:
    from pim.index.snippets import Highlighter


class Listing(QWidget):
    def __init__(self, desk: Desk, host: PluginHost, suggestions: Suggestions, commands: Commands) -> None:
        super().__init__()
        self._desk, self._commands = desk, commands
        self.scope = EVERYTHING
        self._visit: Ids = np.zeros(0, np.int64)
        """The rows as they were when the list was opened."""
        self._indexing = False
        self.search, self.refinements = SearchBox(), Refinements(desk, host, commands)
        self.list, self.notice, self._stack = ItemList(desk.workspace, "Items"), Notice(), QStackedWidget()
        self.title, self.count = label(role="heading"), label(role="muted")
        self.problem = label(role="error", wrap=True)
        self.problem.setContentsMargins(4, 0, 0, 4)
        self.arrivals = button("", self.reload, "link")
        self._stack.addWidget(self.list)
        self._stack.addWidget(self.notice)
        all_read = tool("ph.checks", "Mark all read", lambda: commands.trigger("all_read"))
        heading = row(self.title, self.count, None, self.arrivals, all_read, margins=(4, 0, 0, 0))
        top = column(self.search, heading, self.problem, self.refinements, margins=(12, 8, 8, 4), spacing=4)
        self.setLayout(column(frame(top, "bar"), (self._stack, 1), spacing=2))
        self.setMinimumSize(280, 160)
        self.list.rows.suggestions = suggestions.known
        self.list.rows.loaded.connect(suggestions.want)
        suggestions.updated.connect(self.list.viewport().update)
        self.search.textChanged.connect(lambda: self.reload(keep_place=False))
        self.search.finished.connect(self._enter_results)
        self.refinements.narrowed.connect(lambda: self.reload(keep_place=False))
        desk.changed.connect(self._follow)
        desk.indexed.connect(self._follow)

    @property
    def ids(self) -> Ids:
        return self.list.rows.ids

    @property
    def query(self) -> str:
        return self.search.text().strip()

    def show_scope(self, scope: Scope) -> None:
        self.scope = scope
        if self.search.text():
            self.search.clear()  # Which reloads.
        else:
            self.reload(keep_place=False)

    def reload(self, keep_place: bool = True) -> None:
        self._visit = self._rows()
        self.list.painter.highlighter = self._highlighter()
        self._show(self._visit, 0, keep_place)
        self.title.setText("Results" if self.query else self.scope.title)
        self.refinements.show_for(self.scope, self.query, len(self.ids))

    def _rows(self) -> Ids:
        scope = self.scope if self.refinements.is_narrowed() or not self.query else EVERYTHING
        try:
            self._indexing = False
            return browse.rows(self._desk.library, scope, self.search.text(), self.search.is_typing())
        except IndexNotReadyError:
            self._indexing = True
            self._desk.index_wanted.emit()
            return self._visit[:0]

    def _highlighter(self) -> "Highlighter | None":
        if not (query := self.query or self.scope.query):
            return None
        from pim.index.snippets import Highlighter

        return Highlighter(query, typing=self.search.is_typing())

    def _follow(self) -> None:
        """While an item is open, rows neither come nor go, except to the trash. New ones are offered."""
        fresh = self._rows()
        if self.list.current() is None:
            self._visit = fresh
            self._show(fresh, 0, keep_place=True)
            return
        catalog = self._desk.library.catalog()
        present = catalog.trash() if self.scope.trash and not self.query else catalog.everything()
        arrived = len(fresh) - int(catalog.of(self._visit)[fresh].sum())
        self._show(self._visit[present[self._visit]], arrived, keep_place=True)

    def _show(self, ids: Ids, arrived: int, keep_place: bool) -> None:
        view, bar = self.list, self.list.verticalScrollBar()
        if not keep_place:
            view.selectionModel().clear()
            view.show_items(ids)
            view.scrollToTop()
        elif np.array_equal(ids, self.ids):
            view.reread()
        else:
            current, selected, place = view.current(), view.selected(), bar.value()
            view.selectionModel().blockSignals(True)
            view.show_items(ids)
            view.updateGeometries()
            bar.setValue(place)
            if current is not None and (now := view.rows.row_of(current)) is not None:
                view.go_to_row(now)
                view.select(selected)
            view.selectionModel().blockSignals(False)
        self.count.setText(f"{len(ids):,}" if len(ids) else "")
        self.arrivals.setText(f"Show {counted(arrived, 'new item')}")
        self.arrivals.setVisible(arrived > 0)
        self._show_problem()
        self._stack.setCurrentWidget(self.list if len(ids) else self.notice)
        if not len(ids):
            empty.explain(self.notice, self.scope, self.query, self._indexing, self._commands, self._desk)

    def _show_problem(self) -> None:
        feeds = self._desk.library.store.feeds.all() if self.scope.feed and not self.query else []
        self.problem.setText("".join(trouble(f) for f in feeds if f.id == self.scope.feed and f.error))
        self.problem.setVisible(bool(self.problem.text()))

    def _enter_results(self) -> None:
        self.list.setFocus()
        if self.query and self.list.current() is None:
            self.list.go_to_row(0)
