"""Dots in a plane, with zoom, hover, clicks, and labels that never overlap."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QToolTip

from pim.api import Floats
from pim.api.widgets import colours, tooltip
from pim.api.widgets.plots import Plot, faded

REACH = 9
"""How many pixels from a dot's middle the pointer still means it."""
LABEL_WIDTH = 200
FEW_DOTS = 1000
"""Among no more dots than this, labels step aside for them."""
PANS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
ZOOMS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


@dataclass(frozen=True)
class Label:
    """Stands on its place or, given the `radius` in pixels of a dot there, beside it."""

    text: str
    place: Floats
    radius: float = 0
    strong: bool = False
    outline: QColor | None = None


class Plane(Plot):
    """A subclass fills `draw`, `labels` and `describe`. Dots are known by their row in `places`."""

    clicked = Signal(int)
    """-1 for empty ground."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.places: Floats = np.zeros((0, 2), np.float32)
        self._pressed = QPointF()
        self.box = self.plotItem.getViewBox()
        self.box.setAspectLocked()
        self.box.disableAutoRange()
        self.box.setLimits(minYRange=0.002, maxYRange=40)
        self.plotItem.hideAxis("left")
        self.plotItem.hideAxis("bottom")
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAccessibleDescription("The arrow keys pan, plus and minus zoom, and Home shows all.")

    def labels(self) -> Iterable[Label]:
        """The most important first."""
        raise NotImplementedError

    def describe(self, row: int) -> str:
        raise NotImplementedError

    def fit(self) -> None:
        if len(self.places):
            low, high = (self.places.min(axis=0) - 0.05).tolist(), (self.places.max(axis=0) + 0.05).tolist()
            self.box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.06)

    def pixels(self, places: Floats) -> Floats:
        to = self.box.childGroup.sceneTransform() * self.viewportTransform()
        return np.asarray(places * np.array([to.m11(), to.m22()]) + np.array([to.dx(), to.dy()]), np.float32)

    def row_at(self, point: QPointF) -> int:
        offsets = self.pixels(self.places) - np.array([point.x(), point.y()], np.float32)
        squares = np.einsum("ij,ij->i", offsets, offsets)
        return int(squares.argmin()) if (squares <= self.reach() ** 2).any() else -1

    def reach(self) -> float:
        return REACH

    def placed_labels(self) -> Iterator[tuple[Label, str, QRectF]]:
        """Each label that has room, as it is shortened, and its box."""
        taken, view = list[QRectF](), QRectF(self.viewport().rect())
        metrics = {strong: QFontMetrics(self._font(strong)) for strong in (False, True)}
        labels, dots = (
            list(self.labels()),
            self.pixels(self.places if len(self.places) <= FEW_DOTS else self.places[:0]),
        )
        spots = self.pixels(np.array([label.place for label in labels], np.float32).reshape(-1, 2))
        for label, (x, y) in zip(labels, spots.tolist(), strict=True):
            if not view.contains(x, y):
                continue
            text = metrics[label.strong].elidedText(label.text, Qt.TextElideMode.ElideRight, LABEL_WIDTH)
            width = metrics[label.strong].horizontalAdvance(text) + (14 if label.outline else 6)
            height = metrics[label.strong].height() + (4 if label.outline else 0)
            boxes = [
                QRectF(
                    min(max(x + dx - width / 2, 0), view.width() - width), y + dy - height / 2, width, height
                )
                for dx, dy in _offsets(label.radius, width, height, len(dots) > 0)
            ]
            if free := [box for box in boxes if view.contains(box) and not any(map(box.intersects, taken))]:
                taken.append(min(free, key=lambda box: _covered(box, dots)))
                yield label, text, taken[-1]

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for label, text, box in self.placed_labels():
            painter.setPen(QPen(label.outline, 1.2) if label.outline else Qt.PenStyle.NoPen)
            painter.setBrush(faded(colours().page, 0.9 if label.outline else 0.7))
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), box.height() / 2 - 1, box.height() / 2 - 1)
            painter.setFont(self._font(label.strong))
            painter.setPen(colours().text)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row = -1 if event.buttons() else self.row_at(event.position())
        QToolTip.showText(
            event.globalPosition().toPoint(), tooltip(self.describe(row) if row >= 0 else ""), self
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        still = (event.position() - self._pressed).manhattanLength() < QApplication.startDragDistance()
        if still and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.row_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PANS:
            self.box.translateBy(
                np.multiply(PANS[Qt.Key(event.key())], self.box.viewRect().height() / 8).tolist()
            )
        elif event.key() in ZOOMS:
            self.box.scaleBy([ZOOMS[Qt.Key(event.key())]] * 2)
        elif event.key() == Qt.Key.Key_Home:
            self.fit()
        else:
            event.ignore()

    def _font(self, strong: bool) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.92)
        font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
        return font


def _offsets(radius: float, width: float, height: float, roomy: bool) -> list[tuple[float, float]]:
    """Where a label's middle may stand, the best first."""
    if not radius:
        return [
            (0, step * height) for step in ((0, -1, 1, -1.5, 1.5, -2, 2) if roomy else (0, -0.5, 0.5, -1, 1))
        ]
    across, down = radius + width / 2, radius + height / 2
    return [(0, down), (0, -down), (across, 0), (-across, 0)]


def _covered(box: QRectF, dots: Floats) -> int:
    gaps = np.abs(dots - (box.center().x(), box.center().y()))
    return int((gaps < (box.width() / 2 + 3, box.height() / 2 + 3)).all(axis=1).sum())
