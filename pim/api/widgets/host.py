"""The window as a plugin's view or panel sees it."""

from collections.abc import Callable
from typing import Any, Protocol

from PySide6.QtCore import SignalInstance

from pim.api.workspace import Workspace
from pim.errors import PimError
from pim.model import Ids
from pim.store.database import Some


class Host(Protocol):
    @property
    def workspace(self) -> Workspace:
        """For quick reads of items and tags. Anything with vectors belongs in a job."""

    @property
    def changed(self) -> SignalInstance:
        """Something in the library changed."""

    @property
    def learned(self) -> SignalInstance:
        """The vectors or the model caught up with a change."""

    @property
    def restyled(self) -> SignalInstance:
        """The settings, and so perhaps the theme, changed."""

    def run(
        self,
        key: str,
        job: Callable[..., Any],
        *arguments: Any,
        done: Callable[[Any], object],
        failed: Callable[[PimError], object] | None = None,
        progress: Callable[[str, int, int], object] | None = None,
    ) -> None:
        """Run `job(workspace, *arguments, progress)` in the worker, in place of any job with this key.

        The callbacks run on the window's thread. Give `progress` to a job that takes a while, and it
        leaves the quick ones their turn. Without `failed`, an error is shown as a message.
        """

    def cancel(self, key: str) -> None: ...

    def listed(self) -> tuple[str, Ids]:
        """The name and the items of the reader's current list or search."""

    def open_item(self, item: int) -> None: ...

    def show_items(self, title: str, items: Some) -> None:
        """List these items, in this order, in the reader."""

    def show_tag(self, name: str) -> None: ...

    def search(self, query: str) -> None: ...

    def tag_items(self, items: Some, name: str) -> None:
        """Because the user asked for it; it can be undone."""

    def ask_tag(self, items: Some, proposed: str = "") -> None:
        """Ask the user for a tag, with completion, and give it to these items."""

    def merge_tags(self, name: str, into: str) -> None: ...
