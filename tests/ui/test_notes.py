import pytest
from PySide6.QtCore import QUrl

from pim.library import notes
from pim.model import Item
from tests.ui.driver import wait_for


@pytest.fixture
def driver(library, open_window):
    library.store.items.add([Item("Tide tables", "High water at noon.", url="https://example.org/tides")])
    library.index.sync()
    return open_window(background=False)


def stored(driver, id=2):
    return driver.library.store.reader.get(id)


def test_a_note_saves_itself_with_its_tags_links_and_lists(driver):
    driver.press("Ctrl+N")
    driver.type("Harbour\n- sail #boats\nsee [[tid")
    driver.press("Return")
    wait_for(lambda: stored(driver).text.endswith("]]"))
    note = stored(driver)
    assert (note.title, note.text, note.tags) == (
        "Harbour",
        "- sail #boats\n- see [[Tide tables]]",
        ("boats",),
    )
    driver.press("Ctrl+E")
    driver.reader.detail.article.anchorClicked.emit(QUrl("wiki:Tide%20tables"))
    assert driver.reader.detail.item.title == "Tide tables"


@pytest.mark.parametrize("leave", ["Ctrl+1", "Ctrl+7", "Ctrl+Q"])
def test_leaving_at_once_loses_nothing(driver, leave):
    driver.press("Ctrl+N")
    driver.type("T\nlast words")
    driver.press(leave)
    assert stored(driver).text == "last words"


def test_an_untouched_new_note_leaves_no_trace(driver):
    driver.press("Ctrl+N", "Ctrl+6")
    wait_for(lambda: driver.titles() == ["Tide tables"])


def test_the_row_of_a_note_that_was_just_discarded_opens_nothing(driver):
    driver.press("Ctrl+N")
    blank = driver.reader.detail.item.id
    driver.reader.open(1)
    driver.reader.open(blank)
    assert driver.reader.detail.item is None


def test_opening_a_note_does_not_rewrite_it(driver):
    id = notes.create(driver.library, "Odd", "a\u00a0b\r\n# c")
    driver.window.show_item(id)
    driver.window.commands.trigger("dark")
    driver.press("Ctrl+1")
    assert stored(driver).text == "a\u00a0b\r\n# c"


def test_a_selection_is_quoted_and_linked_both_ways(driver):
    driver.press("J")
    driver.reader.detail.article.find("High water")
    driver.press("Q")
    assert stored(driver).text.startswith("> High water\n\n— [[Tide tables]]")
    driver.window.show_item(1)
    strip = driver.reader.detail.context
    wait_for(lambda: strip.tabs.tabText(strip.tabs.count() - 1) == "Backlinks (1)")


def test_an_outside_edit_shows_and_a_version_is_restored(driver, run):
    driver.window.show_item(notes.create(driver.library, "Plan", "first draft"))
    run("edit", 2, "-", input="second draft")
    body = driver.reader.detail.editor.body
    wait_for(lambda: body.toPlainText() == "second draft")
    driver.press("Ctrl+H")
    driver.click("Restore", driver.dialog())
    assert body.toPlainText() == "first draft"


def test_a_note_begun_from_a_preview_stays_in_the_editor(driver):
    driver.window.show_item(notes.create(driver.library, "Plan", "[[New]]"))
    driver.press("Ctrl+E")
    driver.reader.detail.article.anchorClicked.emit(QUrl("wiki:New"))
    driver.reader.detail.editor.body.setFocus()
    driver.type("hello")
    wait_for(lambda: driver.reader.detail.item.text == "hello")
    assert driver.reader.detail.is_editing()


def test_a_new_title_reaches_links_when_it_is_finished(driver):
    driver.window.show_item(notes.create(driver.library, "Plan", "x"))
    index = notes.create(driver.library, "Index", "[[Plan]]")
    driver.reader.detail.editor.title.setFocus()
    driver.press("End")
    driver.type("ets\n")
    assert stored(driver, index).text == "[[Planets]]"
