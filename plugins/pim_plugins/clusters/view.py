"""The Clusters page: choose a cluster, look through its items, and make it a tag."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit

from pim.api import counted, tag_key
from pim.api.widgets import AnalysisPage, Host, ItemList, button, column, frame, label, row
from pim_plugins.clusters.cluster_list import ClusterList
from pim_plugins.clusters.survey import Group, survey, with_tags

LIST_WIDTH = 360
COUNTS = range(2, 51)
RECOUNT = "tags of clusters"


class ClustersView(AnalysisPage):
    def __init__(self, host: Host) -> None:
        super().__init__(host, survey)
        self.count = QComboBox()
        self.count.setAccessibleName("Number of clusters")
        self.count.addItem("As many as fit best", None)
        for count in COUNTS:
            self.count.addItem(counted(count, "cluster"), count)
        self.count.activated.connect(lambda: self.start())
        self.controls.addWidget(self.count)

        self.clusters, self.overview = ClusterList(), label(role="muted")
        self.growing = button("", self._next_growing, "link")
        top = row((self.overview, 1), self.growing, margins=(14, 8, 12, 4))
        side = frame(column(top, self.clusters, spacing=0), "side")
        side.setFixedWidth(LIST_WIDTH)

        self.heading, self.facts = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.items = ItemList(host.workspace, "Items of the cluster", compact=True, ticks=True)
        self.name = QLineEdit(placeholderText="Name of the tag")
        self.name.setAccessibleName("Name of the tag")
        self.name.setMinimumWidth(180)
        self.make = button("Make a tag", self._make_tag, "primary")
        self._ticked = label(role="muted")
        read = button("Show in the reader", lambda: host.show_items(self._group.name, self._group.items))
        foot = frame(row(read, None, self._ticked, self.name, self.make, margins=12), "foot")
        head = frame(column(self.heading, self.facts, margins=(16, 12, 16, 12), spacing=4), "bar")
        self.set_body(frame(row(side, (column(head, (self.items, 1), foot, spacing=0), 1), spacing=0)))

        self.clusters.currentRowChanged.connect(self._preview)
        self.items.picked.connect(host.open_item)
        self.items.selectionModel().selectionChanged.connect(self._offer)
        self.name.textChanged.connect(self._offer)
        self.name.returnPressed.connect(self.make.click)
        host.changed.connect(self._recount)

    @property
    def _group(self) -> Group:
        return self.clusters.groups[self.clusters.currentRow()]

    def options(self) -> tuple[int | None]:
        return (self.count.currentData(),)

    def show_result(self, result: list[Group]) -> None:
        self.host.cancel(RECOUNT)
        self.overview.setText(counted(len(result), "cluster"))
        self.clusters.show_groups(result)
        self._show_tags(result)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._recount()

    def _recount(self) -> None:
        """Tags change while the clusters stand."""
        if self.isVisible() and self.clusters.groups:
            self.items.reread()
            self.host.run(RECOUNT, with_tags, self.clusters.groups, done=self._show_tags)

    def _show_tags(self, groups: list[Group]) -> None:
        self.clusters.groups, self.clusters.tags = groups, self.host.workspace.tags()
        self.clusters.viewport().update()
        wanting = sum(group.wants_tag for group in groups)
        self.growing.setText(f"↗ {wanting} growing without a tag")
        self.growing.setVisible(wanting > 0)
        self.facts.setText(_facts(self._group))
        self._offer()

    def _next_growing(self) -> None:
        rows = [row for row, group in enumerate(self.clusters.groups) if group.wants_tag]
        self.clusters.setCurrentRow(next((row for row in rows if row > self.clusters.currentRow()), rows[0]))

    def _preview(self, row: int) -> None:
        if row < 0:
            return
        group = self._group
        self.heading.setText(group.name)
        self.facts.setText(_facts(group))
        self.items.show_items(group.items)
        self.items.scrollToTop()
        self.items.select(group.items[: len(group.items) - group.strays])
        self.name.setText(group.tag or "".join(group.words[:1]))
        self._offer()

    def _offer(self) -> None:
        ticked, name = len(self.items.selected()), tag_key(self.name.text())
        exists = any(tag_key(tag.name) == name for tag in self.clusters.tags)
        self._ticked.setText(f"{ticked:,} of {len(self.items.rows.ids):,} ticked")
        self.make.setText("Apply the tag" if exists else "Make a tag")
        self.make.setEnabled(ticked > 0 and bool(name))

    def _make_tag(self) -> None:
        self.host.tag_items(self.items.selected(), self.name.text())


def _facts(group: Group) -> str:
    size = f"{counted(len(group.items))} ({group.share:.0%}), the most typical first."
    cover = f"{group.tagged:,} are tagged “{group.tag}”." if group.tag else "No tag covers it."
    return f"{size} {cover}{' Its share of the newest items is growing.' * group.growing}"
