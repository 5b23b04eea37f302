import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from pim.library import subscriptions
from pim.library.importing import import_items
from pim.model import Item
from tests.stories import stories, story
from tests.ui.driver import wait_for

FEED = "https://example.org/feed"


@pytest.fixture
def driver(library, open_window):
    import_items(library, [story("space", n, feed=FEED, feed_title="Sky") for n in range(5)])
    return open_window(background=False)


def unread(driver):
    return driver.count("view", "unread")


def test_keys_move_read_and_star_without_rows_leaving(driver):
    titles = driver.titles()
    driver.press("J", "J", "S", "K")
    assert driver.reader.detail.item.title == titles[0]
    wait_for(lambda: unread(driver) == 3)
    assert (driver.titles(), driver.count("view", "starred")) == (titles, 1)
    driver.press("M", "N")
    assert driver.reader.detail.item.title == titles[2]
    driver.press("Space")
    assert driver.reader.detail.item.title == titles[3]


def test_mark_all_read_is_undone_by_key_and_spares_what_was_read_before(driver):
    driver.press("J", "Shift+A")
    assert (unread(driver), driver.titles()) == (0, [])
    assert driver.reader.listing.notice.heading.text() == "All caught up"
    driver.press("Ctrl+Z")
    assert (unread(driver), len(driver.titles())) == (4, 4)


def test_new_items_wait_while_one_is_read(driver, run, tmp_path):
    driver.press("J", "J")
    titles, reading = driver.titles(), driver.reader.list.current()
    (tmp_path / "new.jsonl").write_text('{"title": "Just in"}')
    run("import", tmp_path / "new.jsonl")
    wait_for(driver.reader.listing.arrivals.isVisible)
    assert (driver.titles(), driver.reader.list.current()) == (titles, reading)
    driver.click("Show 1 new item")
    assert driver.titles()[0] == "Just in"


def test_single_keys_are_text_in_a_field(driver):
    driver.press("J", "T")
    driver.type("jksm 1\n")
    item = driver.reader.detail.item
    assert (item.tags, item.starred, item.title) == (("jksm 1",), False, driver.titles()[0])
    driver.press("S")
    assert driver.reader.detail.item.starred


def test_a_selection_is_tagged_in_one_step_and_tags_combine(driver):
    driver.press("J", "T")
    driver.type("first\n")
    driver.press("Ctrl+A", "T")
    driver.dialog()
    driver.type("work/all\n")
    driver.back()
    assert driver.count("tag", "work") == 5
    driver.go("work")
    driver.go("first", Qt.KeyboardModifier.ControlModifier)
    assert (driver.reader.listing.scope.tags, len(driver.titles())) == (("first", "work"), 1)
    driver.press("Ctrl+Z")
    assert [tag.name for tag in driver.library.store.tags.all()] == ["first"]


def test_the_trash_takes_and_gives_back(driver):
    titles = driver.titles()
    driver.press("J", "Del")
    assert (driver.titles(), driver.reader.detail.item.title) == (titles[1:], titles[1])
    driver.go("Trash")
    driver.press("J", "Del")
    driver.go("All items")
    assert driver.titles() == titles


def test_the_original_opens_only_on_the_web(driver, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()) or True)
    driver.press("J", "V")
    driver.window.show_item(driver.library.store.items.add([Item("Local", url="file:///etc/passwd")])[0])
    driver.press("V")
    assert opened == ["https://example.org/space/4"]
    assert driver.messages == ["Only web and mail addresses are opened."]


def test_search_as_you_type_with_a_spelling_and_a_saved_count(library, open_window):
    import_items(library, stories(2, 2))
    driver = open_window()
    driver.settle()
    driver.press("/")
    driver.type("telesc")
    found = driver.titles()
    assert found
    driver.type("pe")
    driver.click(wait_for(lambda: driver.reader.listing.refinements.spelling.text()))
    assert (driver.reader.listing.query, sorted(driver.titles())) == ("telescope", sorted(found))
    driver.press("Return")
    assert driver.reader.detail.article.extraSelections()
    driver.press("Ctrl+S")
    driver.dialog()
    driver.press("Return")
    driver.back()
    assert driver.count("search", "telescope") == len(found)


def test_jump_reaches_feeds_and_commands(driver):
    subscriptions.rename(driver.library, 1, "Night <b>sky</b>")
    wait_for(lambda: driver.window.sidebar.tree.entries["feed", "1"].title != "Sky")
    for typed in ("night", "stacked"):
        driver.press("Ctrl+P")
        driver.dialog()
        driver.type(f"{typed}\n")
        driver.back()
    assert driver.reader.listing.title.text() == "Night <b>sky</b>"
    assert driver.reader.orientation() == Qt.Orientation.Vertical


def test_the_list_model_is_sound(driver, qtmodeltester):
    qtmodeltester.check(driver.reader.list.rows)
    driver.reader.list.show_items([*driver.reader.listing.ids, 99])
    assert driver.reader.list.rows.index(5).data() == "Not available"


def test_undo_keeps_the_reading_place_and_brings_a_trashed_row_back(driver):
    titles = driver.titles()
    driver.press("J", "J", "J", "S", "Ctrl+Z")
    assert (driver.titles(), driver.reader.detail.item.title) == (titles, titles[2])
    driver.press("Del", "Ctrl+Z")
    assert driver.titles() == titles


def test_an_undo_button_goes_once_it_would_undo_something_else(driver):
    driver.press("J", "Del")
    assert driver.window.toast.isVisible()
    driver.press("S")
    assert not driver.window.toast.isVisible()


def test_emptying_the_trash_with_an_item_open(driver):
    driver.press("Ctrl+A", "Del")
    driver.go("Trash")
    driver.press("J")
    driver.window.commands.trigger("empty_trash")
    driver.click("Delete", driver.dialog())
    assert (driver.titles(), driver.reader.detail.item) == ([], None)
