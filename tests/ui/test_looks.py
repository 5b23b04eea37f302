import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QFrame, QToolButton

from pim.api.widgets import colours
from pim.library import notes, tagging
from pim.model import Item
from pim.ui.reader import document
from tests.ui.driver import wait_for


@pytest.fixture
def driver(library, open_window):
    library.store.items.add([Item("Tide tables", "High water at noon.\n\n" * 200)])
    for name in ("australia", "life", "lisp", "politics"):
        tagging.create(library, name)
    library.index.sync()
    return open_window(background=False)


def test_a_bar_has_a_line_under_it(driver):
    image = driver.reader.listing.findChild(QFrame, "bar").grab().toImage()
    assert image.pixelColor(2, image.height() - 1).name() == colours().line


@pytest.mark.parametrize(
    ("keys", "tag"),
    [(["Tab"], "life"), (["Down", "Down"], "lisp"), (["Down", "Down", "Tab"], "lisp"), ([], "li")],
)
def test_completion_shows_every_match_and_prefers_a_beginning(driver, keys, tag):
    driver.press("J", "T")
    driver.type("li")
    popup = wait_for(QApplication.activePopupWidget)
    assert (popup.model().rowCount(), popup.verticalScrollBar().maximum()) == (4, 0)
    driver.press(*keys, "Return")
    assert driver.reader.detail.item.tags == (tag,)


def test_tab_goes_from_the_list_through_the_tags_to_their_field(driver):
    tagging.set_tags(driver.library, [1], add=["life", "lisp"])
    driver.press("J")
    names = []
    for _ in range(4):
        driver.press("Tab")
        names.append(QApplication.focusWidget().accessibleName())
    assert names == ["life, confirmed", "lisp, confirmed", "Add a tag", "Star"]


def test_leaving_a_search_takes_its_clear_button_away(driver):
    driver.press("/")
    driver.type("tide")
    buttons = driver.reader.listing.search.findChildren(QToolButton)
    wait_for(lambda: sum(each.isVisible() for each in buttons) == 2)
    driver.go("Starred")
    wait_for(lambda: sum(each.isVisible() for each in buttons) == 1)
    assert driver.titles() == []


def test_the_stacked_layout_leaves_the_article_most_of_the_height(driver):
    driver.press("J")
    width = driver.reader.listing.width()
    driver.window.commands.trigger("stacked")
    wait_for(lambda: driver.reader.listing.height() < driver.reader.detail.article.height() < 500)
    driver.window.commands.trigger("wide")
    wait_for(lambda: driver.reader.listing.width() == width)


def test_a_long_title_wraps_above_text_that_lines_up_with_it(driver):
    editor = driver.reader.detail.editor
    driver.window.show_item(notes.create(driver.library, "Short", "one\ntwo"))
    QApplication.processEvents()
    one_line = editor.title.height()
    left = [
        each.viewport().mapTo(editor, each.cursorRect().topLeft()).x() for each in (editor.title, editor.body)
    ]
    assert left[0] == left[1]
    editor.title.setFocus()
    QApplication.clipboard().setText("Two pasted\nlines, which are together too long for the pane. ")
    driver.press("Ctrl+V", "Return")
    assert editor.title.height() > 1.8 * one_line
    assert driver.library.store.reader.get(2).title.startswith("Two pasted lines, which")
    assert editor.body.hasFocus()


def test_undo_in_a_note_stops_at_its_stored_text(driver):
    body = driver.reader.detail.editor.body
    driver.window.show_item(notes.create(driver.library, "Short", "one\ntwo"))
    body.setFocus()
    driver.type("x")
    for _ in range(3):
        body.undo()
    assert body.toPlainText() == "one\ntwo"
    assert body.document().lastBlock().blockFormat().lineHeight() > 100


def test_a_missing_picture_leaves_no_hole(driver):
    blank = driver.reader.detail.article.loadResource(
        QTextDocument.ResourceType.UnknownResource.value, QUrl("x")
    )
    page = QTextDocument()
    page.addResource(QTextDocument.ResourceType.ImageResource, QUrl("x"), blank)
    page.setHtml('<img src="x" width="600">')
    assert page.size().height() < 50


def test_the_byline_names_nobody_twice_and_keeps_its_date_together():
    html = document.page(Item("T", author="الجزيرة", feed_title="الجزيرة", date=86_400 * 400), images=False)
    assert html.count("الجزيرة") == 1
    assert "الجزيرة · \u200e" in html


def test_space_scrolls_the_item_under_review(driver):
    page = driver.window.review
    driver.window.start()
    driver.press("Ctrl+7")
    wait_for(lambda: page.current and page.article.verticalScrollBar().maximum())
    driver.press("Space")
    assert page.article.verticalScrollBar().value() > 0


def test_text_outside_a_paragraph_is_spaced_like_the_rest(driver):
    article = driver.reader.detail.article
    article.show_item(Item("T", html="loose<p>wrapped</p>loose again"))
    blocks = [article.document().find(word).blockFormat() for word in ("wrapped", "loose", "again")]
    assert len({block.lineHeight() for block in blocks}) == 1


def test_a_right_to_left_title_starts_at_the_right_of_its_row(driver):
    driver.library.store.items.add([Item("تقرير", date=4_000_000_000)])
    driver.reader.listing.reload()
    image, line = driver.reader.list.viewport().grab().toImage(), driver.reader.list.fontMetrics().height()
    inked = [
        x
        for x in range(24, image.width())
        for y in range(line)
        if image.pixelColor(x, 9 + y).lightness() < 128
    ]
    assert min(inked) > image.width() / 2
