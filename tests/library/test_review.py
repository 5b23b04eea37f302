import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.library import automatic, learning, record, reports, review, tagging
from pim.model import Item, Mode
from tests.stories import stories, story, subject_of


def best(library, id):
    return learning.suggest(library, [id])[id]


def answer_truthfully(library, ids):
    for id, offered in learning.suggest(library, ids).items():
        review.answer(library, id, [subject_of(library.store.reader.get(id))], offered)


@pytest.fixture
def waiting(library, add):
    """The untagged items of a library with eight examples of each of three tags."""
    return add(*stories(tagged=8, untagged=30))[24:]


def test_it_says_what_it_needs(library, add):
    assert "nothing to tag" in review.needs(library)
    ids = add(*stories(0, 5))
    assert "first tag" in review.needs(library)
    assert [question.suggestions for question in review.questions(library, size=2)] == [(), ()]
    tagging.set_tags(library, ids[:2], add=["x"])
    assert "Tag 3 more items" in review.needs(library)
    tagging.set_tags(library, ids, add=["x"])
    assert review.needs(library) is None


def test_the_queue_is_short_and_has_no_near_duplicates(library, add):
    twin = story("space", 99)
    twins = add(
        *stories(8, 0), *(Item(twin.title, twin.text, url=f"https://example.org/{n}") for n in range(5))
    )[24:]
    add(*stories(8, 30))
    asked = [question.item for question in review.questions(library, size=200)]
    assert len(review.questions(library)) == review.SIZE
    assert len(set(asked) & set(twins)) == 1
    assert not set(twins) & {question.item for question in review.questions(library, twins[:1], size=200)}


def test_a_rejected_pair_never_returns_and_undo_unlearns(library, waiting):
    before = [best(library, id) for id in waiting[:4]]
    assert before[0][0].tag == "space"
    tagging.set_tags(library, waiting[:1], remove=["space"])
    assert "space" not in [each.tag for each in best(library, waiting[0])]
    assert waiting[0] not in review.candidates(library, "space", size=200)
    assert best(library, waiting[3]) != before[3]
    library.store.undo.revert()
    assert [best(library, id) for id in waiting[:4]] == before


def test_the_model_follows_a_rename_a_deletion_and_a_tag_turned_off(library, waiting):
    tagging.rename(library, "space", "sky")
    assert best(library, waiting[0])[0].tag == "sky"
    tagging.delete(library, "baking")
    tagging.set_mode(library, "cycling", Mode.OFF)
    assert [each.tag for each in best(library, waiting[0])] == ["sky"]


def test_a_tag_made_from_its_name_finds_its_items(library, add, waiting):
    chess = add(*(story("chess", n) for n in range(12)))
    tagging.create(library, "gambit checkmate")
    found = review.candidates(library, "gambit checkmate", size=5)
    assert set(found) <= set(chess)
    review.answer_tag(library, "gambit checkmate", list(found), True)
    assert set(review.candidates(library, "gambit checkmate", size=7)) == set(chess) - set(found)


def test_each_suggestion_says_why(library, waiting):
    item = library.store.reader.get(waiting[0])
    reason = learning.explain(library, item.id, ["space"])["space"]
    assert reason.words[0] in f"{item.title} {item.text}".lower()
    assert {example.tags for example in library.store.reader.load(reason.examples)} == {("space",)}


def test_a_report_card_counts_only_what_was_predicted(library, waiting):
    assert reports.cards(library, "space")[0].precision is None
    space = waiting[::3]
    answer_truthfully(library, space[:3])
    review.answer(library, space[3], [], best(library, space[3]))
    review.answer(library, waiting[1], ["space"], best(library, waiting[1]))
    (card,) = reports.cards(library, "space")
    assert (card.count, card.precision.value, card.precision.count, card.recall.value) == (12, 0.75, 4, 0.75)
    assert card.precision.low < 0.35 < 0.9 < card.precision.high
    assert card.words


def test_automatic_mode_is_earned_never_teaches_and_can_be_withdrawn(library, waiting):
    tagging.set_mode(library, "space", Mode.AUTOMATIC)
    assert automatic.apply(library) == 0
    answer_truthfully(library, waiting[:60])
    taught = learning.lessons(library).confirmed
    assert automatic.apply(library) > 5
    applied = [item for item in library.store.reader.load(waiting) if item.automatic]
    assert {(subject_of(item), item.tags) for item in applied} == {("space", ())}
    assert np.array_equal(learning.lessons(library).confirmed, taught)
    assert {item.id for item in applied} & {question.item for question in review.questions(library)}
    assert automatic.withdraw(library, "space") == len(applied)
    assert automatic.apply(library) == 0


def test_a_record_that_falls_short_stops_automatic_mode():
    good = [(0.97, True)] * 20
    assert record.threshold(good, 0.9) == 0.95
    assert record.threshold(good[:10], 0.9) is None
    assert record.threshold([*good, (0.97, False), (0.97, False)], 0.9) is None
    assert record.threshold([*good * 5, (0.55, False), (0.55, True)], 0.9) == 0.95


@given(st.lists(st.booleans(), min_size=1, max_size=50))
def test_an_interval_holds_its_share_and_narrows(trials):
    few, many = record.estimate(trials), record.estimate(trials * 4)
    assert (
        0 <= few.low <= many.low + 1e-9 <= few.value + 2e-9 <= many.high + 3e-9 <= few.high + 4e-9 <= 1 + 4e-9
    )


def test_bulk_accepting_earns_no_trust_and_bulk_removing_loses_it(library, waiting):
    review.answer_tag(library, "baking", waiting[1:60:3], True)
    assert reports.records(library, "baking")[0].precision is None
    tagging.set_mode(library, "space", Mode.AUTOMATIC)
    answer_truthfully(library, waiting[:60:3])
    automatic.apply(library)
    tagging.set_tags(library, waiting[60::3], remove=["space"])
    assert reports.records(library, "space")[0].threshold is None


def test_the_queue_opens_with_a_likely_suggestion_and_has_one_every_other_item(library, add, waiting):
    add(*(story("chess", n) for n in range(30)))
    asked = []
    for turn in range(6):
        first = review.questions(library, asked)[0]
        assert first.suggestions[0].shown or turn % 2
        asked.append(first.item)
    assert "chess" in {subject_of(item) for item in library.store.reader.load(asked)}
