import numpy as np
import pytest

from pim.api import CancelledError, Workspace, find_clusters, telling_words
from pim.model import Item
from tests.plugins.related.subjects import WORDS, add, articles, fill


def subject(cluster):
    return next(name for name, words in WORDS.items() if set(cluster["words"]) <= set(words))


@pytest.mark.parametrize("subjects", [("bread", "sky"), ("bread", "sky", "bikes", "law")])
def test_the_count_is_chosen_and_each_cluster_named(library, rows, subjects):
    ids = fill(library, subjects=subjects)
    clusters = rows("clusters")
    assert {subject(each): sorted(each["items"]) for each in clusters} == ids
    assert all(len(each["words"]) == 6 for each in clusters)
    assert rows("clusters") == clusters


@pytest.mark.parametrize("count", [1, 7, 60])
def test_a_given_count_divides_the_items(library, rows, count):
    ids = fill(library)
    clusters = rows("clusters", "--count", count)
    assert len(clusters) == count
    assert sorted(id for each in clusters for id in each["items"]) == sorted(sum(ids.values(), []))  # noqa: RUF017


def test_a_query_limits_the_items(library, rows):
    fill(library)
    found = {row["id"] for row in rows("search", "-yeast", "-comet", "--limit", 0)}
    assert {id for each in rows("clusters", "-yeast", "-comet") for id in each["items"]} == found


def test_order_does_not_matter_and_the_work_can_be_cancelled(library):
    fill(library)
    space = Workspace(library).space()
    forward, backward = find_clusters(space, space.ids, 5), find_clusters(space, space.ids[::-1], 5)
    assert [each.items.tolist() for each in forward] == [each.items.tolist() for each in backward]

    def cancel(*_):
        raise CancelledError

    with pytest.raises(CancelledError):
        find_clusters(space, space.ids, None, cancel)


def test_an_item_that_fits_nowhere_comes_last_as_a_stray(library):
    fill(library)
    [odd] = add(library, [Item("Wheel and pedal, comet and moon, yeast and dough")])
    space = Workspace(library).space()
    assert [id for each in find_clusters(space, space.ids, 3) for id in each.items[::-1][: each.strays]] == [
        odd
    ]


def test_too_few_or_identical_items(library, run):
    assert "too few items" in run("clusters", status=1).stderr
    add(library, [Item("The same bread again", url=f"https://a.example/{n}") for n in range(30)])
    assert "too few items" in run("clusters", status=1).stderr
    fill(library, each=3)
    assert "too few items" in run("clusters", "--count", 20, status=1).stderr
    assert "too few items" in run("clusters", "zeppelin", status=1).stderr


def test_a_cluster_is_previewed_tagged_and_undone(library, rows, run):
    ids = fill(library)
    word = next(each for each in rows("clusters") if subject(each) == "sky")["words"][0]
    assert sorted(row["id"] for row in rows("clusters", "--pick", word)) == ids["sky"]
    assert rows("tags") == []
    run("clusters", "--pick", word, "--tag", "astronomy")
    assert sorted(row["id"] for row in rows("search", "tag:astronomy")) == ids["sky"]
    assert {subject(each): each["tag"] for each in rows("clusters")}["sky"] == "astronomy"
    run("undo")
    assert rows("search", "tag:astronomy") == []
    run("clusters", "--pick", "zeppelin", "--tag", "x", status=1)
    run("clusters", "--tag", "x", status=2)


def test_growth_is_pointed_out_until_a_tag_covers_it(library, rows, run):
    fill(library, each=40)
    recent = add(library, articles("law", 20, days=(95, 100)))
    assert [subject(each) for each in rows("clusters") if each["growing"]] == ["law"]
    assert "Growing, and no tag covers it" in run("clusters").stderr
    for id in recent[:3]:
        run("tag", id, "--add", "courts")
    assert "Growing" not in run("clusters").stderr


def test_names_have_whole_chinese_words_and_no_numbers_or_weak_words(library):
    chinese = add(library, [Item(f"{a}奥巴马{b}") for a, b in zip("一二三四五", "甲乙丙丁戊", strict=True)])
    english = add(library, [Item(f"New 2024 things: {' '.join(WORDS['law'][n : n + 8])}") for n in range(5)])
    names = telling_words(Workspace(library).space(), [np.array(chinese), np.array(english)])
    assert names[0][0] == "奥巴马"
    assert set(names[1]) <= set(WORDS["law"])
