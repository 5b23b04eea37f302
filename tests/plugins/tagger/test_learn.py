from dataclasses import replace
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pim.contracts import SHOWN_FROM, Lessons, silently
from pim.library import learning, tagging
from pim.library.importing import import_items
from pim.library.library import Library
from pim.model import Item
from pim_plugins.tagger import examples
from pim_plugins.tagger.learn import learn
from tests.stories import WORDS, stories, story


def some(subject, first, count, **fields):
    return [story(subject, number, **fields) for number in range(first, first + count)]


@pytest.mark.parametrize("rule", ["learned", "nearest"])
@pytest.mark.parametrize("reviewed", [True, False])
def test_six_examples_give_shown_suggestions_and_silence_elsewhere(teach, rule, reviewed):
    items = [replace(item, reviewed=item.reviewed and reviewed) for item in stories(6, 20)]
    taught = teach(items + (chess := some("chess", 0, 20)), rule)
    assert taught.of("space", some("space", 6, 20)).min() > 0.6
    assert taught.of("space", some("baking", 6, 20) + chess).max() < SHOWN_FROM


def test_one_tag_with_one_example(teach):
    taught = teach([story("baking", 99, tags=("recipes",)), *stories(0, 15)])
    baking, other = (taught.of("recipes", some(subject, 0, 15)) for subject in ("baking", "space"))
    assert baking.min() > other.max() < SHOWN_FROM
    taught = teach([story("baking", 98, tags=("recipes",))])
    assert np.median(taught.of("recipes", some("baking", 0, 15))) > SHOWN_FROM


def test_a_name_is_an_example(teach, library):
    tagging.create(library, "food/sourdough")
    taught = teach(stories(0, 15))
    baking, other = (taught.of("food/sourdough", some(subject, 0, 15)) for subject in ("baking", "space"))
    assert baking.min() > other.max() and baking.max() > SHOWN_FROM


def test_a_new_tag_is_suggested_beside_thoroughly_used_ones(teach):
    used = [item for subject in ("space", "cycling") for item in some(subject, 0, 100, tags=(subject,))]
    taught = teach([*used, *some("baking", 0, 3, tags=("recipes",)), *(rest := some("baking", 3, 60))])
    assert np.median(taught.of("recipes", rest)) > SHOWN_FROM


def test_a_rejected_pair_teaches_its_own_tag_only(teach):
    tagged = some("space", 0, 5, tags=("mine", "yours")) + some("baking", 0, 2, tags=("mine", "yours"))
    baking = some("baking", 20, 10)
    before = teach(tagged + baking + some("baking", 2, 8) + some("chess", 0, 20) + some("space", 5, 20))
    after = teach(some("baking", 2, 8, rejected=("mine",)))
    assert before.of("mine", baking).mean() > SHOWN_FROM > after.of("mine", baking).mean()
    assert after.of("yours", baking).mean() > SHOWN_FROM


def test_the_feed_is_evidence(teach):
    one, other = "https://one.example/feed", "https://other.example/feed"
    taught = teach(
        some("space", 0, 20, feed=one, tags=("work",), reviewed=True)
        + some("space", 20, 20, feed=other, reviewed=True)
        + (from_one := some("space", 40, 10, feed=one))
        + (from_other := some("space", 50, 10, feed=other))
        + (unknown := some("space", 60, 10, feed="https://third.example/feed"))
    )
    means = [taught.of("work", items).mean() for items in (from_other, unknown, from_one)]
    assert means[0] < 0.25 < means[1] < means[2] and means[2] > 0.9


def test_a_feed_that_nobody_tagged_is_no_evidence_against_a_tag(teach):
    mine = [replace(item, feed="https://mine.example/feed", reviewed=False) for item in stories(10, 5)]
    taught = teach(mine + (other := some("space", 100, 150, feed="https://other.example/feed")))
    assert taught.of("space", other).mean() > 0.9 * taught.of("space", some("space", 10, 5)).mean() > 0.6


def test_a_category_that_became_a_tag_is_no_evidence(teach):
    items = [replace(item, categories=tuple(tag.upper() for tag in item.tags)) for item in stories(10, 5)]
    taught = teach([*items, odd := story("chess", 0, categories=("Space",))])
    assert not len(taught.model.trainer.lens.traits)
    assert taught.of("space", [odd]) < SHOWN_FROM


def test_mixed_languages(teach):
    def written(tag, words):
        return [
            Item(" ".join(four), url=f"https://e.example/{len(tag)}/{n}", tags=(tag,) if n < 4 else ())
            for n, four in enumerate(combinations(words.split(), 4))
        ]

    chinese = written("天文", "彗星 轨道 望远镜 星系 行星 火箭")
    russian = written("еда", "мука дрожжи печь тесто хлеб масло")
    taught = teach(chinese + russian + stories(4, 8))
    assert taught.of("天文", chinese).min() > SHOWN_FROM > taught.of("天文", russian).max()
    assert taught.of("еда", russian).min() > SHOWN_FROM > taught.of("еда", chinese).max()


def test_five_hundred_tags(teach):
    def item(tag, number, **fields):
        return Item(
            "", f"aa{tag} bb{tag} cc{tag}x{number}", url=f"https://e.example/{tag}/{number}", **fields
        )

    unseen = [item(tag, 1) for tag in range(500)]
    taught = teach([item(tag, 0, tags=(f"t{tag}",)) for tag in range(500)] + unseen)
    best = taught.model.confidences(np.array([taught.items[each.url] for each in unseen])).argmax(axis=1)
    assert taught.model.tags[best].tolist() == [taught.tags[f"t{tag}"] for tag in range(500)]


def test_past_the_limits_the_newest_items_and_most_used_tags_teach(teach, monkeypatch):
    monkeypatch.setattr(examples, "MOST_ITEMS", 30)
    monkeypatch.setattr(examples, "MOST_TAGS", 4)
    taught = teach([story("chess", 50, tags=("rare",)), *some("chess", 0, 5, tags=("old",)), *stories(30, 3)])
    assert len(taught.model.trainer.examples.ids) < 50
    assert taught.of("old", some("chess", 0, 5)).min() > SHOWN_FROM
    assert not taught.of("rare", some("chess", 0, 5)).any()
    assert taught.model.insight(taught.tags["rare"]).axes == ()


def test_reasons_and_insight(teach):
    wrong = story("chess", 0, tags=("space",), reviewed=True)
    twins = some("baking", 50, 10, tags=("recipes",), reviewed=True)
    taught = teach([*stories(12, 3), wrong, *twins, *some("chess", 1, 8, reviewed=True)])
    model, tags = taught.model, taught.tags
    reason = model.explain(taught.items[story("space", 13).url], tags["space"])
    assert reason.words and set(reason.words[:3]) <= set(WORDS["space"].split())
    assert len(reason.examples) == 3
    assert set(reason.examples) <= {taught.items[item.url] for item in some("space", 0, 12)}
    insight = model.insight(tags["space"])
    assert set(insight.axes[0]) <= set(WORDS["space"].split())
    assert (insight.suspects, insight.confused_with) == ((taught.items[wrong.url],), ())
    assert model.insight(tags["baking"]).confused_with == (tags["recipes"],)


PAIRS = st.lists(st.tuples(st.integers(1, 8), st.integers(1, 4)), max_size=8, unique=True)


@settings(max_examples=30, phases=[Phase.generate])
@given(
    st.lists(st.sampled_from(["", "the", "comet orbit", "comet", "彗星"]), min_size=1, max_size=6),
    st.lists(st.sampled_from(["comet", "...", "the", "zebra"]), min_size=1, max_size=3),
    PAIRS,
    PAIRS,
    st.sets(st.integers(1, 8)),
    st.sampled_from(["learned", "nearest"]),
)
def test_any_lessons_give_chances(texts, names, confirmed, rejected, reviewed, rule):
    """Texts may be empty or identical, and lessons may name items and tags that are gone."""
    with TemporaryDirectory() as folder, Library(Path(folder)) as library:
        import_items(library, [Item("?", text, url=f"https://e.example/{n}") for n, text in enumerate(texts)])
        space = learning.catch_up(library)
    pairs = (
        np.array(each, np.int64).reshape(-1, 2) for each in (confirmed, sorted({*rejected} - {*confirmed}))
    )
    lessons = Lessons(dict(enumerate(names, 1)), *pairs, np.array(sorted(reviewed), np.int64))
    model = learn(space, lessons, rule, silently)
    confidences = model.confidences(space.ids)
    assert confidences.shape == (len(texts), len(names)) and ((confidences >= 0) & (confidences <= 1)).all()
    assert np.array_equal(learn(space, lessons, rule, silently).confidences(space.ids), confidences)
    for tag in lessons.tags:
        assert 1 not in model.explain(1, tag).examples
        assert tag not in model.insight(tag).confused_with
