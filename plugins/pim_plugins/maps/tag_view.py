"""The Tag map page."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from pim.api import Tag
from pim.api.widgets import (
    AnalysisPage,
    Chip,
    Flow,
    Host,
    button,
    column,
    frame,
    label,
    refill,
    row,
    tag_colour,
    tool,
)
from pim_plugins.maps.legend import SIDE_WIDTH, Legend
from pim_plugins.maps.merges import Merge
from pim_plugins.maps.tag_map import TagMap, map_tags
from pim_plugins.maps.tag_plane import TagPlane

MOST_MERGES = 30


class TagMapView(AnalysisPage):
    def __init__(self, host: Host) -> None:
        super().__init__(host, map_tags, "tag-map.png")
        self.plane, self.legend, self._tags = TagPlane(), Legend("Tags"), list[Tag]()
        self.controls.addWidget(tool("ph.corners-out", "Show all", self.plane.fit))

        self._name, self.related = label(role="heading"), Flow()
        self.read = button("Read", lambda: host.show_tag(self.plane.found.names[self.plane.current]))
        head = row((self._name, 1), self.read)
        self._chosen = frame(column(head, self.related, margins=(0, 12, 0, 4)), "foot")

        self.merges, self._scroll = column(), QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Pairs worth merging")
        self._scroll.setWidget(frame(column(self.merges, None), "side"))
        self._no_merges = label("No two tags look like one.", "muted")
        merging = column(
            label("Worth merging", "heading"), self._no_merges, self._scroll, margins=(0, 12, 0, 0)
        )

        side = frame(column((self.legend, 1), self._chosen, frame(merging, "foot"), margins=12), "side")
        side.setFixedWidth(SIDE_WIDTH)
        self.set_body(frame(row((self.plane, 1), side, spacing=0), "page"))
        self.plane.clicked.connect(self.legend.setCurrentRow)
        self.legend.currentRowChanged.connect(self._choose)
        host.changed.connect(self._follow_tags)
        host.restyled.connect(self.plane.redraw)

    def start(self) -> None:
        self._tags = self.host.workspace.tags()
        super().start()

    def show_result(self, result: TagMap) -> None:
        shades = [tag_colour(name, self._tags) for name in result.names]
        self.legend.show_rows(list(zip(result.names, result.sizes, shades, strict=True)))
        self.plane.show_tags(result, shades)
        self.plane.fit()
        self._chosen.hide()
        refill(self.merges, *map(self._offer, result.merges[:MOST_MERGES]))
        self._no_merges.setVisible(not result.merges)
        self._scroll.setVisible(bool(result.merges))
        self._scroll.setFixedHeight(min(len(result.merges), 3) * (3 * self.fontMetrics().height() + 12))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_tags()

    def _follow_tags(self) -> None:
        if self.isVisible() and self._tags != self.host.workspace.tags():
            self.start()

    def _choose(self, tag: int) -> None:
        self.plane.choose(tag)
        self._chosen.setVisible(tag >= 0)
        if tag >= 0:
            found = self.plane.found
            self._name.setText(
                f"{'Related to' if found.related[tag] else 'Nothing is near'} {found.names[tag]}"
            )
            refill(self.related, *map(self._chip, found.related[tag]))

    def _chip(self, tag: int) -> Chip:
        name = self.plane.found.names[tag]
        chip = Chip(name, tag_colour(name, self._tags))
        chip.clicked.connect(lambda: self.legend.setCurrentRow(tag))
        return chip

    def _offer(self, merge: Merge) -> QWidget:
        act = button("Merge", partial(self.host.merge_tags, merge.tag, merge.into))
        act.setAccessibleName(f"Merge {merge.tag} into {merge.into}")
        words = column(
            label(f"{merge.tag} → {merge.into}", wrap=True), label(merge.reason, "muted"), spacing=0
        )
        return frame(row((words, 1), act))
