"""The tags' dots, sized by use, with a line from each to its nearest."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from pim.api import counted
from pim.api.widgets import colours
from pim.api.widgets.plots import faded
from pim_plugins.maps.plane import Label, Plane
from pim_plugins.maps.tag_map import TagMap

LINES = 2
SMALLEST, LARGEST = 4, 17


class TagPlane(Plane):
    def __init__(self) -> None:
        super().__init__("Map of tags")
        self.found, self.current = TagMap([], [], self.places, [], []), -1
        self._colours, self._radii = list[QColor](), list[float]()

    def show_tags(self, found: TagMap, shades: list[QColor]) -> None:
        self.found, self.places, self._colours = found, found.places, shades
        self._radii = np.maximum(
            LARGEST * np.sqrt(np.divide(found.sizes, max(found.sizes))), SMALLEST
        ).tolist()
        self.choose(-1)

    def choose(self, tag: int) -> None:
        self.current = tag
        self.redraw()

    def draw(self) -> None:
        related, lit = self.found.related, self._lit()
        self._join(
            [(tag, other) for tag, near in enumerate(related) for other in near[:LINES]], colours().border
        )
        self._join([(self.current, other) for other in lit[1:]], colours().accent)
        brushes = [c if not lit or tag in lit else faded(c, 0.25) for tag, c in enumerate(self._colours)]
        sizes = [2 * radius for radius in self._radii]
        self.plotItem.addItem(
            pg.ScatterPlotItem(*self.places.T, size=sizes, brush=brushes, pen=colours().page)
        )

    def labels(self) -> Iterator[Label]:
        lit = self._lit()
        for tag in dict.fromkeys([*lit, *range(len(self.places))]):
            yield Label(self.found.names[tag], self.places[tag], self._radii[tag], strong=tag in lit)

    def describe(self, row: int) -> str:
        return f"{self.found.names[row]}\n{counted(self.found.sizes[row])}"

    def reach(self) -> float:
        return LARGEST

    def _lit(self) -> list[int]:
        return [self.current, *self.found.related[self.current]] if self.current >= 0 else []

    def _join(self, pairs: list[tuple[int, int]], colour: str) -> None:
        ends = self.places[np.array(pairs, int).ravel()]
        self.plotItem.addItem(pg.PlotCurveItem(*ends.T, connect="pairs", pen=colour, antialias=True))
