from tests.server import Server, item, rss
from tests.stories import stories, subject_of
from tests.ui.driver import wait_for


def subscribe(driver, url, categories):
    driver.press("Ctrl+L")
    dialog = driver.dialog()
    driver.type(url)
    dialog.categories.setChecked(categories)
    driver.press("Return")
    driver.back()


def test_from_a_feed_server_to_an_accepted_and_a_corrected_tag(session, open_window):
    entries = {True: [], False: []}
    for each in stories(tagged=8, untagged=3):
        entries[bool(each.tags)].append(item(each.title, link=each.url, body=each.text, categories=each.tags))
    pages = {"/old": rss(*entries[True], title="Archive"), "/new": rss(*entries[False], title="Fresh")}
    driver = open_window()
    with Server(pages) as site:
        subscribe(driver, site.url("/old"), categories=True)
        subscribe(driver, site.url("/new"), categories=False)
    assert len(driver.titles()) == 9
    driver.settle()

    driver.go("Review")
    page, get = driver.window.review, driver.library.store.reader.get
    accepted = get(wait_for(lambda: page.current))
    assert page.verdict.ticked() == [subject_of(accepted)]
    driver.press("Return")
    corrected = get(page.current)
    assert page.verdict.ticked() == [subject_of(corrected)]
    driver.press("1", "T")
    driver.type("Hobbies\n")
    driver.press("Return")

    driver.window.close()
    session.close()
    driver = open_window(background=False)
    driver.go(subject_of(accepted))
    assert accepted.title in driver.titles()
    driver.go("Hobbies")
    assert driver.titles() == [corrected.title]
    after = driver.library.store.reader.get(corrected.id)
    assert (after.rejected, after.reviewed) == ((subject_of(corrected),), True)
