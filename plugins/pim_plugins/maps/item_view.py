"""The Map page."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QComboBox

from pim.api import Ids, counted
from pim.api.widgets import (
    AnalysisPage,
    Host,
    ItemList,
    button,
    colours,
    column,
    frame,
    label,
    row,
    series_colour,
    tag_colour,
    tool,
    tooltip,
)
from pim_plugins.maps.item_map import MOST_TAGS, Group, ItemMap, map_items, memberships, tag_groups
from pim_plugins.maps.item_plane import ItemPlane
from pim_plugins.maps.legend import SIDE_WIDTH, Legend

BY_TAG, BY_CLUSTER = range(2)
TAGGED_SHARE = 0.25
"""With fewer items tagged, the map opens coloured by cluster."""
NOTHING = np.zeros(0, np.int64)


class MapView(AnalysisPage):
    def __init__(self, host: Host) -> None:
        super().__init__(host, map_items, "map.png")
        self.found: ItemMap | None = None
        self._afresh = False
        self.plane, self.legend, self.colouring = ItemPlane(host.workspace), Legend("Legend"), QComboBox()
        self.colouring.setAccessibleName("Colour by")
        self.colouring.addItems(["Colour by tag", "Colour by cluster"])
        self.lasso = button("Lasso", self._use_lasso)
        self.lasso.setCheckable(True)
        self.lasso.setToolTip(tooltip("Draw around items to tag them. Shift and drag does the same."))
        fit = tool("ph.corners-out", "Show all", self.plane.fit)
        afresh = tool("ph.shuffle", "Lay out afresh", self.lay_out_afresh)
        self.controls.addLayout(row(self.colouring, self.lasso, fit, afresh))

        self.items, self._count = (
            ItemList(host.workspace, "Selected items", compact=True),
            label(role="heading"),
        )
        self.tag = button("Tag…", lambda: host.ask_tag(self.selection(), self._proposed()), "primary")
        self.read = button("Read", lambda: host.show_items("From the map", self.selection()))
        actions = row((self._count, 1), self.read, self.tag)
        self._chosen = frame(column(actions, (self.items, 1), margins=(0, 12, 0, 0)), "foot")
        self._hint = label(
            "Click a dot to read it. Scroll to zoom. Shift and drag to select and tag.", "muted", True
        )
        side = frame(column((self.legend, 1), (self._chosen, 1), self._hint, margins=12), "side")
        side.setFixedWidth(SIDE_WIDTH)
        self.set_body(frame(row((self.plane, 1), side, spacing=0), "page"))

        self.colouring.activated.connect(self._colour)
        self.legend.currentRowChanged.connect(self._select_group)
        self.plane.lassoed.connect(self._select_free)
        self.plane.clicked.connect(self._click)
        self.items.picked.connect(host.open_item)
        host.changed.connect(self._read_tags)
        host.restyled.connect(self._colour)

    def options(self) -> tuple[bool]:
        return (self._afresh,)

    def lay_out_afresh(self) -> None:
        self._afresh = True
        self.start()
        self._afresh = False

    def selection(self) -> Ids:
        return self.plane.ids[self.plane.selected]

    def show_result(self, result: ItemMap) -> None:
        before, self.found = self.found, result
        if before is None:
            tagged = (memberships(result.tags, len(result.ids)) >= 0).mean()
            self.colouring.setCurrentIndex(BY_TAG if tagged >= TAGGED_SHARE else BY_CLUSTER)
        self._select_free(NOTHING)
        self._colour()
        if before is None or not np.array_equal(before.places, result.places[: len(before.places)]):
            self.plane.fit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._read_tags()

    def _groups(self) -> list[Group]:
        if self.found is None:
            return []
        return self.found.tags if self.colouring.currentIndex() == BY_TAG else self.found.clusters

    def _colour(self) -> None:
        if self.found is None:
            return
        groups = self._groups()
        shades = [series_colour(number) for number in range(len(groups))]
        if self.colouring.currentIndex() == BY_TAG:
            tags = self.host.workspace.tags()
            shades = _distinct([tag_colour(group.name, tags) for group in groups])
        rows = [(group.name, len(group.rows), shade) for group, shade in zip(groups, shades, strict=True)]
        if others := len(self._rows_of(len(groups))):
            rows.append(("None of these", others, QColor(colours().border)))
        self.legend.show_rows(rows)
        self.plane.show_items(self.found, groups, shades)

    def _read_tags(self) -> None:
        def recolour(tags: list[Group]) -> None:
            if found is not None and found is self.found and _summary(tags) != _summary(found.tags):
                self.found = replace(found, tags=tags)
                self._colour()

        if (found := self.found) is not None and self.isVisible():
            self.items.reread()
            self.host.run("maps.tags", tag_groups, found.ids, found.places, done=recolour)

    def _use_lasso(self) -> None:
        self.plane.lassoing = self.lasso.isChecked()
        self.plane.setCursor(
            Qt.CursorShape.CrossCursor if self.plane.lassoing else Qt.CursorShape.ArrowCursor
        )

    def _click(self, dot: int) -> None:
        if dot >= 0:
            self.host.open_item(int(self.plane.ids[dot]))
        else:
            self._select_free(NOTHING)

    def _select_group(self, number: int) -> None:
        if number >= 0:
            self._select(self._rows_of(number))

    def _rows_of(self, number: int) -> Ids:
        """After the groups come the items that are in none."""
        groups, items = self._groups(), len(self.found.ids) if self.found else 0
        return groups[number].rows if number < len(groups) else np.flatnonzero(memberships(groups, items) < 0)

    def _select_free(self, rows: Ids) -> None:
        self.legend.setCurrentRow(-1)
        self._select(rows)

    def _select(self, rows: Ids) -> None:
        self.plane.select(rows)
        self.items.show_items(self.selection(), dict.fromkeys(self.selection().tolist(), ""))
        self._count.setText(counted(len(rows)))
        self._chosen.setVisible(len(rows) > 0)
        self._hint.setVisible(len(rows) == 0)

    def _proposed(self) -> str:
        """The first word of the cluster that holds most of the selection."""
        clusters = self.found.clusters if self.found else []
        shared = [np.isin(cluster.rows, self.plane.selected).sum() for cluster in clusters]
        return clusters[int(np.argmax(shared))].name.partition(",")[0] if any(shared) else ""


def _summary(groups: list[Group]) -> list[tuple[str, bytes]]:
    return [(group.name, group.rows.tobytes()) for group in groups]


def _distinct(shades: list[QColor]) -> list[QColor]:
    """A tag has its usual colour, unless a larger one took it."""
    spare = (colour for colour in map(series_colour, range(MOST_TAGS)) if colour not in shades)
    return [next(spare) if shade in shades[:number] else shade for number, shade in enumerate(shades)]
