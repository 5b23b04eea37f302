import os
import time

import pytest

from pim.library import backups, marks, notes, refresh, review, subscribing, subscriptions, tagging, upkeep
from pim.store.database import Database
from tests.server import Server, item, rss

TITLES = ["Plain", "Read", "Starred", "Tagged", "Rejected", "Reviewed", "Quoted", "Linked", "Trashed"]
TOUCHED = {*TITLES[2:], "Diary", "On “Quoted”"}


@pytest.fixture
def site():
    entries = [item(title, link=f"https://example.org/{title}", categories=["news"]) for title in TITLES]
    with Server({"/feed": rss(*entries)}) as site:
        site.entries = entries
        yield site


@pytest.fixture
def feed(library, site):
    feed = subscribing.subscribe(library, site.url("/feed"), categories_as_tags=True)
    ids = {title: library.store.notes.titled(title) for title in TITLES}
    marks.opened(library, ids["Read"])
    marks.star(library, [ids["Starred"]])
    tagging.set_tags(library, [ids["Tagged"]], add=["mine"])
    tagging.set_tags(library, [ids["Rejected"]], remove=["news"])
    review.answer(library, ids["Reviewed"], ["news"], [])
    notes.quote(library, ids["Quoted"], "a passage")
    notes.create(library, "Diary", "See [[Linked]].")
    marks.trash(library, [ids["Trashed"]])
    return feed


def stored(library):
    return {title for (title,) in library.store.db.rows("SELECT title FROM contents")}


def tidy(library, monkeypatch, days_later):
    now = time.time() + days_later * upkeep.DAY
    (library.folder / "tidied").unlink(missing_ok=True)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: now)
        upkeep.daily(library)


def test_nothing_is_removed_by_default(library, feed, monkeypatch):
    tidy(library, monkeypatch, 10_000)
    assert stored(library) == {*TOUCHED, "Plain", "Read"}


def test_only_old_untouched_articles_go_and_the_feed_cannot_bring_them_back(library, feed, site, monkeypatch):
    library.change_settings(keep_days=30)
    tidy(library, monkeypatch, 29)
    assert "Plain" in stored(library)
    tidy(library, monkeypatch, 31)
    assert stored(library) == TOUCHED

    site.pages["/feed"] = rss(item("Fresh", link="https://example.org/fresh"), *site.entries)
    refresh.refresh(library, everything=True)
    assert stored(library) == {*TOUCHED, "Fresh"}


def test_nothing_is_removed_unless_the_backup_was_made(library, feed, monkeypatch):
    library.change_settings(keep_days=30)
    (library.folder / "backups").write_text("in the way")
    with pytest.raises(OSError):
        tidy(library, monkeypatch, 31)
    assert "Plain" in stored(library)


def test_a_dropped_feeds_articles_stay_while_undo_can_bring_them_back(library, feed, monkeypatch):
    subscriptions.unsubscribe(library, feed.id)
    tidy(library, monkeypatch, 0.5)
    assert "Plain" in stored(library)
    tidy(library, monkeypatch, 2)
    assert stored(library) == TOUCHED


def test_the_first_writing_command_of_a_day_backs_up(library, run, monkeypatch):
    notes.create(library, "First")
    run("search")
    assert backups.available(library.folder) == []
    run("mark", 1, "--star")
    assert len(backups.available(library.folder)) == 1
    monkeypatch.delattr(Database, "copy_to")
    backups.available(library.folder)[0].unlink()
    assert "backup" not in run("mark", 1, "--unstar").stderr


def test_a_failed_backup_is_told_and_the_command_goes_on(library, run):
    notes.create(library, "First")
    (library.folder / "backups").write_text("in the way")
    assert "backup failed" in run("mark", 1, "--star").stderr
    assert library.store.reader.get(1).starred


def test_what_killed_processes_left_half_written_is_swept(library):
    notes.create(library, "First")
    folder = backups.make(library).parent
    (abandoned := folder / ".old.part").touch()
    (in_hand := folder / ".new.part").touch()
    os.utime(abandoned, (0, 0))
    upkeep.daily(library)
    assert (abandoned.exists(), in_hand.exists()) == (False, True)
