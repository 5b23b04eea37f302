"""The window's side of `Host`, and the guarded making of plugins' widgets."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from pim.api.registry import Contribution, Role
from pim.api.widgets import Notice
from pim.api.workspace import run_contribution, run_job
from pim.errors import PimError, PluginError
from pim.jobs.messages import Lane
from pim.library import tagging
from pim.library.browse import Scope
from pim.model import Ids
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

    def widget(self, contribution: Contribution) -> QWidget:
        try:
            made: QWidget = contribution.load()(self)
        except Exception as error:
            failure = self._desk.session.explained(error)
            if not isinstance(failure, PluginError):
                failure = PluginError(contribution.plugin, str(failure))
            self._desk.report(failure)
            made = notice = Notice()
            notice.say("", str(failure))
        return made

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

    def notify(self, message: str) -> None:
        self._desk.say(message)
