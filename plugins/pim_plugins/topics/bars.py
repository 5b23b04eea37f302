"""Rows of labelled bars. Without pyqtgraph, as the panel beside articles loads with the window."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pim.api.widgets import colours

GAP = 10
THICKNESS = 10


@dataclass(frozen=True)
class Bar:
    """`part` is drawn in colour over `whole` in grey."""

    label: str
    part: float
    whole: float
    colour: QColor


class Bars(QWidget):
    """Shows as many rows as fit."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = []
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription("; ".join(bar.label for bar in bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        height = metrics.height() + 7
        if not (shown := self.bars[: self.height() // height]):
            return
        labels = min(max(metrics.horizontalAdvance(bar.label) for bar in shown) + 2, self.width() * 3 // 5)
        scale = (self.width() - labels - GAP) / max(bar.whole for bar in shown)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, bar in enumerate(shown):
                text = metrics.elidedText(bar.label, Qt.TextElideMode.ElideRight, labels)
                painter.setPen(colours().text)
                painter.drawText(QRectF(0, row * height, labels, height), Qt.AlignmentFlag.AlignVCenter, text)
                painter.setPen(Qt.PenStyle.NoPen)
                top = row * height + (height - THICKNESS) / 2
                for length, colour in ((bar.whole, QColor(colours().line)), (bar.part, bar.colour)):
                    painter.setBrush(colour)
                    painter.drawRoundedRect(
                        QRectF(labels + GAP, top, max(length * scale, 2), THICKNESS), 3, 3
                    )
