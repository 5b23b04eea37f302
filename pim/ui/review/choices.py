"""The tags on offer for one item: a tick, a number key, a confidence and a reason for each."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from pim.api.widgets import ChipKind, colours, icon, tooltip
from pim.api.widgets.chips import chip_font, chip_size, paint_chip

NAME_WIDTH = 190


@dataclass
class Choice:
    tag: str
    ticked: bool
    confidence: float | None = None
    why: str = ""


class ChoiceRow(QAbstractButton):
    """One of a fixed set of rows, so that nothing moves from item to item."""

    def __init__(self, number: int) -> None:
        super().__init__(checkable=True)
        self._number, self._colour = number, QColor()
        self.choice = Choice("", False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(f"Choice {number}")
        self.toggled.connect(self._tick)

    def show_choice(self, choice: Choice, colour: QColor) -> None:
        self.choice, self._colour = choice, colour
        self.setChecked(choice.ticked)
        self.setAccessibleName(
            choice.tag if choice.confidence is None else f"{choice.tag}, {choice.confidence:.0%}"
        )
        self.setAccessibleDescription(choice.why)
        self.setToolTip(tooltip(choice.why))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(300, self.fontMetrics().height() + 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, choice, middle, centre = colours(), self.choice, self.height() // 2, Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            if self.underMouse() or self.hasFocus():
                painter.setBrush(QColor(c.hover))
                painter.drawRoundedRect(self.rect(), 6, 6)
            left = 60 + min(NAME_WIDTH, self.width() // 4)
            if choice.confidence is not None:
                for colour, share in (
                    (c.line, 1.0),
                    (c.accent if choice.ticked else c.faint, choice.confidence),
                ):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(QRect(left, middle - 2, round(48 * share), 4), 2, 2)
            box = icon("ph.check-square-fill", c.accent) if choice.ticked else icon("ph.square", c.faint)
            box.paint(painter, QRect(24, middle - 10, 20, 20))
            size = chip_size(choice.tag, self.fontMetrics())
            chip = QRect(52, middle - size.height() // 2, min(size.width(), left - 60), size.height())
            paint_chip(
                painter,
                chip,
                choice.tag,
                self._colour,
                ChipKind.CONFIRMED if choice.ticked else ChipKind.SUGGESTED,
            )
            painter.setFont(chip_font(self.font()))
            painter.setPen(QColor(c.muted))
            painter.drawText(QRect(8, 0, 16, self.height()), centre, str(self._number))
            if choice.confidence is not None:
                share_area = QRect(left + 48, 0, 40, self.height())
                painter.drawText(share_area, centre | Qt.AlignmentFlag.AlignRight, f"{choice.confidence:.0%}")
                left += 100
            rest = self.rect().adjusted(left, 0, -8, 0)
            why = painter.fontMetrics().elidedText(choice.why, Qt.TextElideMode.ElideRight, rest.width())
            painter.drawText(rest, centre | Qt.AlignmentFlag.AlignAbsolute, why)

    def _tick(self, ticked: bool) -> None:
        self.choice.ticked = ticked
