"""The size and width of running text, the same for reading and for writing."""

from PySide6.QtGui import QFont

from pim.settings import RANGES, Settings
from pim.ui.desk import Desk

MEASURE = 660
"""The width of the text at normal zoom: about 75 characters."""
MARGIN = 28


def text_font(base: QFont, settings: Settings) -> QFont:
    font = QFont(base)
    font.setPointSizeF(base.pointSizeF() * 1.15 * settings.zoom / 100)
    return font


def text_width(settings: Settings) -> int:
    return MEASURE * settings.zoom // 100


def side_margin(pane_width: int, settings: Settings) -> int:
    return max(MARGIN, (pane_width - text_width(settings)) // 2)


def zoom(desk: Desk, steps: int) -> None:
    """By tenths; no steps goes back to normal."""
    least, most = RANGES["zoom"]
    level = min(most, max(least, desk.library.settings.zoom + 10 * steps)) if steps else 100
    desk.act(lambda library: library.change_settings(zoom=level))
