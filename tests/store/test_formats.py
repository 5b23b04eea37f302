"""A library of every released format opens with all that the user made. `make_library` stores them."""

import gzip
import shutil

import pytest

from pim.library import browse, refresh, subscriptions
from pim.library.library import Library
from pim.model import Attachment, Enclosure, Kind, Mode, Origin, SavedSearch
from pim.store.schema import MIGRATIONS
from tests.server import Server
from tests.store.make_library import ARTICLES, LIBRARIES, feed_page


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1), ids="format-{}".format)
def old(request, session):
    shutil.copytree(LIBRARIES / f"format-{request.param}", session.folder)
    (session.folder / "library.db").write_bytes(
        gzip.decompress((session.folder / "library.db.gz").read_bytes())
    )
    return session.library


def item(library, title):
    id = library.store.db.value("SELECT item_id FROM contents WHERE title = ?", title)
    return next(library.store.reader.load_whole([id]))


def test_it_ends_with_the_tables_of_a_new_library(old, tmp_path):
    sql = "SELECT m.name, c.* FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2"
    with Library(tmp_path / "new") as new:
        assert old.store.db.rows(sql) == new.store.db.rows(sql), "A change of format needs a migration."
    assert old.store.db.rows("PRAGMA integrity_check") == [("ok",)]
    assert old.store.db.rows("PRAGMA foreign_key_check") == []


def test_articles_with_their_marks_and_verdicts(old):
    starred, reviewed, automatic, trashed = (item(old, title) for title in ARTICLES[:4])
    assert (starred.text, starred.html) == ("The Starred comet", "<p>The <b>Starred</b> comet</p>")
    assert (starred.url, starred.guid, starred.date) == ("https://example.org/Starred", "Starred", 1718092800)
    assert (starred.author, starred.categories, starred.feed) == (
        "Desk",
        ("Sky",),
        "https://example.org/feed",
    )
    assert starred.enclosures == (Enclosure("https://example.org/a.mp3", "audio/mpeg", 7),)
    assert (starred.starred, starred.read, starred.origins) == (True, True, {"work/python": Origin.HAND})
    assert (reviewed.reviewed, reviewed.tags, reviewed.rejected) == (True, ("space",), ("work/python",))
    verdicts = {(each.tag, each.accepted, each.confidence) for each in reviewed.verdicts}
    assert verdicts == {("space", True, 0.75), ("work/python", False, 0.5)}
    assert (automatic.tags, automatic.automatic, automatic.read) == ((), ("space",), False)
    assert trashed.trashed


def test_notes_and_bookmarks(old):
    note, bookmark = item(old, "Diary"), item(old, "Bookmark")
    assert (note.kind, note.text) == (Kind.NOTE, "Über 彗星 #idea [[Starred]] ![sky.png](sky.png)")
    assert note.origins == {"idea": Origin.HASHTAG}
    assert [version.text for version in note.versions] == ["A first draft"]
    assert note.attachments == (Attachment("sky.png", b"\x89PNG\x00\xff"),)
    assert old.store.notes.backlinks(item(old, "Starred").id) == [(note.id, "Starred")]
    assert (bookmark.kind, bookmark.url, bookmark.tags) == (Kind.BOOKMARK, "https://example.org/b", ("idea",))
    old.index.sync()
    assert browse.find(old, "彗星").tolist() == [note.id]


def test_tags_rules_and_settings(old):
    tags = {tag.name: (tag.colour, tag.mode) for tag in old.store.tags.all()}
    plain = dict.fromkeys(["idea", "Unused", "work/python"], (None, Mode.SUGGEST))
    assert tags == plain | {"space": ("#3b6fd4", Mode.AUTOMATIC)}
    assert old.store.searches.all() == [SavedSearch("Comets", "comet -tag:space", "space", True, True)]
    assert (old.settings.keep_days, old.settings.theme, old.settings.keys) == (30, "dark", {"star": "F"})


def test_the_feed_goes_on_without_copies_or_what_was_deleted(old):
    (feed,) = old.store.feeds.all()
    assert (feed.title, feed.folder, feed.paused, feed.full_text) == ("My feed", "Work/News", True, True)
    assert old.store.feeds.row(feed.id).login == "reader:secret"
    subscriptions.set_full_text(old, feed.id, False)
    with Server({"/feed": feed_page("Fresh", *ARTICLES)}) as site:
        subscriptions.change_address(old, feed.id, site.url("/feed"))
        report = refresh.refresh(old, [feed.id])
    assert [(each.title, each.starred) for each in old.store.reader.load(report.new)] == [("Fresh", True)]
