"""The map of topics, on which one is chosen."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from pim.api.widgets import colours, series_colour, tooltip
from pim.api.widgets.plots import faded
from pim_plugins.topics.analysis import Topic, Topics

MARGIN = 4
STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class BubbleMap(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._topics, self._bubbles, self.current = list[Topic](), np.zeros((0, 3), np.float32), 0
        self.setAccessibleName("Map of topics")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 200)

    def show_topics(self, found: Topics) -> None:
        self._topics, self._bubbles = found.topics, found.bubbles
        self.choose(0)

    def choose(self, number: int) -> None:
        self.current = number
        self.setAccessibleDescription(f"{self._topics[number].name}. The arrow keys choose another topic.")
        self.update()
        self.chosen.emit(number)

    def circles(self) -> list[QRectF]:
        """Each topic's circle, in pixels."""
        if not self._topics:
            return []
        centres, radii = self._bubbles[:, :2].astype(float), self._bubbles[:, 2:].astype(float)
        low, high = (centres - radii).min(axis=0), (centres + radii).max(axis=0)
        size = np.array([self.width(), self.height()])
        scale = ((size - 2 * MARGIN) / (high - low)).min()
        corners = (centres - radii - (low + high) / 2) * scale + size / 2
        return [QRectF(x, y, d, d) for x, y, d in np.hstack([corners, 2 * scale * radii]).tolist()]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, circle in enumerate(self.circles()):
                colour, current = series_colour(number), number == self.current
                painter.setBrush(faded(colour, 0.42 if current else 0.16))
                outline = QColor(colours().text) if self.hasFocus() else colour
                painter.setPen(QPen(outline, 2) if current else QPen(faded(colour, 0.45), 1))
                painter.drawEllipse(circle)
                self._write(painter, circle, self._topics[number].words)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._at(event.position())) is not None:
            self.choose(number)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        number = self._at(event.position())
        topic = None if number is None else self._topics[number]
        text = f"{topic.share:.0%}  {', '.join(topic.words[:6])}" if topic else ""
        self.setCursor(Qt.CursorShape.PointingHandCursor if topic else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._topics and event.key() in STEPS:
            self.choose((self.current + STEPS[Qt.Key(event.key())]) % len(self._topics))
        else:
            super().keyPressEvent(event)

    def _at(self, point: QPointF) -> int | None:
        for number, circle in enumerate(self.circles()):
            if np.hypot((point - circle.center()).x(), (point - circle.center()).y()) <= circle.width() / 2:
                return number
        return None

    def _write(self, painter: QPainter, circle: QRectF, words: list[str]) -> None:
        """As many of the first words as fit in the circle, the first in bold."""
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * float(np.clip(circle.width() / 95, 0.72, 1.05)))
        painter.setFont(font)
        height, room = painter.fontMetrics().height(), circle.width() * 0.86
        fitting = [word for word in words[:6] if painter.fontMetrics().horizontalAdvance(word) <= room * 0.9]
        lines = (fitting or words[:1])[: int(np.clip(circle.height() * 0.62 // height, 1, 3))]
        for row, word in enumerate(lines):
            font.setWeight(QFont.Weight.Normal if row else QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(faded(colours().text, 0.75 if row else 1))
            top = circle.center().y() + (row - len(lines) / 2) * height
            shown = painter.fontMetrics().elidedText(word, Qt.TextElideMode.ElideRight, int(circle.width()))
            painter.drawText(
                QRectF(circle.left(), top, circle.width(), height), Qt.AlignmentFlag.AlignCenter, shown
            )
