import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPolygonF
from scipy.spatial import KDTree

from pim.api import Item, Workspace
from pim.library import sample
from pim.library.importing import import_items
from pim_plugins.maps import layout, positions
from pim_plugins.maps.item_plane import inside


@pytest.fixture
def filled(library):
    sample.fill(library)
    return library


def places(found):
    return {row["id"]: (row["x"], row["y"]) for row in found}


def agreement(found):
    """How often the nearest tagged item has one of an item's tags."""
    tagged = [row for row in found if row["tags"]]
    spots = list(places(tagged).values())
    nearest = KDTree(spots).query(spots, 2)[1][:, 1]
    return np.mean([bool({*a["tags"]} & {*tagged[b]["tags"]}) for a, b in zip(tagged, nearest, strict=True)])


def test_tags_lie_apart_and_the_layout_is_repeatable(filled, rows):
    found = rows("map")
    assert agreement(found) > 0.85
    assert len(set(places(found).values())) == len(found)
    assert rows("map", "--afresh") == found


def test_items_beyond_the_landmarks_are_placed_among_their_like(filled, rows, monkeypatch):
    monkeypatch.setattr(positions, "LANDMARKS", 70)
    assert agreement(rows("map")) > 0.8


def test_places_hold_still_as_items_come_and_go_and_in_a_search(filled, run, rows):
    before = places(rows("map"))
    (note,) = rows("note", "--title", "Bread", input="Knead the dough and bake the loaf in a hot oven.")
    run("trash", 1)
    found = rows("map")
    after = places(found)
    new = after.pop(int(note["id"]))
    assert after == {id: place for id, place in before.items() if id != 1}
    tagged = [row for row in found if row["tags"]]
    assert tagged[KDTree(list(places(tagged).values())).query(new)[1]]["tags"] == ["baking"]
    assert places(rows("map", "tag:programming")).items() < after.items()


def test_a_garbled_file_is_rebuilt(filled, rows):
    found = rows("map")
    (file,) = Workspace(filled).cache("maps").iterdir()
    file.write_bytes(b"PK\x03\x04 garbled")
    assert rows("map") == found


def test_a_map_that_the_library_has_outgrown_is_laid_out_again(library, rows):
    import_items(library, [Item(f"Volcano {n}", f"lava{n % 3} ash{n % 4}") for n in range(12)])
    before = places(rows("map"))
    import_items(library, [Item(f"Train {n}", f"rail{n % 7} station{n % 5}") for n in range(40)])
    assert places(rows("map"))[1] != before[1]


def test_too_few_items(run):
    assert "Too few items" in run("map", status=1).stderr


def test_an_item_like_two_regions_joins_one_of_them():
    anchors = np.float32([[1, 0]] * 200 + [[0, 1]] * 200)
    spots = np.float32([[-1, 0]] * 200 + [[1, 0]] * 200)
    ((x, _),) = layout.place(np.array([1]), np.float32([[0.7, 0.7]]), anchors, spots)
    assert abs(x) > 0.9


@pytest.mark.parametrize("count", [3, 10, 250])
def test_equal_rows_get_places_of_their_own(count):
    found = layout.tsne(np.zeros((count, 4), np.float32), 30)
    assert np.isfinite(found).all()
    assert len(np.unique(found, axis=0)) == count


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=3, max_size=12))
def test_the_lasso_agrees_with_qt(corners):
    points = np.random.default_rng(0).uniform(0, 20, (50, 2))
    polygon = QPolygonF([QPointF(*corner) for corner in corners])
    expected = [polygon.containsPoint(QPointF(*point), Qt.FillRule.WindingFill) for point in points]
    assert inside(points, corners).tolist() == expected
