"""Tag chips. Their shape says who gave the tag: filled the user, square the machine, dashed nobody yet."""

from enum import Enum, auto

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QLayout, QLayoutItem, QWidget

from pim.api.widgets.theme import DARK, colours

PADDING = 8
MAX_WIDTH = 220


class ChipKind(Enum):
    CONFIRMED = auto()
    AUTOMATIC = auto()
    SUGGESTED = auto()


def chip_font(base: QFont) -> QFont:
    font = QFont(base)
    font.setPointSizeF(base.pointSizeF() * 0.88)
    return font


def chip_size(text: str, metrics: QFontMetrics) -> QSize:
    return QSize(min(metrics.horizontalAdvance(text) + 2 * PADDING, MAX_WIDTH), metrics.height() + 3)


def paint_chip(painter: QPainter, area: QRect, text: str, colour: QColor, kind: ChipKind) -> None:
    hue, saturation = colour.hslHueF(), colour.hslSaturationF()
    ink = QColor.fromHslF(hue, saturation, 0.76 if colours() is DARK else 0.3)
    fill = QColor(colour)
    fill.setAlphaF({ChipKind.CONFIRMED: 0.2, ChipKind.AUTOMATIC: 0.08, ChipKind.SUGGESTED: 0}[kind])
    line = {ChipKind.AUTOMATIC: Qt.PenStyle.SolidLine, ChipKind.SUGGESTED: Qt.PenStyle.DashLine}
    radius = 2 if kind is ChipKind.AUTOMATIC else area.height() / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 1, line.get(kind, Qt.PenStyle.NoPen)))
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    painter.setPen(ink)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width() - PADDING)
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, shown)


class Chip(QAbstractButton):
    def __init__(self, text: str, colour: QColor, kind: ChipKind = ChipKind.CONFIRMED) -> None:
        super().__init__()
        self.caption, self.kind, self._colour = text, kind, colour
        self.setAccessibleName(f"{text}, {kind.name.lower()}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return chip_size(self.caption, QFontMetrics(chip_font(self.font()))) + QSize(4, 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = chip_font(self.font())
        font.setUnderline(self.hasFocus())
        with QPainter(self) as painter:
            painter.setFont(font)
            paint_chip(painter, self.rect(), self.caption, self._colour, self.kind)


class Flow(QLayout):
    """Lays widgets out like words in a paragraph."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(6)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(10_000))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._places(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        items = [item for item in self._items if not item.isEmpty()]
        line = max((item.sizeHint().height() for item in items), default=0)
        places, x, y = [], 0, 0
        for item in items:
            size = item.sizeHint()
            if x and x + size.width() > width:
                x, y = 0, y + line + self.spacing()
            places.append((item, QRect(QPoint(x, y + (line - size.height()) // 2), size)))
            x += size.width() + self.spacing()
        return places
