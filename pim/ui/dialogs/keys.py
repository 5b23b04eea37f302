"""The keys: a list to read, and one to change them."""

from itertools import groupby

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QKeySequenceEdit, QScrollArea, QWidget

from pim.api.widgets import column, frame, label, row
from pim.ui.commands import Commands
from pim.ui.dialogs.base import Dialog, form

COLUMNS = (("File", "Edit", "View"), ("Go", "Help"), ("Item", "Review"))


class KeyList(Dialog):
    def __init__(self, parent: QWidget, commands: Commands) -> None:
        super().__init__(parent, "Keys", width=860)
        columns = []
        for menus in COLUMNS:
            grid = QGridLayout()
            grid.setVerticalSpacing(3)
            grid.setHorizontalSpacing(12)
            grid.setColumnStretch(1, 1)
            bound = [c for c in commands.all.values() if c.key and c.menu in menus and c.listed]
            for menu, group in groupby(bound, lambda command: command.menu):
                grid.addWidget(heading := label(menu, "heading"), grid.rowCount(), 0, 1, 2)
                heading.setContentsMargins(0, 8, 0, 2)
                for command in group:
                    grid.addWidget(label(command.key, "muted"), grid.rowCount(), 0)
                    grid.addWidget(label(command.title.removesuffix("…")), grid.rowCount() - 1, 1)
            columns.append((column(grid, None), 1))
        note = "2 to 9 work like 1. Single keys never fire while you type. Change any of them in Settings."
        self.fill(row(*columns, spacing=24), label(note, "muted"))


class KeyEditor(QScrollArea):
    def __init__(self, commands: Commands) -> None:
        super().__init__(widgetResizable=True)
        self._commands = commands
        self.fields = {name: QKeySequenceEdit(each.action.shortcut()) for name, each in commands.all.items()}
        for field in self.fields.values():
            field.setMaximumSequenceLength(1)
            field.setClearButtonEnabled(True)
        named = (
            (f"{c.menu}: {c.title}".removesuffix("…"), self.fields[name]) for name, c in commands.all.items()
        )
        self.setWidget(frame(column(form(*named), margins=(0, 16, 12, 0)), "page"))
        self.setAccessibleName("Keys")

    def changes(self) -> dict[str, str]:
        """The keys that differ from the defaults."""
        return {
            name: field.keySequence().toString()
            for name, field in self.fields.items()
            if field.keySequence() != QKeySequence(self._commands.all[name].default)
        }
