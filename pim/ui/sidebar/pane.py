"""The sidebar: its tree kept current, the activity strip, and the buttons at its foot."""

from itertools import permutations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from pim.api.widgets import column, row, tool
from pim.library import tagging
from pim.library.browse import Scope
from pim.model import is_under, tag_key
from pim.ui.commands import Commands
from pim.ui.desk import Desk, later
from pim.ui.sidebar.activity import Activity
from pim.ui.sidebar.entries import EVERYTHING, Entry, entries
from pim.ui.sidebar.tree import Tree


class Sidebar(QFrame):
    scope_changed = Signal(object)
    """What the highlighted row now stands for, after an edit or its removal."""

    def __init__(self, desk: Desk, commands: Commands, folded: set[str]) -> None:
        super().__init__()
        self._desk, self._searched = desk, False
        self._rename = ("", "")
        self.setObjectName("side")
        self.setMinimumWidth(180)
        self.tree, self.activity = Tree(folded), Activity(desk.jobs)
        self.add_menu = QMenu(self)
        add = tool("ph.plus", "Add a feed, note, bookmark or tag")
        add.setMenu(self.add_menu)
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        foot = row(
            add,
            tool("ph.arrow-clockwise", "Refresh feeds", lambda: commands.trigger("refresh")),
            None,
            tool("ph.gear-six", "Settings", lambda: commands.trigger("settings")),
            margins=8,
            spacing=4,
        )
        self.setLayout(column((self.tree, 1), self.activity, foot, margins=(0, 8, 0, 0), spacing=0))
        # After the pane that the user is looking at has been painted.
        soon = later(self, 15, self.update_entries)
        for signal in (desk.changed, desk.indexed, desk.plugin_failed):
            signal.connect(lambda: soon.isActive() or soon.start())
        desk.renamed.connect(self._remember)
        self.update_entries()

    def count_searches(self) -> None:
        self._searched = True
        self.update_entries()

    def update_entries(self) -> None:
        library, sources = self._desk.library, self._desk.session.plugins.contributions("source")
        before = [self.tree.entries[key] for key in self.tree.picked()]
        self.tree.show_entries(entries(library, sources, self._searched), library.store.tags.all())
        for entry in before:
            now = self.tree.entries.get(entry.key) or self._renamed(entry)
            if entry.scope and entry.key[0] != "view" and (now is None or now.scope != entry.scope):
                self.scope_changed.emit(now.scope if now else EVERYTHING)

    def point_at(self, scope: Scope) -> None:
        """Highlight the rows that stand for a scope, if any do."""
        same = [key for key, entry in self.tree.entries.items() if entry.scope == scope]
        self.tree.pick(same or [("tag", name) for name in scope.tags])

    def _renamed(self, gone: Entry) -> Entry | None:
        """What the latest rename, or its undoing, made of a row."""
        (kind, name), known = gone.key, {(k, tag_key(n)): each for (k, n), each in self.tree.entries.items()}
        for old, new in permutations(self._rename):
            if is_under(name, old):
                return known.get((kind, tag_key(tagging.renamed(name, old, new))))
        return None

    def _remember(self, old: str, new: str) -> None:
        self._rename = (old, new)
