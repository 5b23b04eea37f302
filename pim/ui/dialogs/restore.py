"""Choosing a backup to go back to."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from pim.api.widgets import label
from pim.library import backups
from pim.ui.dialogs.base import Dialog

KEPT = "The present database is kept in the backups folder, so nothing is destroyed."
KINDS = {"daily": "Daily", "saved": "Made on request", "format": "Before an upgrade"}


class RestoreDialog(Dialog):
    def __init__(
        self, parent: QWidget | None, folder: Path, restore: Callable[[Path], object], damaged: bool = False
    ) -> None:
        super().__init__(
            parent, "The library is damaged" if damaged else "Restore a backup", "Restore", width=480
        )
        self._restore, self._backups, self.list = restore, backups.available(folder), QListWidget()
        self.list.setAccessibleName("Backups")
        self.list.addItems([_described(each) for each in self._backups])
        self.list.setCurrentRow(0)
        self.ok.setEnabled(bool(self._backups))
        if self._backups:
            self.fill(
                label(f"Eigentag will go back to the backup that you pick. {KEPT}", wrap=True), self.list
            )
        else:
            self.fill(label(f"The library in {folder} has no backup. Nothing has been changed.", wrap=True))

    def submit(self) -> bool:
        self._restore(self._backups[self.list.currentRow()])
        return True


def _described(backup: Path) -> str:
    status = backup.stat()
    when = time.strftime("%d %b %Y, %H:%M", time.localtime(status.st_mtime))
    kind = KINDS.get(backup.name.partition("-")[0], backup.name)
    return f"{when}  ·  {kind}  ·  {status.st_size / 1e6:.1f} MB"
