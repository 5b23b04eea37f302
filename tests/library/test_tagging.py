import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.errors import NotFoundError, PimError
from pim.library import browse, marks, notes, review, rules, tagging
from pim.library.library import Library
from pim.model import Item, Mode, SavedSearch, Suggestion


def names(library):
    return [tag.name for tag in library.store.tags.all()]


def test_case_and_spacing_keep_the_first_spelling(library, add):
    one, two = add(Item("One"), Item("Two"))
    tagging.set_tags(library, [one], add=["Machine  Learning"])
    tagging.set_tags(library, [two], add=[" machine learning ", "MACHINELEARNING"])
    assert names(library) == ["Machine Learning"]
    assert library.store.reader.get(two).tags == ("Machine Learning",)


def test_a_tag_needs_a_name_and_one_meaning(library, add):
    ids = add(Item("One"))
    for change in ({"add": [" / "]}, {"add": ["a"], "remove": ["A"]}):
        with pytest.raises(PimError):
            tagging.set_tags(library, ids, **change)
    assert names(library) == []


def test_a_rename_takes_children_colour_notes_and_searches_along(library, add):
    ids = add(Item("One", tags=("work/python",)), Item("Two", tags=("work", "workshop")))
    note = notes.create(library, "Plan", "Do #work and `#work`")
    tagging.set_colour(library, "work", "#112233")
    rules.save(library, SavedSearch("s", "tag:work/python -tag:workshop", tag="work"))
    tagging.rename(library, "Work", "job")
    assert names(library) == ["job", "job/python", "workshop"]
    assert library.store.tags.get("job").colour == "#112233"
    assert library.store.reader.get(ids[0]).tags == ("job/python",)
    assert library.store.reader.get(note).text == "Do #job and `#work`"
    assert library.store.searches.all() == [SavedSearch("s", 'tag:"job/python" -tag:workshop', tag="job")]


def test_a_tag_can_move_into_itself(library, add):
    one, two = add(Item("One", tags=("a",)), Item("Two", tags=("a/b",)))
    tagging.rename(library, "a", "a/b")
    assert [item.tags for item in library.store.reader.load([one, two])] == [("a/b",), ("a/b/b",)]


def test_a_merge_keeps_every_confirmation(library, add):
    ids = add(Item("One", tags=("ml",), rejected=("ai",)), Item("Two", tags=("ai",), rejected=("ml",)))
    tagging.rename(library, "ml", "AI")
    assert [(item.tags, item.rejected) for item in library.store.reader.load(ids)] == [(("ai",), ())] * 2


def test_an_unknown_tag_is_named(library):
    with pytest.raises(NotFoundError, match="ghost"):
        tagging.delete(library, "ghost")


def test_undoing_a_rename_spares_a_note_edited_since(library):
    note = notes.create(library, "Plan", "#old")
    tagging.rename(library, "old", "new")
    notes.save(library, note, "Plan", "#new and more")
    library.store.undo.revert()
    assert library.store.reader.get(note).text == "#new and more"


some = st.lists(st.integers(1, 4), min_size=1, max_size=3, unique=True)
tag = st.sampled_from(["a", "A", "a/b", "c", "d e"])
ACTIONS = st.one_of(
    st.tuples(st.just(tagging.set_tags), some, st.lists(tag, max_size=2), st.lists(tag, max_size=1)),
    st.tuples(st.just(tagging.rename), tag, tag),
    st.tuples(st.sampled_from([tagging.delete, tagging.create]), tag),
    st.tuples(st.just(tagging.set_mode), tag, st.sampled_from(Mode)),
    st.tuples(st.sampled_from([marks.mark_read, marks.star, marks.trash]), some, st.booleans()),
    st.tuples(
        st.just(review.answer),
        st.integers(1, 4),
        st.lists(tag, max_size=2),
        st.just([Suggestion("c", 0.7, True)]),
    ),
)


def state(library):
    items = list(library.store.reader.load_whole([1, 2, 3, 4]))
    return items, library.store.tags.all(), browse.find(library, "").tolist()


@given(st.lists(ACTIONS, max_size=8))
def test_undo_retraces_any_actions_and_the_catalog_follows(actions):
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder)) as library:
        library.store.items.add([Item(f"Item {n}") for n in range(3)])
        notes.create(library, "Note", "#a and #c")
        library.store.items.add([Item(f"Bystander {n}") for n in range(20)])
        history = []
        for service, *arguments in actions:
            before, latest = state(library), library.store.undo.latest()
            try:
                service(library, *arguments)
            except PimError:
                assert state(library) == before
            if library.store.undo.latest() != latest:
                history.append(before)
        with Library(Path(folder)) as fresh:
            followed, loaded = library.catalog().columns, fresh.catalog().columns
        assert np.array_equal(followed.flags, loaded.flags)
        assert sorted(followed.carried.T.tolist()) == sorted(loaded.carried.T.tolist())
        for before in reversed(history):
            library.store.undo.revert()
            assert state(library) == before
        assert library.store.undo.revert() is None


def test_undoing_a_merge_spares_tags_that_came_since(library, add):
    add(Item("One", tags=("a",)), Item("Two", tags=("b",)))
    tagging.rename(library, "a", "b")
    add(Item("Three", tags=("b",)))
    library.store.undo.revert()
    assert [item.tags for item in library.store.reader.load([1, 2, 3])] == [("a",), ("b",), ("b",)]


def test_in_a_merge_a_rejection_beats_an_automatic_tag(library, add):
    add(Item("One", rejected=("ml",), automatic=("ai",)), Item("Two", tags=("ml",)))
    tagging.rename(library, "ml", "ai")
    assert (library.store.reader.get(1).automatic, library.store.reader.get(1).rejected) == ((), ("ai",))
