"""The sidebar's tree."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QDropEvent, QFont, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
)

from pim.api.widgets import colours, icon, tag_colour, tooltip
from pim.api.widgets.chips import chip_font
from pim.library.browse import Scope
from pim.model import Tag
from pim.ui.sidebar.entries import Entry, Key, flattened

Index = QModelIndex | QPersistentModelIndex
KEY = Qt.ItemDataRole.UserRole
INDENT = 14


class Tree(QTreeWidget):
    chosen = Signal(object)
    """An `Entry`. Several tags, picked with Ctrl, come as one whose scope has them all."""
    feed_dropped = Signal(int, str)

    def __init__(self, folded: set[str]) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.entries: dict[Key, Entry] = {}
        self.tags: Sequence[Tag] = ()
        self.folded = folded
        self.outlined: Key | None = None
        self._rows: dict[Key, QTreeWidgetItem] = {}
        self._shape: list[tuple[Key, int]] = []
        self.setAccessibleName("Views, tags and feeds")
        self.setItemDelegate(_Row(self))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setDragDropMode(self.DragDropMode.InternalMove)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setStyleSheet("QTreeView::item:selected, QTreeView::branch { background: transparent; }")
        self.itemSelectionChanged.connect(self._announce)
        self.itemCollapsed.connect(lambda item: self.folded.add(item.data(0, KEY)))
        self.itemExpanded.connect(lambda item: self.folded.discard(item.data(0, KEY)))

    def show_entries(self, roots: list[Entry], tags: Sequence[Tag]) -> None:
        every = flattened(roots)
        self.entries, self.tags = {entry.key: entry for entry in every}, tags
        if (shape := [(entry.key, len(entry.children)) for entry in every]) != self._shape:
            picked, scrolled = self.picked(), self.verticalScrollBar().value()
            self.blockSignals(True)
            self.clear()
            self._rows, self._shape = {}, shape
            self._add(self.invisibleRootItem(), roots)
            self.blockSignals(False)
            self.pick(picked, reveal=False)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def picked(self) -> list[Key]:
        return [key for key, row in self._rows.items() if row.isSelected()]

    def pick(self, keys: Sequence[Key], reveal: bool = True) -> None:
        """Highlight rows without announcing them."""
        self.blockSignals(True)
        self.setAutoScroll(reveal)
        self.clearSelection()
        for key in keys:
            if key in self._rows:
                self.setCurrentItem(self._rows[key], 0, QItemSelectionModel.SelectionFlag.Select)
        self.setAutoScroll(True)
        self.blockSignals(False)

    def outline(self, key: Key | None = None) -> None:
        """Mark the row that a menu is about, which need not be the selected one."""
        self.outlined = key
        self.viewport().update()

    def entry_at(self, index: Index) -> Entry | None:
        kind, _, name = (index.data(KEY) or "").partition(":")
        return self.entries.get((kind, name))

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        entry, left = self.entry_at(index), event.button() == Qt.MouseButton.LeftButton
        on_arrow = event.position().x() < _left(index) + 2
        if left and entry and entry.children and (entry.key[0] == "section" or on_arrow):
            self.setExpanded(index, not self.isExpanded(index))
        elif left and entry:
            if self.selectedIndexes() == [index] and not event.modifiers():
                self._announce()
            super().mousePressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.IgnoreAction)
        index = self.indexAt(event.position().toPoint())
        while (target := self.entry_at(index)) and target.key[0] == "feed":
            index = index.parent()
        if target and (target.key[0] == "folder" or target.key == ("section", "Feeds")):
            for feed in [int(name) for kind, name in self.picked() if kind == "feed"]:
                self.feed_dropped.emit(feed, target.key[1] if target.key[0] == "folder" else "")

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (entry := self.entry_at(self.indexAt(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(f"{entry.title}\n{entry.note}".strip()), self)
            return True
        return super().viewportEvent(event)

    def _add(self, parent: QTreeWidgetItem, entries: list[Entry]) -> None:
        flag = Qt.ItemFlag
        for entry in entries:
            row = self._rows[entry.key] = QTreeWidgetItem(parent, [entry.title])
            row.setData(0, KEY, ":".join(entry.key))
            drag = flag.ItemIsDragEnabled if entry.key[0] == "feed" else flag.ItemIsDropEnabled
            row.setFlags(
                flag.ItemIsEnabled
                | drag
                | (flag.NoItemFlags if entry.key[0] == "section" else flag.ItemIsSelectable)
            )
            self._add(row, entry.children)
            row.setExpanded(":".join(entry.key) not in self.folded)

    def _announce(self) -> None:
        picked = [self.entries[key] for key in self.picked()]
        tags = tuple(entry.key[1] for entry in picked if entry.key[0] == "tag")
        if len(picked) > 1 and len(tags) == len(picked):
            self.chosen.emit(replace(picked[0], scope=Scope(" + ".join(tags), tags=tags)))
        elif len(picked) == 1:
            self.chosen.emit(picked[0])


def _left(index: Index) -> int:
    """Where a row's icon starts. Rows in a section are not indented for it."""
    depth = 0
    while (index := index.parent()).isValid():
        depth += 1
    return 22 + INDENT * max(0, depth - 1)


class _Row(QStyledItemDelegate):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + 9)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, c, area, left = self._tree.entry_at(index), colours(), option.rect, _left(index)
        if entry is None:
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        section, middle = entry.key[0] == "section", area.center().y() + 1
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(c.selected))
            painter.drawRoundedRect(area.adjusted(6, 0, -4, 0), 6, 6)
        if entry.key == self._tree.outlined:
            painter.setPen(QColor(c.accent))
            painter.drawRoundedRect(area.toRectF().adjusted(6.5, 0.5, -4.5, -0.5), 6, 6)
        if section:
            area, middle = area.adjusted(0, 6, 0, 0), middle + 3
        if entry.children:
            arrow = "ph.caret-down-bold" if self._tree.isExpanded(index) else "ph.caret-right-bold"
            icon(arrow, c.faint).paint(painter, QRect(left - 13, middle - 5, 10, 10))
        if entry.icon:
            icon(entry.icon, self._tint(entry)).paint(painter, QRect(left, middle - 8, 16, 16))
        text, small = area.adjusted(left + (0 if section else 24), 0, -12, 0), chip_font(option.font)
        small.setWeight(QFont.Weight.DemiBold if section else QFont.Weight.Normal)
        painter.setFont(small)
        painter.setPen(QColor(c.muted))
        if entry.count:
            painter.drawText(
                text, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{entry.count:,}"
            )
            text.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(f"{entry.count:,}") - 8, 0)
        if not section:
            painter.setFont(option.font)
            painter.setPen(QColor(c.text))
        title = painter.fontMetrics().elidedText(
            " ".join(entry.title.split()), Qt.TextElideMode.ElideRight, text.width()
        )
        painter.drawText(text, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, title)
        painter.restore()

    def _tint(self, entry: Entry) -> str:
        if entry.key[0] == "tag":
            return tag_colour(entry.key[1], self._tree.tags).name()
        if entry.icon == "ph.warning":
            return colours().danger
        return colours().accent if entry.key[0] in ("view", "page", "source") else colours().muted
