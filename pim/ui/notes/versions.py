"""A note's earlier versions, to read and to restore."""

import time

from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from pim.api.widgets import label, row
from pim.library import notes
from pim.model import Kind
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog


class VersionsDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, note: int) -> None:
        super().__init__(parent, "Earlier versions", "Restore", width=720)
        self._desk, self._note, self._versions = desk, note, desk.library.store.notes.versions(note)
        self.list, self._text = QListWidget(), QPlainTextEdit(readOnly=True)
        self.list.setAccessibleName("Versions")
        self._text.setAccessibleName("The version's text")
        self.list.setFixedWidth(200)
        self._text.setMinimumHeight(320)
        self.list.addItems(
            [time.strftime("%d %b %Y, %H:%M:%S", time.localtime(v.at)) for v in self._versions]
        )
        self.list.currentRowChanged.connect(self._show)
        self.list.setCurrentRow(0)
        # An import can leave versions on an article or bookmark, which can be read and copied.
        self.ok.setEnabled(bool(self._versions) and desk.workspace.item(note).kind == Kind.NOTE)
        if self._versions:
            self.fill(
                label("Restoring keeps the present text as a version too.", "muted"),
                (row(self.list, self._text), 1),
            )
        else:
            self.fill(
                label(
                    "There are none yet. A note keeps one every few minutes while you write.",
                    "muted",
                    wrap=True,
                )
            )

    def submit(self) -> bool:
        version = self._versions[self.list.currentRow()]
        return self._desk.act(notes.save, self._note, version.title, version.text)

    def _show(self, number: int) -> None:
        self._text.setPlainText(f"{self._versions[number].title}\n\n{self._versions[number].text}")
