from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pim.api import Workspace, silently
from pim.model import Item
from pim_plugins.related.for_you import for_you
from pim_plugins.related.search import find_by_meaning, find_widened
from pim_plugins.related.similar import beside
from tests.plugins.related.subjects import WORDS, add, articles, fill


@pytest.fixture
def ids(library):
    return fill(library)


@pytest.fixture
def workspace(library, ids):
    return Workspace(library)


def found(rows):
    return [row["id"] for row in rows]


def test_related_items_share_the_subject_and_come_best_first(ids, rows):
    near = rows("related", ids["sky"][0])
    scores = [row["score"] for row in near]
    assert len(near) == 10
    assert set(found(near)) <= set(ids["sky"][1:])
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1
    assert rows("related", ids["sky"][0]) == near
    assert set(found(rows("related", ids["sky"][0], "--limit", 0))) >= set(ids["sky"][1:])


def test_duplicates_are_left_out_however_many_there_are(library, ids, rows):
    text = " ".join(WORDS["sky"]) + " quasar pulsar redshift parallax"
    first = Item(
        "A night with the new quasar survey", text, url="https://a.example/", feed="https://a.example/f"
    )
    syndicated = replace(
        first, text="Read about the telescope.", feed="https://b.example/f", url="http://a.example"
    )
    reprints = [Item("Quasar survey: a night", text, url=f"https://c.example/{n}") for n in range(40)]
    item, *duplicates = add(library, [first, syndicated, *reprints])
    near = found(rows("related", item, "--limit", 5))
    assert len(duplicates) == 41
    assert len(near) == 5
    assert set(near) <= set(ids["sky"])


def test_the_window_lists_each_story_once(library, ids, workspace):
    reprints = add(
        library, [Item("Rye loaf", "flour yeast oven dough", url=f"https://c.example/{n}") for n in "123"]
    )
    listed = beside(workspace, ids["bread"][0], 30, silently).ids.tolist()
    assert len(set(listed) & set(reprints)) == 1


def test_text_finds_its_subject_and_tags_only_what_is_listed(ids, rows):
    near = found(rows("related", "--text", "-", "--limit", 4, "--tag", "baking", input="Kneading dough"))
    assert len(near) == 4
    assert set(near) <= set(ids["bread"])
    assert set(found(rows("search", "tag:baking"))) == set(near)


def test_a_query_limits_where_to_look(ids, rows):
    moons = set(found(rows("search", "moon")))
    assert set(found(rows("related", ids["sky"][0], "--query", "moon"))) == moons - {ids["sky"][0]}
    assert set(found(rows("related", "--text", "comet", "--query", "moon"))) == moons


def test_a_rare_word_finds_its_item(library, ids, rows):
    [item] = add(
        library, [Item("Brake cable", "A zeppelin pulled the bicycle chain", url="https://z.example")]
    )
    assert found(rows("related", "--text", "zeppelin"))[0] == item


def test_a_new_note_has_related_items_at_once_and_trash_has_none_of_its_own(ids, rows, run):
    rows("related", ids["sky"][0])
    [note] = rows("note", "--title", "Repairs", input="Mend the puncture, oil the chain.")
    near = found(rows("related", note["id"]))
    assert set(near) <= set(ids["bikes"])
    run("trash", near[0])
    assert near[0] not in found(rows("related", note["id"]))
    assert "trash" in run("compare", near[0], near[1], status=1).stderr
    assert rows("related", near[0])


def test_nearest_words(ids, rows, run):
    near = rows("words", "Telescopes", "--limit", 5)
    assert len(near) == 5
    assert {row["word"] for row in near} <= set(WORDS["sky"]) - {"telescope"}
    assert "No item has" in run("words", "zeppelin", status=1).stderr


def test_widening_adds_items_after_the_exact_ones(library, rows, run):
    fill(library)
    texts = ["physician doctor clinic", "physician doctor nurse", "doctor physician ward", "doctor"]
    *exact, other = add(library, [Item(text, url=f"https://m.example/{n}") for n, text in enumerate(texts)])
    widened = found(rows("widen", "physician"))
    assert set(widened[:3]) == set(exact)
    assert widened[3:] == [other]
    assert "doctor" in run("widen", "physician").stderr
    assert found(rows("widen", "physician", "-doctor")) == []


def test_search_by_meaning_obeys_filters_and_exclusions(ids, workspace, run):
    run("mark", *ids["sky"][:3], "--star")
    assert set(find_by_meaning(workspace, "comet is:starred", silently)) == set(ids["sky"][:3])
    without = find_by_meaning(workspace, "comet -moon", silently)
    assert len(without) > 0
    assert not set(without) & set(workspace.find("moon"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(["comet", "tag:", "-", '"', "(", "NOT", "OR", " ", "星空"]) | st.text(max_size=3)
    )
)
def test_any_query_can_be_widened_or_searched_by_meaning(workspace, parts):
    query = "".join(parts)
    assert set(find_widened(workspace, query, silently)) >= set(workspace.find(query))
    assert set(find_by_meaning(workspace, query, silently)) <= set(workspace.find())


def test_comparison_agrees_with_related(library, ids, rows, run):
    item = ids["bread"][0]
    best = rows("related", item)[0]
    [close], [far] = rows("compare", item, best["id"]), rows("compare", item, ids["sky"][0])
    one = library.store.reader.get(item)
    assert close["similarity"] == best["score"]
    assert set(close["words"]) == set(f"{one.title} {one.text}".split()) & set(
        f"{best['title']} {best['text']}".split()
    )
    assert set(close["topics"][0]["words"]) <= set(WORDS["bread"])
    assert set(close["topics"][0]["items"]) <= set(ids["bread"])
    assert (far["words"], far["topics"]) == ([], [])
    assert "100%, nearly the same" in run("compare", item, item).stdout


def test_for_you_keeps_a_small_interest_beside_a_large_one(library, ids, rows, run):
    add(library, articles("bread", 40, tags=("baking",), read=True))
    run("mark", ids["sky"][0], "--star")
    run("mark", ids["bread"][0], "--read")
    ranked = found(rows("foryou", "--limit", 0))
    assert set(ranked[:20]) & set(ids["sky"])
    assert set(ranked[:20]) & set(ids["bread"])
    assert set(ranked) <= {*ids["sky"][1:], *ids["bread"][1:]}


def test_for_you_works_when_every_item_has_a_tag(library, rows):
    add(library, articles("bread", 30, tags=("baking",)))
    assert len(rows("foryou")) == 20


def test_too_little_to_go_on_is_said_plainly(library, run):
    assert "too few items" in run("related", "--text", "bread", status=1).stderr
    assert "too few items" in run("words", "bread", status=1).stderr
    [item] = add(library, articles("bread", 1))
    assert "too few items" in run("related", item, status=1).stderr
    assert "Star or tag" in run("foryou", status=1).stderr
    assert len(for_you(Workspace(library), silently)) == 0
    run("related", item + 1, status=1)
    run("related", status=2)
    run("related", item, "--text", "bread", status=2)


def test_items_without_words(library, ids, rows, run):
    empty, other = add(
        library, [Item("The", url="https://e.example/1"), Item("?!", url="https://e.example/2")]
    )
    run("mark", empty, "--star")
    assert rows("related", empty) == rows("related", "--text", "") == rows("foryou") == []
    assert rows("compare", empty, other) == [{"similarity": 0, "words": [], "topics": []}]
