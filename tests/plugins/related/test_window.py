from PySide6.QtWidgets import QAbstractButton

from pim.library import subscribing
from pim_plugins.related.panel import RelatedPanel
from tests.plugins.related.subjects import WORDS, fill
from tests.server import Server, item, rss
from tests.ui.driver import wait_for

COPIED = item("The orbit of a comet", link="https://example.org/comet", body="A comet and its orbit.")


def test_the_strip_compares_and_opens_and_the_list_offers_more(library, open_window, run):
    ids = fill(library)
    run("mark", ids["bikes"][0], "--star")
    driver = open_window()
    driver.window.show_item(ids["sky"][0])
    panel = wait_for(lambda: driver.window.findChild(RelatedPanel))
    listed = panel.items.list
    wait_for(listed.isVisible)
    near = listed.rows.ids.tolist()
    assert set(near) <= set(ids["sky"][1:])

    listed.go_to_row(1)
    driver.click("Compare with this item")
    wait_for(lambda: panel.card.verdict.text().endswith(listed.rows.captions[near[1]]))
    driver.click("Back")
    driver.click_row(listed, listed.rows.index(0))
    wait_for(lambda: ids["sky"][0] in listed.rows.ids)
    assert driver.reader.list.current() == near[0]

    driver.go("For you")
    wait_for(lambda: set(driver.reader.listing.ids) <= set(ids["bikes"][1:]))
    assert len(driver.reader.listing.ids) > 10

    driver.window.search("yeast")
    driver.settle()
    driver.click("Search by meaning")
    wait_for(lambda: set(driver.reader.listing.ids) >= set(ids["bread"]))


def test_the_meaning_page_tags_searches_and_compares(library, open_window, rows):
    ids = fill(library)
    driver = open_window()
    driver.window.explore.pick("Meaning")
    driver.go("Explore")
    view = driver.window.explore.view()

    view.text.text.setPlainText("The comet's orbit")
    results = view.text.results
    wait_for(results.items.isVisible)
    ticked = set(results.items.selected().tolist())
    driver.click(results.tag.text())
    driver.dialog()
    driver.type("astronomy\n")
    driver.back()
    assert {row["id"] for row in rows("search", "tag:astronomy")} == ticked
    assert set() < ticked <= set(ids["sky"])

    driver.click("Compare two items")
    view.pair.one.query.setText("yeast")
    view.pair.other.query.setText("comet")
    wait_for(lambda: view.pair.card.verdict.text().startswith("Far apart"))

    driver.click("Related words")
    view.words.word.setText("zeppelin")
    wait_for(lambda: "No item has" in view.words.results.notice.text.text())
    view.words.word.setText("pedal")
    wait_for(view.words.results.items.isVisible)
    driver.settle()
    buttons = view.findChildren(QAbstractButton)
    word = next(each.text() for each in buttons if each.text() in WORDS["bikes"])
    driver.click(word)
    assert driver.reader.listing.search.text() == word


def test_results_list_a_story_once(library, open_window):
    fill(library)
    with Server({"/a": rss(COPIED), "/b": rss(COPIED)}) as site:
        for path in ("/a", "/b"):
            subscribing.subscribe(library, site.url(path))
    driver = open_window()
    driver.window.explore.pick("Meaning")
    driver.go("Explore")
    tab = driver.window.explore.view().text
    tab.text.setPlainText("The comet's orbit")
    wait_for(tab.results.items.isVisible)
    titles = [each.title for each in library.store.reader.load(tab.results.items.rows.ids)]
    assert titles.count("The orbit of a comet") == 1
