import pytest

from pim.library.importing import import_items
from pim.ui.review.page import AHEAD
from tests.stories import stories, story, subject_of
from tests.ui.driver import wait_for


@pytest.fixture
def driver(library, open_window):
    import_items(library, stories(tagged=8, untagged=25))
    driver = open_window()
    driver.settle()
    return driver


def review(driver):
    driver.go("Review")
    wait_for(lambda: driver.window.review.current)
    return driver.window.review


def test_a_long_run_by_keyboard_never_moves_a_row(driver):
    page, before = review(driver), []
    for _ in range(40):
        item = driver.library.store.reader.get(wait_for(lambda: page.current))
        assert page.queue[: len(before)] == before
        assert page.verdict.ticked() == [subject_of(item)]
        before = list(page.queue)
        driver.press("Return")
    assert sum(driver.count("tag", name) for name in ("space", "baking", "cycling")) == 24 + 40


def test_skip_teaches_nothing_none_fit_rejects_and_undo_goes_back(driver):
    page, get = review(driver), driver.library.store.reader.get
    skipped = page.current
    driver.press("J")
    refused = page.current
    driver.press("X")
    assert (get(skipped).reviewed, get(skipped).rejected) == (False, ())
    assert (get(refused).reviewed, get(refused).rejected) == (True, (subject_of(get(refused)),))
    driver.press("Ctrl+Z")
    assert (page.current, get(refused).reviewed, get(refused).rejected) == (refused, False, ())


def test_the_mouse_can_do_it_all_and_sees_why(driver):
    page = review(driver)
    item, row = page.current, page.verdict.rows[0]
    assert "like “" in wait_for(lambda: row.choice.why)
    driver.click(row.accessibleName())
    driver.click(page.verdict.buttons["accept"].text())
    assert driver.library.store.reader.get(item).rejected


def test_a_suggestion_is_taken_by_its_number_while_reading(driver):
    driver.press("J")
    offers = wait_for(lambda: driver.reader.detail.tags.offers)
    driver.press("1")
    assert driver.reader.detail.item.tags == (offers[0],)


def test_suggestions_appear_while_a_note_is_written(driver):
    driver.press("Ctrl+N")
    driver.type("Tonight\ncomet orbit telescope galaxy nebula")
    assert wait_for(lambda: driver.reader.detail.tags.offers) == ["space"]


def test_a_tag_from_its_name_is_filled_in_bulk(driver):
    import_items(driver.library, [story("chess", n) for n in range(10)])
    driver.settle()
    driver.press("Ctrl+T")
    driver.dialog()
    driver.type("gambit checkmate\n")
    driver.back()
    cards = driver.window.cards
    wait_for(lambda: cards.name == "gambit checkmate" and len(cards.list.rows.ids))
    cards.list.clearSelection()
    for row in range(3):
        driver.click_row(cards.list, cards.list.rows.index(row))
    driver.click("These fit")
    driver.go("gambit checkmate")
    assert [subject_of(it) for it in driver.library.store.reader.load(driver.reader.listing.ids)] == [
        "chess"
    ] * 3


def test_with_no_tags_a_key_phrase_becomes_one_by_a_key(library, open_window):
    import_items(library, stories(tagged=0, untagged=6))
    driver = open_window()
    driver.press("J")
    offers = wait_for(lambda: driver.reader.detail.tags.offers)
    assert library.store.tags.all() == []
    driver.press("1")
    assert [tag.name for tag in library.store.tags.all()] == offers[:1]


def test_the_question_follows_changes_made_elsewhere(driver, run):
    page, get = review(driver), driver.library.store.reader.get
    item = get(page.current)
    run("tag", item.id, "--remove", subject_of(item), "--add", "mine")
    wait_for(lambda: page.verdict.ticked() == ["mine"])
    driver.press("Return")
    assert (get(item.id).tags, get(item.id).rejected) == (("mine",), (subject_of(item),))
    trashed = page.current
    run("trash", trashed)
    wait_for(lambda: page.current not in (None, trashed))


def test_skipping_keeps_the_queue_full(driver):
    page = review(driver)
    for _ in range(30):
        driver.press("J")
        wait_for(lambda: len(page.queue) - page.queue.index(page.current) > AHEAD)
