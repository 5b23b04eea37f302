import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.errors import CancelledError
from pim.library import importing, notes, tagging
from pim.library.importing import import_items, import_paths
from pim.library.library import Library
from pim.model import Attachment, Item, Kind, Origin
from tests.server import item as entry
from tests.server import rss

URL = "https://example.org/a"
OPML_CASES = sorted((Path(__file__).parents[1] / "formats" / "cases").iterdir())


def stored(library):
    catalog = library.catalog()
    return list(library.store.reader.load_whole(np.flatnonzero(catalog.everything() | catalog.trash())))


@pytest.fixture(params=["one file", "two imports"])
def both(request, library):
    """The items that two rows give, which is the same however they arrive."""

    def both(first, second):
        for rows in [[first, second]] if request.param == "one file" else [[first], [second]]:
            import_items(library, rows)
        return stored(library)

    return both


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (Item("A", uid="1"), Item("B", uid="1"), 1),
        (Item("A", url=URL), Item("A", url=URL, uid="2"), 2),
        (Item("A", url=URL, uid="1"), Item("B", url=URL), 1),
        (Item("A", url=URL), Item("A", url=URL + "/"), 2),
        (Item("A", "x", url=URL), Item("A", "x"), 1),
        (Item("", "x", uid="1"), Item("", "x"), 1),
        (Item("A", "x"), Item("A", "x", url=URL), 2),
        (Item("A", "x"), Item("A", "y"), 2),
        (Item("A", "x"), Item("a", "x"), 2),
        (Item("A", "x"), Item("A", "x", Kind.NOTE), 2),
    ],
)
def test_matching(both, first, second, count):
    assert len(both(first, second)) == count


def test_tags_join_true_wins_and_empty_erases_nothing(both):
    first = Item("A", "x", url=URL, date=5, author="Ann", tags=("Machine Learning",), read=True)
    second = Item(text="x", url=URL, tags=("machinelearning", "b"), starred=True, reviewed=True, feed=URL)
    (item,) = both(first, second)
    assert (item.title, item.text, item.date, item.author, item.feed) == ("A", "x", 5, "Ann", URL)
    assert (item.tags, item.versions) == (("b", "Machine Learning"), ())
    assert item.read and item.starred and item.reviewed


def test_a_new_text_keeps_the_old_as_a_version(both):
    (item,) = both(Item("A", "old #a", Kind.NOTE, uid="1"), Item("A", "new #b", Kind.NOTE, uid="1"))
    assert (item.text, item.tags, [version.text for version in item.versions]) == (
        "new #b",
        ("b",),
        ["old #a"],
    )


def test_a_bookmark_keeps_the_article_and_its_own_remark(both):
    article = Item("A", "Whole", html="<p>Whole</p>", url=URL, feed=URL, date=5)
    (item,) = both(article, Item("Mine", "Remark", Kind.BOOKMARK, url=URL, date=9))
    assert (item.title, item.html, item.date, item.starred) == ("A", "<p>Whole</p>", 5, True)
    assert item.versions[0].text == "Remark"


def test_a_verdict_beats_the_machine_but_not_another_verdict(both):
    first = Item("A", tags=("a", "e"), rejected=("b",), automatic=("c", "d"), origins={"c": Origin.TAGGER})
    (item,) = both(first, Item("A", tags=("b", "c"), rejected=("a", "d"), automatic=("e",)))
    assert (item.tags, item.rejected, item.automatic, item.origins) == (("a", "c", "e"), ("b", "d"), (), {})


def test_attachments_of_one_name_are_both_kept(both):
    item, *_ = both(*(Item("A", attachments=(Attachment("a.png", data),)) for data in (b"1", b"2")))
    assert {file.data for file in item.attachments} == {b"1", b"2"}


def test_what_the_user_did_outlives_a_second_import(library):
    rows = [Item("A", "first #a", Kind.NOTE, tags=("b",)), Item("B", "", Kind.NOTE)]
    import_items(library, rows)
    notes.save(library, 1, "Renamed", "edited #a")
    tagging.set_tags(library, [1], remove=["a", "b"])
    library.store.items.mark([2], "trashed", True)
    before = stored(library)
    report = import_items(library, rows)
    assert (report.added, report.merged, stored(library)) == (0, 2, before)
    assert "verdict stays on b" in str(report.notices[0]) and "trash" in str(report.notices[1])


def test_hashtags_and_links_count_in_notes_only(library):
    text = "#one #two [[Later]] `#code`"
    import_items(library, [Item("N", text, Kind.NOTE, rejected=("two",)), Item("Later", text)])
    note, article = stored(library)
    assert (note.tags, note.rejected, note.origins, article.tags) == (
        ("one",),
        ("two",),
        {"one": "hashtag"},
        (),
    )
    assert library.store.notes.backlinks(article.id) == [(note.id, "Later")]


def test_an_unknown_feed_is_kept_paused_without_its_password(library):
    address = "https://me:secret@example.org/feed"
    import_items(library, [Item("A", feed=address, feed_title="Blog"), Item("B", feed=address)])
    (feed,) = library.store.feeds.all()
    assert (feed.url, feed.title, feed.paused) == ("https://example.org/feed", "Blog", True)


def test_notes_with_one_source_stay_apart(library, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.md").write_text(f"---\nsource: {URL}\n---\n{name}")
    import_items(library, [Item("Article", url=URL)])
    reports = [import_paths(library, sorted(tmp_path.glob("*.md"))) for _ in range(2)]
    assert [report.added for report in reports] == [2, 0]


def test_a_saved_feed_comes_in_whole_and_once(library, tmp_path):
    (tmp_path / "saved").write_bytes(rss(entry("One", link=URL, guid="1"), entry("Two", link=URL, guid="2")))
    assert [import_paths(library, [tmp_path / "saved"]).added for _ in range(2)] == [2, 0]


@pytest.mark.parametrize("case", OPML_CASES, ids=lambda case: case.name)
def test_opml_cases(library, case):
    expected = json.loads((case / "expected.json").read_bytes())["feeds"]
    reports = [import_paths(library, [case / "subs.opml"]) for _ in range(2)]
    assert [report.feeds_added for report in reports] == [len(expected), 0]
    found = {(feed.url, feed.title, feed.folder) for feed in library.store.feeds.all()}
    assert found == {(feed["url"], feed["title"], feed["folder"]) for feed in expected}


def test_a_bad_feed_address_costs_no_other(library, tmp_path):
    path = tmp_path / "a.opml"
    path.write_text(
        f'<opml><outline text="Bad" xmlUrl="ftp://me:secret@a/"/><outline xmlUrl="{URL}"/></opml>'
    )
    report = import_paths(library, [path])
    assert report.summary() == "Feeds: 1 added, 0 skipped as already there, 1 failed."
    assert "Bad" in str(report.failures) and "secret" not in str(report.failures)


def test_a_list_of_feeds_takes_up_those_that_items_brought(library, tmp_path):
    import_items(library, [Item("A", feed=URL)])
    (tmp_path / "a.opml").write_text(f'<opml><outline text="F"><outline xmlUrl="{URL}"/></outline></opml>')
    import_paths(library, [tmp_path / "a.opml"])
    assert [(feed.folder, feed.paused) for feed in library.store.feeds.all()] == [("F", False)]


def test_a_cancelled_import_is_finished_by_the_next(library, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ITEMS", 2)
    rows = [Item("Untitled", str(number)) for number in range(5)]

    def cancel_once_begun(*_):
        if stored(library):
            raise CancelledError

    with pytest.raises(CancelledError):
        import_items(library, rows, cancel_once_begun)
    report = import_items(library, rows)
    assert (report.added, report.merged) == (3, 2)


few_tags = st.lists(st.sampled_from(["a", "A", "b"]), max_size=2).map(tuple)
clashing_rows = st.builds(
    Item,
    title=st.just("A"),
    text=st.sampled_from(["", "x #a", "y"]),
    kind=st.sampled_from(Kind),
    url=st.sampled_from([None, URL]),
    uid=st.sampled_from([None, None, "1"]),
    tags=few_tags,
    rejected=few_tags,
    automatic=few_tags,
)


@given(st.lists(clashing_rows, max_size=8))
def test_no_text_is_lost_and_a_second_run_makes_no_copy(tmp_path_factory, rows):
    with Library(tmp_path_factory.mktemp("library")) as library:
        import_items(library, rows)
        first = stored(library)
        assert {row.text for row in rows} - {""} <= {each.text for it in first for each in (it, *it.versions)}
        assert import_items(library, rows).added == 0
