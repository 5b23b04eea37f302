"""Choosing a tag's colour from the app's own."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from pim.api.widgets import icon, tag_colour
from pim.api.widgets.theme import SERIES
from pim.library import tagging
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog

COLUMNS = 10


class ColourDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, name: str) -> None:
        super().__init__(parent, "Tag colour")
        self._desk, self._name = desk, name
        current, grid = tag_colour(name, desk.workspace.tags()).name(), QGridLayout()
        grid.setSpacing(4)
        for number, colour in enumerate(SERIES):
            swatch = QToolButton()
            swatch.setAccessibleName(colour)
            swatch.setIcon(icon("ph.check-circle-fill" if colour == current else "ph.circle-fill", colour))
            swatch.setIconSize(QSize(28, 28))
            swatch.clicked.connect(lambda _=False, colour=colour: self._choose(colour))
            grid.addWidget(swatch, *divmod(number, COLUMNS))
        self.fill(grid)

    def _choose(self, colour: str) -> None:
        if self._desk.act(tagging.set_colour, self._name, colour):
            self.accept()
