"""The base of charts and maps. Import it by name: pyqtgraph is too slow to load with the other widgets."""

import PySide6.QtWidgets  # noqa: F401  pyqtgraph uses the Qt binding that is already loaded.

# isort: split
import pyqtgraph as pg
from PySide6.QtGui import QColor

from pim.api.widgets.chips import chip_font
from pim.api.widgets.theme import colours


class Plot(pg.PlotWidget):  # type: ignore[misc]  # pyqtgraph has no types.
    """A plot in the app's colours, without pyqtgraph's menus. A subclass fills `draw`.

    pyqtgraph's titles, legends and axis labels read HTML: never give them a feed's or a tag's text.
    """

    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False, background=None)
        self.setAccessibleName(name)
        self.plotItem.hideButtons()

    def draw(self) -> None:
        """Add the items to an empty plot."""
        raise NotImplementedError

    def redraw(self) -> None:
        """Call this when the data or the theme has changed."""
        self.setBackground(colours().page)
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.setPen(colours().line)
            axis.setTextPen(colours().muted)
            axis.setStyle(tickFont=chip_font(self.font()), tickLength=0, tickTextOffset=6)
        self.plotItem.clear()
        self.draw()


def faded(colour: QColor | str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made
