"""Small dialogs that ask one thing."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from pim.api.widgets import button, label, row
from pim.library import tagging
from pim.library.words import counted
from pim.store.database import Some
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog
from pim.ui.tag_entry import TagEntry


class Prompt(Dialog):
    def __init__(self, parent: QWidget, title: str, action: str, submit: Callable[[], object]) -> None:
        super().__init__(parent, title, action)
        self._submit_with = submit

    def submit(self) -> bool:
        return self._submit_with() is not False


def ask_text(
    parent: QWidget, title: str, hint: str, text: str, action: str, take: Callable[[str], object]
) -> None:
    field = QLineEdit(text)
    field.setAccessibleName(title)
    field.selectAll()
    dialog = Prompt(parent, title, action, lambda: bool(field.text().strip()) and take(field.text().strip()))
    dialog.fill(field, label(hint, "muted", wrap=True))
    dialog.open()


def ask_tag(parent: QWidget, desk: Desk, items: Some, proposed: str = "", removable: bool = False) -> None:
    def give(name: str, add: bool = True) -> bool:
        change = ([name], []) if add else ([], [name])
        if name.strip() and desk.act_aloud(tagging.set_tags, items, *change):
            dialog.accept()
        return False

    field = TagEntry(desk.workspace, "Tag")
    field.setText(proposed)
    field.selectAll()
    dialog = Prompt(parent, f"Tag {counted(len(items))}", "Add tag", lambda: give(field.text()))
    field.entered.connect(give)
    field.left.connect(dialog.close)
    remove = button("Remove this tag from them instead", lambda: give(field.text(), False), "link")
    dialog.fill(field, *([row(remove, None)] if removable else []))
    dialog.open()


def confirm(parent: QWidget, title: str, text: str, action: str, do: Callable[[], object]) -> None:
    """Only for what undo can't take back."""
    dialog = Prompt(parent, title, action, do)
    dialog.fill(label(text, wrap=True))
    dialog.open()


def notice(parent: QWidget | None, title: str, text: str, details: str = "") -> Dialog:
    dialog, lines = (
        Dialog(parent, title, width=600 if details else 440),
        QPlainTextEdit(details, readOnly=True),
    )
    lines.setAccessibleName("Details")
    dialog.fill(label(text, wrap=True), *([(lines, 1)] if details else []))
    return dialog
