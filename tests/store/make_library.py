"""Store a library of the current format for `test_formats`: python -m tests.store.make_library

Run it once for each release that changes the format. A released format's library never changes.
"""

import gzip
import shutil
import tempfile
from pathlib import Path

from pim.library import marks, notes, review, rules, subscribing, subscriptions, tagging
from pim.library.importing import import_items
from pim.library.library import Library
from pim.model import Item, Kind, Mode, Origin, SavedSearch, State, Suggestion
from pim.store.schema import MIGRATIONS
from tests.server import Server, item, rss

LIBRARIES = Path(__file__).with_name("libraries")
ARTICLES = ["Starred", "Reviewed", "Automatic", "Trashed", "Deleted"]


def feed_page(*titles):
    sound = '<enclosure url="https://example.org/a.mp3" type="audio/mpeg" length="7"/>'
    author, date = "<dc:creator>Desk</dc:creator>", "Tue, 11 Jun 2024 08:00:00 GMT"
    entries = (
        item(title, link=f"https://example.org/{title}", guid=title, date=date,
             body=f"<p>The <b>{title}</b> comet</p>", categories=["Sky"], extra=sound + author)
        for title in titles
    )  # fmt: skip
    return rss(*entries)


def fill(library):
    store = library.store
    with Server({"/feed": feed_page(*ARTICLES)}) as site:
        feed = subscribing.subscribe(library, site.url("/feed"), folder="Work/News").id
    subscriptions.change_address(library, feed, "https://example.org/feed")
    subscriptions.rename(library, feed, "My feed")
    subscriptions.set_login(library, feed, "reader", "secret")
    subscriptions.set_full_text(library, feed, True)
    subscriptions.pause(library, feed)
    starred, reviewed, automatic, trashed, deleted = map(store.notes.titled, ARTICLES)

    marks.trash(library, [deleted])
    marks.empty_trash(library)
    marks.trash(library, [trashed])
    marks.star(library, [starred])
    marks.opened(library, starred)
    tagging.set_tags(library, [starred], add=["work/python"])
    offered = [Suggestion("space", 0.75, True), Suggestion("work/python", 0.5, True)]
    review.answer(library, reviewed, ["space"], offered)
    store.pairs.offer([(automatic, store.tags.get("space").id, State.AUTOMATIC, Origin.TAGGER)])
    tagging.set_colour(library, "space", "#3b6fd4")
    tagging.set_mode(library, "space", Mode.AUTOMATIC)
    tagging.create(library, "Unused")
    rules.save(library, SavedSearch("Comets", "comet -tag:space", "space", star=True, read=True))

    note = notes.create(library, "Diary", "A first draft")
    picture = notes.attach(library, note, "sky.png", b"\x89PNG\x00\xff")
    notes.save(library, note, "Diary", f"Über 彗星 #idea [[Starred]] {picture}")
    import_items(
        library, [Item("Bookmark", "Saved", Kind.BOOKMARK, url="https://example.org/b", tags=("idea",))]
    )
    library.change_settings(keep_days=30, theme="dark", keys={"star": "F"})


def main():
    target = LIBRARIES / f"format-{len(MIGRATIONS)}"
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder)) as library:
        fill(library)
        library.store.db.rows("DELETE FROM undo")
        library.store.db.rows("UPDATE feeds SET former = ''")
        library.store.db.rows("VACUUM INTO ?", str(copy := Path(folder, "copy.db")))
        (target / "library.db.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))
        shutil.copyfile(Path(folder, "settings.json"), target / "settings.json")


if __name__ == "__main__":
    main()
