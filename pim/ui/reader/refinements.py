"""The line under the search box: a spelling, other ways to search, and tags that go with this one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pim.api.registry import Contribution
from pim.api.widgets import Chip, Flow, button, label, refill, tag_colour, tooltip
from pim.api.widgets.basics import menu_text
from pim.errors import PimError
from pim.library import browse
from pim.library.browse import Scope
from pim.model import tag_key
from pim.ui.commands import Commands
from pim.ui.desk import Desk, later
from pim.ui.plugin_host import PluginHost
from pim.ui.sidebar.entries import EVERYTHING

FEW = 3
"""With fewer results than this, a spelling is offered."""
RELATED_TAGS = 5


class Refinements(QWidget):
    narrowed = Signal()

    def __init__(self, desk: Desk, host: PluginHost, commands: Commands) -> None:
        super().__init__()
        self._desk, self._host = desk, host
        self._scope, self._query, self._guess = EVERYTHING, "", ""
        self._flow = Flow(self)
        self._flow.setSpacing(4)
        self.spelling = button("", lambda: desk.search_wanted.emit(self._guess), "link")
        self.only_here = button("Only here", self.narrowed.emit, "link")
        self.only_here.setCheckable(True)
        self.finders = [
            button(each.title, partial(self._find, each), "link") for each in host.contributions("finder")
        ]
        self._save = button("Save", lambda: commands.trigger("save_search"), "link")
        self._empty_trash = button("Empty the trash…", lambda: commands.trigger("empty_trash"), "link")
        self._for_search = [self.only_here, *self.finders, self._save]
        self._fixed = [self.spelling, *self._for_search, self._empty_trash]
        self._spell_soon = later(self, 200, self._spell)
        refill(self._flow, *self._fixed)

    def is_narrowed(self) -> bool:
        return self.only_here.isChecked()

    def show_for(self, scope: Scope, query: str, results: int) -> None:
        self._scope, self._query = scope, query
        if self._flow.count() > len(self._fixed):
            refill(self._flow, *self._fixed)
        for each in self._for_search:
            each.setVisible(bool(query))
        self.only_here.setVisible(bool(query) and scope != EVERYTHING and not scope.trash)
        self.only_here.setToolTip(tooltip(f"Search only in {scope.title}"))
        self.only_here.setChecked(self.is_narrowed() and bool(query))
        self._empty_trash.setVisible(scope.trash and not query and results > 0)
        self.spelling.hide()
        self.setVisible(bool(query) or scope.trash)
        self._desk.jobs.cancel("refine")
        if query and results < FEW:
            self._spell_soon.start()
        elif scope.tags and not query:
            for related in self._host.contributions("related tags")[-1:]:
                self._host.ask("refine", related, scope.tags[-1], done=self._show_tags)

    def _spell(self) -> None:
        try:
            self._guess = (self._query and self._desk.library.index.did_you_mean(self._query)) or ""
        except PimError:  # The list already says that the index is being built.
            return
        self.spelling.setText(menu_text(f"Did you mean {self._guess[:40]}?"))
        self.spelling.setVisible(bool(self._guess))

    def _find(self, finder: Contribution) -> None:
        title = f"{self._query} · {finder.title}"
        self._host.ask("refine", finder, self._query, done=partial(self._host.show_items, title))

    def _show_tags(self, names: list[str]) -> None:
        tags, chips = self._desk.workspace.tags(), []
        shown = {tag_key(name) for name in self._scope.tags}
        for name in [name for name in names if tag_key(name) not in shown][:RELATED_TAGS]:
            chips.append(chip := Chip(name, tag_colour(name, tags)))
            chip.setToolTip(
                tooltip("A related tag. Click for the items that have both, or else for its own.")
            )
            chip.clicked.connect(lambda _=False, name=name: self._combine(name))
        refill(self._flow, *self._fixed, label("Related", "muted"), *chips)
        self.setVisible(bool(chips))

    def _combine(self, name: str) -> None:
        library, tags = self._desk.library, (*self._scope.tags, name)
        both = replace(self._scope, title=" + ".join(tags), tags=tags)
        meet = browse.members(library, library.catalog(), both).any()
        self._desk.scope_wanted.emit(both if meet else Scope(name, tags=(name,)))
