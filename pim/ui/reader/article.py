"""The article view. It runs nothing and reads no file: every resource comes through `Pictures`."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QFontInfo, QImage, QResizeEvent, QTextCursor, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QMenu, QTextBrowser, QTextEdit, QToolTip

from pim.api.widgets import colours, tooltip
from pim.api.widgets.item_row import qt_length
from pim.model import Item
from pim.ui.desk import Desk, later
from pim.ui.links import SCHEMES
from pim.ui.measure import side_margin, text_font, text_width, zoom
from pim.ui.reader import document
from pim.ui.reader.pictures import Pictures

MOST_HIGHLIGHTS = 300
LINE_HEIGHT = 1.6


class ArticleView(QTextBrowser):
    followed = Signal(str)
    quoted = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__(openLinks=False)
        self._desk, self._item = desk, Item()
        self._images: dict[str, QImage] = {}
        self._pictures = Pictures(desk, self)
        self._pictures.ready.connect(self._add_picture)
        self._relayout = later(
            self, 40, lambda: self.document().markContentsDirty(0, self.document().characterCount())
        )
        self.setAccessibleName("Article")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.anchorClicked.connect(lambda url: self.followed.emit(_address(url)))
        self.highlighted.connect(self._show_address)
        desk.restyled.connect(lambda: self.show_item(self._item))

    def show_item(self, item: Item) -> None:
        """The same item again keeps its place and its pictures."""
        settings, same = self._desk.library.settings, item.id == self._item.id
        place = self.verticalScrollBar().value() if same else 0
        if not same:
            self._images = {}
            self._pictures.start(item.id)
        self._item, old = item, self.document()
        font, page = text_font(self.font(), settings), QTextDocument(self)
        page.setUndoRedoEnabled(False)
        page.setDefaultFont(font)
        line_height = round(LINE_HEIGHT * QFontInfo(font).pixelSize())
        page.setDefaultStyleSheet(document.style_sheet(colours(), line_height))
        page.setIndentWidth(24)
        page.setHtml(document.page(item, settings.images or item.kind == "note"))
        _space_loose_text(page, line_height)
        self._centre(page)
        self.setExtraSelections([])
        replaced = old.parent() is self
        self.setDocument(page)
        if replaced:
            old.deleteLater()
        self.verticalScrollBar().setValue(place)

    def highlight(self, spans: Sequence[tuple[int, int]], text: str) -> None:
        """Mark spans of `text`, which is `toPlainText()`."""
        marks = []
        for start, end in spans[:MOST_HIGHLIGHTS]:
            mark, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
            cursor.setPosition(qt_length(text[:start]))
            cursor.setPosition(qt_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
            mark.cursor = cursor
            mark.format.setBackground(QColor(colours().mark))
            marks.append(mark)
        self.setExtraSelections(marks)

    def selection(self) -> str:
        return self.textCursor().selection().toPlainText().replace("\ufffc", "").strip()

    def scroll_on(self) -> bool:
        """Down by a screen. False if the end was already in view."""
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + bar.pageStep() - 48)
        return bar.value() > before

    def loadResource(self, type: int, name: QUrl | str) -> Any:
        url = _address(QUrl(name))
        if url not in self._images and type == QTextDocument.ResourceType.ImageResource.value:
            self._pictures.ask(url, round(text_width(self._desk.library.settings) * self.devicePixelRatioF()))
        # Given nothing, Qt would try the name as a local file. Flat, or a width would leave a hole.
        blank = QImage(32, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return self._images.get(url, blank)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._centre(self.document())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif abs(event.angleDelta().y()) >= 60:
            zoom(self._desk, 1 if event.angleDelta().y() > 0 else -1)

    def _centre(self, page: QTextDocument) -> None:
        # The pane's width rather than the viewport's, so that a scroll bar doesn't shift the text.
        side = side_margin(self.width(), self._desk.library.settings)
        if page.documentMargin() != side:
            page.setDocumentMargin(side)  # Pictures fit themselves to this margin, not to the frame's.
            frame = page.rootFrame().frameFormat()
            frame.setTopMargin(16)
            frame.setBottomMargin(24)
            page.rootFrame().setFrameFormat(frame)

    def _add_picture(self, url: str, image: QImage) -> None:
        if not image.isNull():
            image.setDevicePixelRatio(max(1.0, image.width() / text_width(self._desk.library.settings)))
            self._images[url] = image
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(url), image)
            if not self._relayout.isActive():
                self._relayout.start()

    def _show_address(self, url: QUrl) -> None:
        outside = url.scheme() in SCHEMES
        QToolTip.showText(self.cursor().pos(), tooltip(_address(url)[:300]) if outside else "", self)

    def _offer_menu(self, point: QPoint) -> None:
        menu: QMenu = self.createStandardContextMenu(point)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.selection():
            menu.addAction("Quote in a note").triggered.connect(self.quoted)
        menu.popup(self.mapToGlobal(point))


def _space_loose_text(page: QTextDocument, line_height: int) -> None:
    """Many feeds leave text outside any paragraph, where no style sheet reaches it."""
    block = page.firstBlock()
    while block.isValid():
        look, cursor = block.blockFormat(), QTextCursor(block)
        if block.length() > 1 and not look.lineHeight() and not cursor.currentTable():
            look.setLineHeight(line_height, look.LineHeightTypes.MinimumHeight.value)
            cursor.setBlockFormat(look)
        block = block.next()


def _address(url: QUrl) -> str:
    return bytes(url.toEncoded().data()).decode()
