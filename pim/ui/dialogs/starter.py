"""A few well-known feeds to begin with."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from pim.api.widgets import label
from pim.errors import PimError
from pim.library import subscriptions
from pim.model import Subscription
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog
from pim_resources import FOLDER


class StarterFeeds(Dialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        from pim.formats.reading import read

        super().__init__(parent, "Pick some feeds", "Subscribe")
        self._desk, self.tree = desk, QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setAccessibleName("Starter feeds")
        self.tree.setMinimumHeight(380)
        self._rows: dict[Subscription, QTreeWidgetItem] = {}
        folders: dict[str | None, QTreeWidgetItem] = {}
        for feed in read(FOLDER / "starter.opml"):
            if isinstance(feed, Subscription):
                if feed.folder not in folders:
                    folders[feed.folder] = _tickable(self.tree.invisibleRootItem(), feed.folder or "")
                self._rows[feed] = _tickable(folders[feed.folder], feed.title)
        self.tree.expandAll()
        self.fill(
            label("Tick a subject or single feeds. You can change them later.", "muted"), (self.tree, 1)
        )

    def submit(self) -> bool:
        ticked = [feed for feed, row in self._rows.items() if row.checkState(0) == Qt.CheckState.Checked]
        if not ticked:
            raise PimError("Tick at least one feed.")
        return self._desk.act(subscriptions.add_subscriptions, ticked)


def _tickable(parent: QTreeWidgetItem, title: str) -> QTreeWidgetItem:
    row = QTreeWidgetItem(parent, [title])
    row.setFlags(row.flags() | Qt.ItemFlag.ItemIsAutoTristate)
    row.setCheckState(0, Qt.CheckState.Unchecked)
    return row
