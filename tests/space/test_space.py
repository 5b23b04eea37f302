from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pim.library import learning
from pim.library.importing import import_items
from pim.library.library import Library
from pim.model import Item
from tests.stories import WORDS, stories, subject_of


@pytest.fixture
def space(add, new_keeper):
    add(stories(0, 20))
    return new_keeper().current()


def test_terms_are_stems_without_stop_words(add, new_keeper):
    add([Item("Running", "the runs of a runner running"), Item("Comets", "running")])
    space = new_keeper().current()
    counts, terms = space.counts().toarray(), space.terms().toarray()
    assert space.words == ("running", "comets", "runner")
    assert counts.tolist() == [[3, 0, 1], [1, 1, 0]]
    assert space.idf == approx([1, 1 + np.log(1.5), 1 + np.log(1.5)])
    assert terms[0, 0] / terms[0, 2] == approx((1 + np.log(4)) / space.idf[2])
    assert space.columns(["runs", "the", "zebra"]).tolist() == [0, -1, -1]


def test_rows_come_in_the_order_asked(space):
    ids = space.ids[[7, 2, 7]]
    assert space.rows(ids).tolist() == [7, 2, 7]
    assert (space.vectors(ids) == space.vectors()[[7, 2, 7]]).all()
    assert space.has(np.array([0, ids[0], 10**6])).tolist() == [False, True, False]
    with pytest.raises(KeyError):
        space.vectors(np.array([10**6]))


def test_nearest_items_share_the_subject(space, library):
    get = library.store.reader.get
    ids, scores = space.nearest(space.ids[:1], 10)
    assert {subject_of(get(id)) for id in ids.tolist()} == {subject_of(get(int(space.ids[0])))}
    assert space.ids[0] not in ids and (np.diff(scores) <= 0).all()
    assert {subject_of(get(id)) for id in space.nearest("yeast in dough", 10)[0].tolist()} == {"baking"}
    assert not len(space.nearest("zebra", 10)[0])


def test_a_text_lands_where_the_same_item_is(space, library):
    item = library.store.reader.get(int(space.ids[3]))
    assert space.vector_of_text(item.title, item.text) == approx(space.vectors()[3], abs=1e-3)


def test_lsa_of_a_small_library_keeps_every_cosine(space):
    assert space.lsa() @ space.lsa().T == approx((space.terms() @ space.terms().T).toarray(), abs=1e-3)


def test_nearest_words(space):
    assert all(word in WORDS["space"] for word, _ in space.nearest_words("Comets", 5))
    assert len(space.nearest_words("Comets", 5)) == 5
    assert (
        space.nearest_words("zebra", 5) == space.nearest_words("the", 5) == space.nearest_words("", 5) == []
    )


def test_traits(add, new_keeper):
    add([Item("One", author="Ann", url="https://a.example/1", categories=("Big Ideas",)), Item("Two")])
    space = new_keeper().current()
    named = [{space.trait_names[at] for at in np.flatnonzero(row)} for row in space.traits().toarray()]
    assert named == [{"author:ann", "site:a.example", "category:bigideas"}, set()]


TEXTS = st.text(max_size=12) | st.sampled_from(["", "the", "comet orbit", "comet", "彗星轨道", "комета"])


@settings(max_examples=25)
@given(st.lists(TEXTS, max_size=8), TEXTS)
def test_any_small_library_gives_unit_or_zero_vectors(texts, query):
    with TemporaryDirectory() as folder, Library(Path(folder)) as library:
        import_items(library, [Item("?", text, url=f"https://e.example/{n}") for n, text in enumerate(texts)])
        space = learning.catch_up(library)
    lengths = np.linalg.norm(space.vectors(), axis=1)
    assert lengths == approx((np.diff(space.terms().indptr) > 0).astype(float), abs=1e-3)
    assert ((scores := space.nearest(query, 3)[1]) > 0).all() and (scores <= 1).all()
    assert all(0 < cosine < 1.001 for _, cosine in space.nearest_words(query, 3))


def test_an_item_that_shares_no_word_with_a_varied_library_is_like_nothing(add, new_keeper):
    chance = np.random.default_rng(1)
    add([Item("", " ".join(f"w{n}" for n in chance.integers(0, 300, 12))) for _ in range(3000)])
    add([Item("ارتفاع أسعار النفط مع تراجع المخزونات")])
    space = new_keeper().current()
    assert not len(space.nearest(space.ids[-1:], 3)[0])
