"""The frame that all dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from pim.api.widgets import button, column, label, row
from pim.api.widgets.basics import Part
from pim.errors import PimError
from pim.library.library import Library


class Dialog(QDialog):
    """A subclass fills it and overrides `submit`. Without an `action` it has only a Close button."""

    def __init__(self, parent: QWidget | None, title: str, action: str = "", width: int = 440) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.problem = label(role="error", wrap=True)
        self.ok = button(action or "Close", self._submit, "primary")
        self.ok.setDefault(True)
        self._buttons = row(None, *([button("Cancel", self.reject)] if action else []), self.ok)

    def fill(self, *parts: Part) -> None:
        heading = label(self.windowTitle(), "title")
        self.setLayout(column(heading, *parts, self.problem, self._buttons, margins=20, spacing=12))
        self.problem.hide()
        inside = [each for each in self.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        inside[0].setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        # Lists measure their rows before the style sheet has padded them.
        for view in self.findChildren(QAbstractItemView):
            view.doItemsLayout()
        super().showEvent(event)

    def submit(self) -> bool:
        """Do the dialog's work, and return whether to close it. A `PimError` is shown in the dialog."""
        return True

    def complain(self, error: object) -> None:
        self.problem.setText(str(error))
        self.problem.setVisible(bool(str(error)))
        self.adjustSize()

    def _submit(self) -> None:
        try:
            if self.submit():
                self.accept()
        except PimError as error:
            self.complain(error)


def form(*fields: tuple[str, QWidget]) -> QFormLayout:
    """Labelled fields. The label is also the field's name for screen readers."""
    layout = QFormLayout()
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(8)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(name, field)
        if name:
            field.setAccessibleName(name)
    return layout


def folder_box(library: Library, current: str | None = None) -> QComboBox:
    box = QComboBox(editable=True)
    box.addItems(["", *sorted({feed.folder for feed in library.store.feeds.all() if feed.folder})])
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setCurrentText(current or "")
    if field := box.lineEdit():
        field.setPlaceholderText("None, or a path such as Work/News")
    return box


def password_field(placeholder: str) -> QLineEdit:
    return QLineEdit(placeholderText=placeholder, echoMode=QLineEdit.EchoMode.Password)
