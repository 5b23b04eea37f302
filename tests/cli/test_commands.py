import pytest

from pim.library.importing import import_items
from pim.model import Item
from tests.stories import stories


@pytest.fixture
def taught(library):
    import_items(library, stories(tagged=8, untagged=2))


def test_a_note_is_added_edited_found_and_restored(run, rows):
    (note,) = rows("note", "--title", "Café", input="Crème #food\r\n".encode("utf-16"))
    assert (note["kind"], note["text"], note["tags"]) == ("note", "Crème #food\n", ["food"])
    run("edit", note["id"], "-", input="Tea")
    assert (rows("search", "creme"), len(rows("search", "tea"))) == ([], 1)
    assert [version["text"] for version in rows("versions", note["id"])] == [note["text"]]
    run("versions", note["id"], "--restore", 1)
    assert rows("show", note["id"])[0]["tags"] == ["food"]


def test_a_quotation_links_both_ways(taught, rows):
    (note,) = rows("quote", 1, "a passage")
    assert [item["id"] for item in rows("links", note["id"])] == [1]
    assert [item["id"] for item in rows("links", 1, "--back")] == [note["id"]]


def test_a_query_may_begin_with_a_minus(taught, run, rows):
    assert len(rows("search", "-tag:space", "--limit", 0)) == 22
    assert len(rows("search", "-house", "--limit", 0)) == 30
    run("search", "--limt", 3, status=2)
    assert "telescope" in run("search", "telescpe").stderr


def test_removing_a_tag_records_a_rejection_and_undo_takes_it_back(taught, run, rows):
    run("tag", 1, "--add", "Night Sky", "--remove", "space")
    assert [(item["tags"], item["rejected"]) for item in rows("show", 1)] == [(["Night Sky"], ["space"])]
    run("undo")
    assert rows("show", 1)[0]["tags"] == ["space"]
    assert "nothing to undo" in run("undo", status=1).stderr
    assert "no item 999" in run("tag", 999, "--add", "x", status=1).stderr
    run("tag", 1, status=2)


def test_marks_and_the_trash(taught, run, rows):
    run("mark", "--query", "tag:space", "--read", "--star")
    assert len(rows("search", "is:read is:starred")) == 8
    run("trash", 1, 2)
    run("trash", 2, "--restore")
    assert [item["id"] for item in rows("trash")] == [1]


def test_suggest_lists_untagged_items_best_tag_first(taught, run, rows):
    run("train")
    lines = rows("suggest")
    assert len(lines) == 6
    for line in lines:
        first, *rest = line["suggestions"]
        assert (first["tag"], first["shown"]) == (line["url"].split("/")[-2], True)
        assert [each["shown"] for each in rest] == [False, False]
    assert rows("why", lines[0]["id"])[0]["words"]


def test_no_tags_is_no_error(run, rows):
    assert "nothing to tag" in run("train").stderr
    run("note", "--title", "Alone", input="")
    assert "first tag" in run("train").stderr
    assert [line["suggestions"] for line in rows("suggest")] == [[]]
    assert rows("tags") == []


def test_reviewing_in_a_terminal(taught, run, rows):
    run("review", input="\nx\nj\n1, new tag\nq\n")
    assert len(rows("suggest")) == 3
    cards = {card["tag"]: card for card in rows("tags")}
    assert cards["new tag"]["count"] == 1
    assert sum(card["precision"]["count"] for card in cards.values() if card["precision"]) == 3
    assert "PRECISION" in run("tags").stdout


def test_tags_are_managed_and_candidates_accepted(taught, run, rows):
    run("tags", "merge", "baking", "cycling")
    run("tags", "mode", "space", "off")
    run("tags", "colour", "space", "red", status=1)
    run("candidates", "space", "--limit", 2, "--accept")
    assert [(t["tag"], t["count"], t["mode"]) for t in rows("tags")] == [
        ("cycling", 16, "suggest"),
        ("space", 10, "off"),
    ]


def test_saved_searches_have_counts(taught, run, rows):
    run("searches", "save", "Open", "is:untagged")
    assert [(each["name"], each["count"]) for each in rows("searches")] == [("Open", 6)]
    run("searches", "delete", "open")
    assert rows("searches") == []


def test_a_title_cannot_steer_the_terminal(library, run):
    library.store.items.add([Item("\x1b]0;owned\x07[bold]Hi\u202e", "\x1b[2J")])
    for output in (run("search").stdout, run("show", 1).stdout):
        assert "[bold]Hi" in output
        assert not set(output) & set("\x1b\x07\u202e")
