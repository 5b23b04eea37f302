import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from pim.errors import CancelledError
from pim.model import Item
from tests.stories import stories, story


def same(one, other):
    return (
        np.array_equal(one.ids, other.ids)
        and one.words == other.words
        and np.array_equal(one.vectors(), other.vectors())
        and all((a != b).nnz == 0 for a, b in zip(_matrices(one), _matrices(other), strict=True))
    )


def _matrices(space):
    return space.terms(), space.counts(), space.traits()


def forbidden(*_):
    raise CancelledError


def test_nothing_changed_gives_the_same_object(add, new_keeper, library):
    add(stories(0, 10))
    keeper = new_keeper()
    space = keeper.current()
    library.store.items.mark(space.ids[:2], "read", True)
    library.index.sync()
    assert keeper.current() is space


def test_changes_fold_in_and_leave_the_old_snapshot_alone(add, new_keeper, library):
    add(stories(0, 20))
    keeper = new_keeper()
    before = keeper.current()
    vectors, (edited, trashed, kept) = before.vectors(), before.ids[:3].tolist()
    with library.store.db.write():
        library.store.items.edit(
            [replace(library.store.reader.get(edited), title="Yeast", text="dough oven")]
        )
        library.store.items.mark([trashed], "trashed", True)
    add([Item("Quasars", "comet orbit quasar", author="New")])
    after = keeper.current()

    assert after.basis is before.basis and (before.vectors() == vectors).all()
    assert after.has(np.array([edited, trashed])).tolist() == [True, False] and len(after.ids) == 60
    mixed = np.array([after.ids[-1], kept, edited])
    words = [{after.words[at] for at in np.flatnonzero(row)} for row in after.terms(mixed).toarray()]
    assert words[0] == {"quasar", "comet", "orbit"} and words[2] == {"yeast", "dough", "oven"}
    assert (after.vectors(mixed)[1] == vectors[2]).all()
    assert "baking" in library.store.reader.get(int(after.nearest(mixed[2:], 1)[0][0])).url


def test_growth_by_a_good_share_refits(add, new_keeper):
    keeper = new_keeper()
    assert not len(keeper.current().ids)
    add(stories(0, 10))
    before = keeper.current()
    add([story("chess", number) for number in range(10)])
    assert keeper.current().basis is not before.basis
    assert keeper.current().nearest_words("pawn", 1)


def test_another_process_loads_what_was_fitted_and_folded(add, new_keeper):
    add(stories(0, 400))
    keeper = new_keeper()
    fitted = keeper.current()
    assert same(new_keeper().current(forbidden), fitted)
    add([story("chess", number) for number in range(210)])
    assert keeper.current().basis is fitted.basis
    assert same(new_keeper().current(forbidden), keeper.current())


@pytest.mark.parametrize("damage", ["delete", "empty", "cut", "flip"])
@pytest.mark.parametrize("name", ["fitted.npz", "recent.npz"])
def test_damaged_files_rebuild_to_the_same_space(add, new_keeper, library, name, damage):
    add(stories(0, 10))
    space = new_keeper().current()
    (file,) = (library.cache / "space").glob(f"*/{name}")
    data = file.read_bytes()
    flipped = bytes(byte ^ (at % 97 == 0) for at, byte in enumerate(data))
    file.write_bytes({"cut": data[: len(data) // 2], "flip": flipped}.get(damage, b""))
    if damage == "delete":
        shutil.rmtree(file.parent)
    assert same(new_keeper().current(), space)


def test_a_cancelled_fit_can_be_tried_again(add, new_keeper):
    add(stories(0, 5))
    keeper = new_keeper()
    with pytest.raises(CancelledError):
        keeper.current(forbidden)
    assert len(keeper.current().ids) == 15


def test_threads_get_one_space(add, new_keeper):
    add(stories(0, 10))
    keeper = new_keeper()
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: keeper.current(), range(4)))) == 1
