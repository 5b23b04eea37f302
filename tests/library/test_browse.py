import time

import pytest

from pim.library import browse, marks, subscriptions, tagging
from pim.library.browse import Scope
from pim.model import Item, Kind

A, B = "https://a.example/feed", "https://b.example/feed"


def titles(library, ids):
    return [item.title for item in library.store.reader.load(ids)]


def noon(day):
    return int(time.mktime(time.strptime(f"{day} 12", "%Y-%m-%d %H")))


@pytest.fixture
def shelf(library, add):
    add(
        Item(
            "Kiln",
            "clay pots",
            feed=A,
            feed_title="Craft Weekly",
            date=noon("2024-05-31"),
            tags=("work/clay",),
        ),
        Item("Loom", "wool pots", feed=A, date=noon("2024-06-01"), tags=("two words",), read=True),
        Item(
            "Tide",
            "sea",
            feed=B,
            feed_title="Harbour",
            date=noon("2024-07-01"),
            starred=True,
            tags=("workshop",),
        ),
        Item("Diary", "pots again", Kind.NOTE, date=noon("2024-06-15")),
    )
    subscriptions.move(library, library.store.feeds.all()[0].id, "Home/Making")
    library.index.sync()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "Tide Diary Loom Kiln"),
        ("tag:WORK", "Kiln"),
        ("tag:work/clay", "Kiln"),
        ('tag:"Two Words"', "Loom"),
        ("tag:nothing", ""),
        ("feed:craft", "Loom Kiln"),
        ("feed:b.example", "Tide"),
        ("folder:home", "Loom Kiln"),
        ("folder:making", "Loom Kiln"),
        ("is:unread", "Tide Kiln"),
        ("is:read", "Diary Loom"),
        ("is:starred OR is:note", "Tide Diary"),
        ("is:untagged", "Diary"),
        ("after:2024-06-01 before:2024-07-01", "Diary Loom"),
        ("after:2024/7/1", "Tide"),
        ("after:soon", ""),
        ("pots -is:note -wool", "Kiln"),
    ],
)
def test_filters(library, shelf, query, expected):
    assert titles(library, browse.find(library, query)) == expected.split()


def test_a_limit_keeps_the_newest_of_a_filter(library, shelf):
    assert titles(library, browse.find(library, "-is:starred", limit=1)) == ["Diary"]


def test_tags_combine(library, shelf):
    tagging.set_tags(library, [1, 2], add=["both"])
    assert titles(library, browse.rows(library, Scope(tags=("both", "work")))) == ["Kiln"]


def test_the_trash_is_in_no_other_list(library, shelf):
    marks.trash(library, [1])
    assert "Kiln" not in titles(library, browse.find(library, "pots"))
    assert titles(library, browse.rows(library, Scope(trash=True))) == ["Kiln"]
    assert marks.empty_trash(library) == 1
    assert not len(browse.rows(library, Scope(trash=True)))


def test_one_story_in_two_feeds_is_one_row_and_is_read_once(library):
    feeds = subscriptions.keep_feeds(library, {A: "A", B: "B"})
    store, headline = library.store, "Harbour dues stay the same this year"
    store.items.add([Item("One", url="https://x.example/1", feed=A), Item(headline, feed=A)], feeds)
    store.items.add(
        [Item("Uno", url="http://www.x.example/1/?utm_source=b", feed=B), Item(headline, feed=B)], feeds
    )
    assert len(browse.find(library, "")) == 4
    rows = browse.rows(library, Scope())
    assert len(rows) == 2
    marks.mark_read(library, rows)
    assert not len(browse.find(library, "is:unread"))


def test_short_titles_and_shared_front_pages_do_not_fold(library):
    feeds = subscriptions.keep_feeds(library, {A: "A", B: "B"})
    home = "https://x.example/"
    items = [
        Item("Weekly links", url=home, feed=A),
        Item("Up", url=home, feed=A),
        Item("Weekly links", url=home, feed=B),
    ]
    for item in items:
        library.store.items.add([item], feeds)
    assert len(browse.rows(library, Scope())) == 3
