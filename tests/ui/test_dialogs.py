import json

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLabel, QLineEdit, QMenu

from pim.api.widgets import colours, theme
from pim.library import sample, subscribing
from pim.ui.commands import clash
from tests.server import Reply, Server, item, rss
from tests.ui.driver import wait_for


def drop(driver, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    driver.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *none))


def in_sidebar_menu(driver, row, title):
    driver.go(row)
    edit = next(menu for menu in driver.window.findChildren(QMenu) if menu.title() == "&Edit")
    edit.aboutToShow.emit()
    next(action for action in edit.findChild(QMenu).actions() if action.text() == title).trigger()


def test_a_first_run_offers_starter_feeds(open_window):
    driver = open_window(background=False)
    driver.click("Pick from a starter list…")
    dialog = driver.dialog()
    folder = dialog.tree.topLevelItem(0)
    folder.setCheckState(0, Qt.CheckState.Checked)
    count = folder.childCount()
    driver.click("Subscribe", dialog)
    assert len(driver.library.store.feeds.all()) == count
    assert driver.window.pages.currentWidget() is driver.reader


def test_a_site_with_two_feeds_asks_which_and_a_bad_address_says_why(open_window):
    links = "".join(f'<link rel="alternate" type="application/rss+xml" href="/{name}">' for name in "ab")
    pages = {
        "/": f"<html><head>{links}</head></html>",
        "/a": rss(item("1"), title="A"),
        "/b": rss(item("2"), title="B"),
    }
    driver = open_window(background=False)
    driver.click("Add a feed…")
    dialog = driver.dialog()
    with Server(pages) as site:
        driver.type(site.url("/missing") + "\n")
        wait_for(dialog.problem.text)
        assert driver.library.store.feeds.all() == []
        driver.press("Ctrl+A")
        driver.type(site.url("/") + "\n")
        wait_for(dialog.choice.isVisible)
        dialog.choice.setCurrentIndex(1)
        driver.click("Subscribe", dialog)
        driver.back()
    assert (driver.reader.listing.title.text(), driver.titles()) == ("B", ["2"])


def test_a_feed_is_refreshed_breaks_is_changed_and_is_left(library, open_window):
    with Server({"/feed": rss(item("One", guid="1"), title="Log")}) as site:
        subscribing.subscribe(library, site.url("/feed"))
        driver = open_window(background=False)
        site.pages["/feed"] = rss(item("Two", guid="2"), title="Log")
        driver.press("R")
        wait_for(lambda: driver.titles() == ["Two", "One"] and driver.messages)
        site.pages["/feed"] = Reply(status=404)
        driver.press("R")
        driver.go("Broken feeds")
    assert any("It last worked on" in each.text() for each in driver.window.broken.findChildren(QLabel))
    driver.click("Settings…", driver.window.broken)
    dialog = driver.dialog()
    dialog.name.setText("Diary")
    dialog.folder.setCurrentText("Home/Old")
    driver.click("Save", dialog)
    driver.back()
    assert driver.count("folder", "Home") == 2
    in_sidebar_menu(driver, "Diary", "Unsubscribe")
    assert library.store.feeds.all() == []
    driver.click("Undo")
    assert [feed.title for feed in library.store.feeds.all()] == ["Diary"]


def test_a_dropped_file_is_imported_after_a_question_about_dates_and_exported(open_window, tmp_path):
    (tmp_path / "in.csv").write_text("title,date,tags\nKiln,01/02/2024,clay\n")
    driver = open_window(background=False)
    drop(driver, tmp_path / "in.csv")
    driver.click("Day first: 1 February", driver.dialog())
    driver.back()
    wait_for(lambda: driver.titles() == ["Kiln"])
    in_sidebar_menu(driver, "clay", "Rename or merge…")
    driver.dialog()
    driver.type("pottery\n")
    driver.window.transfer.export(tmp_path / "out.jsonl", "jsonl")
    wait_for(lambda: any(message.startswith("Exported") for message in driver.messages))
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["date"][:7], row["tags"]) == ("2024-02", ["pottery"])


def test_settings_rebind_keys_refuse_a_clash_and_are_remembered(library, open_window):
    sample.fill(library)
    driver = open_window(background=False)
    driver.press("Ctrl+,")
    dialog = driver.dialog()
    dialog.fields["theme"].setCurrentText("Dark")
    dialog.keys.fields["next"].setKeySequence(QKeySequence("S"))
    driver.click("Save", dialog)
    assert "“Next item” and “Star or unstar”" in dialog.problem.text()
    dialog.keys.fields["next"].setKeySequence(QKeySequence("W"))
    driver.click("Save", dialog)
    driver = open_window(background=False)
    driver.press("J")
    assert driver.reader.detail.item is None
    driver.press("W")
    assert driver.reader.detail.item
    assert colours() is theme.DARK


@pytest.mark.parametrize(
    "command", ["", "new_feed", "settings", "save_search", "jump", "keys", "new_tag", "restore"]
)
def test_every_control_has_a_name_and_no_default_keys_clash(library, open_window, command):
    driver = open_window(background=False)
    assert clash(driver.window.commands, {}) is None
    if command:
        driver.window.commands.trigger(command)
    holder = driver.dialog() if command else driver.window
    controls = [
        c
        for kind in (QAbstractButton, QLineEdit, QComboBox, QAbstractItemView)
        for c in holder.findChildren(kind)
    ]
    reachable = [
        c
        for c in controls
        if c.focusPolicy() & Qt.FocusPolicy.TabFocus and not (c.focusProxy() or c.isHidden())
    ]
    named = [c for c in reachable if c.accessibleName() or (isinstance(c, QAbstractButton) and c.text())]
    assert [
        c
        for c in reachable
        if c not in named and c.window() is holder and not isinstance(c.parent(), QLineEdit)
    ] == []
