"""The items' dots, and the lasso."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QBrush, QColor, QMouseEvent, QPainter, QPen, QPolygonF

from pim.api import Floats, Ids, Mask, Workspace
from pim.api.widgets import colours
from pim.api.widgets.plots import faded
from pim_plugins.maps.item_map import Group, ItemMap, memberships
from pim_plugins.maps.plane import Label, Plane

MOST_DRAWN = 150_000
"""Of more items an even sample is drawn. The lasso still takes them all."""
TITLES_UP_TO = 60
WHOLE_HEIGHT = 3.5
SETTLE_MS = 250
GREY_BELOW = 0.1


class ItemPlane(Plane):
    lassoed = Signal(object)
    """The rows inside."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Map of items")
        self._item = lru_cache(1000)(lambda id: next(workspace.items([id]), None))
        self.ids: Ids = np.zeros(0, np.int64)
        self.selected: Ids = np.zeros(0, np.int64)
        self._all, self._chosen = pg.ScatterPlotItem(), pg.ScatterPlotItem()
        self.lassoing, self._grey = False, list[Group]()
        self._groups, self._colours, self._lasso = list[Group](), list[QColor](), list[QPointF]()
        settled = QTimer(self, singleShot=True, interval=SETTLE_MS)
        settled.timeout.connect(self._resize_dots)
        self.box.sigRangeChanged.connect(lambda: settled.start())

    def show_items(self, found: ItemMap, groups: list[Group], shades: Sequence[QColor]) -> None:
        """Items in none of the groups are grey, and a cluster of them keeps its label."""
        self.ids, self.places, self._groups, self._colours = found.ids, found.places, groups, list(shades)
        grouped = memberships(groups, len(found.ids)) >= 0
        self._grey = [cluster for cluster in found.clusters if grouped[cluster.rows].mean() < GREY_BELOW]
        self._item.cache_clear()
        self.redraw()

    def select(self, rows: Ids) -> None:
        self.selected = rows
        self._all.setOpacity(0.15 if len(rows) else 1)
        self._show(self._chosen, rows)

    def draw(self) -> None:
        self._show(self._all, np.arange(len(self.ids)))
        self.select(self.selected)
        self.plotItem.addItem(self._all)
        self.plotItem.addItem(self._chosen)

    def _size(self) -> int:
        """Dots grow as the view closes in."""
        closer = max(WHOLE_HEIGHT / float(self.box.viewRect().height()), 1) ** 0.5
        return min(round(max(270 / (len(self.ids) + 1) ** 0.5, 2.6) * closer), 10)

    def _resize_dots(self) -> None:
        if self._all.opts["size"] != self._size():
            self.redraw()

    def _show(self, dots: pg.ScatterPlotItem, rows: Ids) -> None:
        numbers, rows = memberships(self._groups, len(self.ids)), rows[:: 1 + len(rows) // MOST_DRAWN]
        rows = rows[np.argsort(numbers[rows] >= 0, kind="stable")]
        grey = QColor(colours().faint if dots is self._chosen else colours().border)
        brushes = np.array([*(QBrush(faded(colour, 0.85)) for colour in self._colours), QBrush(grey)])
        dots.setData(*self.places[rows].T, brush=brushes[numbers[rows]], pen=None, size=self._size())

    def labels(self) -> Iterator[Label]:
        """The groups' names and, once few items are in view, their titles."""
        for group, colour in zip(self._groups, self._colours, strict=True):
            yield Label(group.label, group.centre, strong=True, outline=colour)
        for cluster in self._grey:
            yield Label(cluster.label, cluster.centre, outline=QColor(colours().border))
        for row in self._few_in_view():
            if item := self._item(int(self.ids[row])):
                yield Label(item.heading, self.places[row], radius=5)

    def _few_in_view(self) -> list[int]:
        (left, right), (bottom, top) = self.box.viewRange()
        x, y = self.places.T
        rows = np.flatnonzero((x > left) & (x < right) & (y > bottom) & (y < top))
        return rows.tolist() if len(rows) <= TITLES_UP_TO else []

    def describe(self, row: int) -> str:
        item = self._item(int(self.ids[row]))
        facts = " · ".join(filter(None, (item.feed_title, ", ".join(item.tags)))) if item else ""
        return f"{item.heading[:200]}\n{facts[:200]}".strip() if item else ""

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        super().drawForeground(painter, area)
        painter.setPen(QPen(QColor(colours().accent), 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(faded(colours().accent, 0.1))
        painter.drawPolygon(QPolygonF(self._lasso))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        wanted = self.lassoing or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if wanted and event.button() == Qt.MouseButton.LeftButton:
            self._lasso = [event.position()]
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._lasso:
            super().mouseMoveEvent(event)
        elif (event.position() - self._lasso[-1]).manhattanLength() > 3:
            self._lasso.append(event.position())
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        corners, self._lasso = [(point.x(), point.y()) for point in self._lasso], []
        if not corners:
            super().mouseReleaseEvent(event)
        elif len(corners) < 3:
            self.clicked.emit(self.row_at(event.position()))
        else:
            self.lassoed.emit(np.flatnonzero(inside(self.pixels(self.places), corners)))


def inside(points: Floats, corners: Sequence[tuple[float, float]]) -> Mask:
    """Which points a polygon winds around, so a lasso that overshoots its start still holds them."""
    (x, y), winding = np.ascontiguousarray(points.T), np.zeros(len(points), int)
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True):
        rows = np.flatnonzero((y0 <= y) != (y1 <= y))
        if len(rows):
            winding[rows] += (x[rows] < x0 + (y[rows] - y0) * (x1 - x0) / (y1 - y0)) * (1 if y1 > y0 else -1)
    return np.asarray(winding != 0)
