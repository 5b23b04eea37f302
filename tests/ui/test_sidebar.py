import time

import pytest
from PySide6.QtCore import Qt

from pim.api.widgets.theme import SERIES, tag_colour
from pim.jobs.messages import Lane
from pim.library import subscribing, subscriptions, tagging
from pim.library.importing import import_items
from tests.server import Reply, Server, item, rss
from tests.stories import story
from tests.ui.driver import wait_for


@pytest.fixture
def driver(library, open_window):
    import_items(
        library, [story("space", n, feed="https://example.org/f", feed_title="Sky") for n in range(5)]
    )
    tagging.set_tags(library, [1, 2], add=["sky/moon"])
    tagging.set_tags(library, [3], add=["stars"])
    subscriptions.move(library, 1, "Science")
    return open_window(background=False)


def browsing(driver):
    listing = driver.reader.listing
    return listing.title.text(), len(listing.ids), driver.window.sidebar.tree.picked()


@pytest.mark.parametrize("reading", [False, True])
@pytest.mark.parametrize(
    ("browsed", "renamed", "action", "new", "after"),
    [
        ("moon", "moon", "Rename or merge…", "luna", ("luna", 2, [("tag", "luna")])),
        ("moon", "sky", "Rename or merge…", "night", ("night/moon", 2, [("tag", "night/moon")])),
        ("moon", "moon", "Rename or merge…", "STARS", ("stars", 3, [("tag", "stars")])),
        ("Science", "Science", "Rename…", "Work", ("Work", 5, [("folder", "Work")])),
    ],
)
def test_the_list_follows_a_rename_and_its_undoing(driver, reading, browsed, renamed, action, new, after):
    driver.go(browsed)
    driver.press(*["J"] * reading)
    before, open_item = browsing(driver), driver.reader.list.current()
    driver.offer(renamed, action)
    driver.dialog()
    driver.type(f"{new}\n")
    driver.back()
    wait_for(lambda: browsing(driver) == after)
    assert driver.reader.list.current() == open_item
    if new != "STARS":
        driver.press("Ctrl+Z")
        wait_for(lambda: browsing(driver) == before)


def test_a_renamed_tag_keeps_its_colour(driver):
    tags = driver.library.store.tags
    before = tag_colour("sky/moon", tags.all())
    driver.offer("sky", "Rename or merge…")
    driver.dialog()
    driver.type("night\n")
    assert tag_colour("night/moon", tags.all()) == before


def test_a_tag_takes_one_of_the_apps_colours(driver):
    driver.offer("stars", "Colour…")
    driver.click(SERIES[7], driver.dialog())
    driver.back()
    assert driver.library.store.tags.get("stars").colour == SERIES[7]


def test_a_row_is_outlined_while_its_menu_is_open(driver):
    tree = driver.window.sidebar.tree
    row = tree.findItems("stars", Qt.MatchFlag.MatchRecursive)[0]
    tree.customContextMenuRequested.emit(tree.visualItemRect(row).center())
    assert tree.outlined == ("tag", "stars")
    driver.press("Esc")
    assert tree.outlined is None


def test_an_open_feed_says_why_it_is_broken_until_it_works(driver):
    problem, good = driver.reader.listing.problem, rss(item("News"))
    with Server({"/feed": good}) as site:
        subscribing.subscribe(driver.library, site.url("/feed"))
        driver.window.desk.look()
        entry = wait_for(lambda: driver.window.sidebar.tree.entries.get(("feed", "2")))
        driver.go(entry.title)
        assert not problem.isVisible()
        site.pages["/feed"] = Reply(status=404)
        driver.offer(entry.title, "Refresh")
        wait_for(problem.isVisible)
        assert "It last worked on" in problem.text()
        site.pages["/feed"] = good
        driver.offer(entry.title, "Refresh")
        wait_for(problem.isHidden)


def test_the_tools_have_a_section_and_take_the_focus(driver):
    window = driver.window
    tools = window.sidebar.tree.entries["section", "Tools"]
    assert [entry.title for entry in tools.children] == ["Review", "Report cards", "Explore"]
    assert [view.title for view in window.explore.views][:3] == ["Clusters", "Topics", "Map"]
    driver.press("Ctrl+8", "Down")
    assert window.cards.name == "stars"


def test_a_tag_without_items_leads_to_its_own_card(driver):
    driver.window.desk.act(tagging.create, "zoo")
    driver.go("zoo")
    driver.click("Report card")
    assert driver.window.cards.name == "zoo"


def endless(library, step, progress):
    while True:
        progress(step, 0, 0)
        time.sleep(0.02)


def test_the_activity_strip_shows_and_stops_the_users_own_job_first(driver):
    jobs, strip = driver.window.desk.jobs, driver.window.sidebar.activity
    jobs.run("import", Lane.LONG, endless, "Importing", shown="Importing")
    jobs.run("index", Lane.INDEX, endless, "Indexing", shown="Indexing")
    wait_for(lambda: all(time.monotonic() - each.started > 1 for each in jobs.running.values()))
    jobs.activity.emit()
    assert strip.step.text() == "Importing"
    driver.click("Stop")
    assert strip.step.text() == "Indexing"
