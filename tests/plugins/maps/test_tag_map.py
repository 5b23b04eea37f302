import math

import numpy as np
import pytest

from pim.api import Item, Workspace, silently
from pim.library import sample, tagging
from pim.library.importing import import_items
from pim_plugins.maps.tag_space import blended, related_tags


@pytest.fixture
def workspace(library):
    sample.fill(library)
    return Workspace(library)


def test_tags_that_meet_are_related_whatever_their_content():
    together = np.float32([[60, 40, 0, 0], [40, 60, 0, 0], [0, 0, 60, 40], [0, 0, 40, 60]])
    similarity = blended(together, 160, np.eye(4, dtype=np.float32))
    assert similarity[0, 1] > 0.2
    assert similarity[0, 2] == pytest.approx(0, abs=1e-5)


def test_tags_that_never_meet_fall_back_on_content():
    by_content = np.float32([[1, 0.8, 0], [0.8, 1, 0.6], [0, 0.6, 1]])
    assert blended(np.eye(3, dtype=np.float32) * 9, 27, by_content) == pytest.approx(by_content)


def test_related_tags(workspace):
    assert related_tags(workspace, "Programming/Python", silently)[0] == "programming/databases"
    assert related_tags(workspace, "unknown", silently) == []


def test_related_tags_lie_near_and_distinct_ones_are_not_to_be_merged(workspace, rows):
    found = rows("tagmap")
    places = {row["tag"]: (row["x"], row["y"]) for row in found}
    python = places.pop("programming/python")
    assert min(places, key=lambda tag: math.dist(places[tag], python)) == "programming/databases"
    assert rows("tagmap") == found
    assert rows("tagmap", "--merges") == []


def test_pairs_worth_merging(library, workspace, rows):
    def give(items, name):
        tagging.set_tags(library, items, add=[name])

    give(workspace.find("tag:music"), "tunes")
    give(workspace.find("tag:cycling"), "cycling/road")
    give(workspace.find("tag:baking")[:1], "gardens")
    for item, name in enumerate(["C", "C++", "net", ".net", "web2", "web3"], 1):
        give([item], name)
    words = ["lava", "magma", "ash", "crater", "vent", "plume"]
    texts = [" ".join(np.random.default_rng(n).choice(words, 5)) for n in range(30)]
    names = ["volcanoes"] * 18 + ["eruptions"] * 12
    import_items(library, [Item(text, tags=(name,)) for text, name in zip(texts, names, strict=True)])
    assert [tuple(row.values()) for row in rows("tagmap", "--merges")] == [
        ("gardens", "gardening", "nearly the same name"),
        ("tunes", "music", "on nearly the same items"),
        ("eruptions", "volcanoes", "items use the same words"),
    ]


def test_too_few_tags(workspace, run):
    assert "Too few tagged items" in run("tagmap", "is:untagged", status=1).stderr
