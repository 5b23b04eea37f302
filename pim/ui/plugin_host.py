"""The window's side of `Host`, and the guarded making of plugins' widgets."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from pim.api.registry import Contribution, Role
from pim.api.widgets import Notice
from pim.api.workspace import run_contribution, run_job
from pim.errors import PimError, PluginError
from pim.jobs.messages import Lane
from pim.library import tagging
from pim.library.browse import Scope
from pim.model import Ids, Item
from pim.store.database import Some
from pim.ui.desk import Desk
from pim.ui.dialogs.prompts import ask_tag


class PluginHost:
    def __init__(self, desk: Desk, window: QWidget, listed: Callable[[], tuple[str, Ids]]) -> None:
        self._desk, self._window = desk, window
        self.workspace = desk.workspace
        self.changed, self.learned, self.restyled = desk.changed, desk.learned, desk.restyled
        self.listed = listed

    def contributions(self, role: Role) -> list[Contribution]:
        return self._desk.session.plugins.contributions(role)

    def slot(self, contribution: Contribution) -> "PluginSlot":
        return PluginSlot(self._desk, self, contribution)

    def ask(
        self, key: str, contribution: Contribution, *arguments: Any, done: Callable[[Any], object]
    ) -> None:
        """Run a contribution's job without loading its code here."""
        self._desk.jobs.run(key, Lane.QUICK, run_contribution, contribution, *arguments, done=done)

    def run(
        self,
        key: str,
        job: Callable[..., Any],
        *arguments: Any,
        done: Callable[[Any], object],
        failed: Callable[[PimError], object] | None = None,
        progress: Callable[[str, int, int], object] | None = None,
    ) -> None:
        lane = Lane.LONG if progress else Lane.QUICK
        self._desk.jobs.run(
            f"plugin {key}", lane, run_job, job, *arguments, done=done, failed=failed, progress=progress
        )

    def cancel(self, key: str) -> None:
        self._desk.jobs.cancel(f"plugin {key}")

    def open_item(self, item: int) -> None:
        self._desk.item_wanted.emit(int(item))

    def show_items(self, title: str, items: Some) -> None:
        self._desk.scope_wanted.emit(Scope(title, ids=tuple(map(int, items))))

    def show_tag(self, name: str) -> None:
        self._desk.scope_wanted.emit(Scope(name, tags=(name,)))

    def search(self, query: str) -> None:
        self._desk.search_wanted.emit(query)

    def tag_items(self, items: Some, name: str) -> None:
        self._desk.act_aloud(tagging.set_tags, items, add=[name])

    def ask_tag(self, items: Some, proposed: str = "") -> None:
        ask_tag(self._window, self._desk, items, proposed)

    def merge_tags(self, name: str, into: str) -> None:
        self._desk.act_aloud(tagging.rename, name, into)


class PluginSlot(QStackedWidget):
    """Holds a plugin's view or panel, and a message in its place once the plugin has failed."""

    def __init__(self, desk: Desk, host: PluginHost, contribution: Contribution) -> None:
        super().__init__()
        self._plugins, self._plugin = desk.session.plugins, contribution.plugin
        self.content: Any = None
        notice = Notice()
        notice.say("", f"The plugin “{contribution.plugin}” failed, and is off until the next start.")
        self.addWidget(notice)
        desk.plugin_failed.connect(self._drop)
        try:
            if self._plugin not in self._plugins.off:
                self.content = contribution.load()(host)
                self.setCurrentIndex(self.addWidget(self.content))
        except (Exception, SystemExit) as error:
            failure = desk.session.explained(error)
            blamed = isinstance(failure, PluginError)
            desk.report(failure if blamed else PluginError(self._plugin, str(failure)))

    def show_item(self, item: Item) -> None:
        if self.content is not None:
            self.content.show_item(item)

    def _drop(self) -> None:
        if self._plugin in self._plugins.off:
            self.setCurrentIndex(0)
            self.content = None
