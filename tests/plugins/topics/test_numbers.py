import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from pim_plugins.topics import lda, quality
from pim_plugins.topics.analysis import DAY, over_time
from pim_plugins.topics.bubbles import bubbles
from pim_plugins.topics.vocabulary import count_matrix

CHANCES = lda.probabilities(np.float32([[50, 50, 0, 0], [0, 0, 50, 50]]))


def test_folding_in_gives_each_word_to_its_topic():
    weights = lda.fold_in(count_matrix([[0, 1, 0, 2], []], 4), CHANCES)
    assert lda.mixtures(weights) == pytest.approx(np.array([[0.75, 0.25], [0, 0]]), abs=0.01)


@given(st.lists(st.lists(st.integers(0, 3), max_size=9), min_size=1, max_size=5))
def test_an_items_weights_sum_to_its_length_and_ignore_other_items(documents):
    weights = lda.fold_in(count_matrix(documents, 4), CHANCES)
    assert weights.sum(axis=1) == pytest.approx([len(each) for each in documents], abs=1e-3)
    assert weights[0] == pytest.approx(lda.fold_in(count_matrix(documents[:1], 4), CHANCES)[0], abs=1e-4)


def test_relevance_moves_from_frequent_words_to_distinctive_ones():
    drawn, totals = np.float32([30, 10, 0]), np.float32([300, 10, 5])
    assert lda.top_terms(drawn, totals, 5, relevance=1) == [0, 1]
    assert lda.top_terms(drawn, totals, 5, relevance=0) == [1, 0]


def test_coherence_is_high_for_words_that_meet_and_negative_for_words_that_avoid_each_other():
    together, apart = quality.coherences([[0, 1], [0, 2]], count_matrix([[0, 1], [2, 3]] * 200, 4))
    assert together > 0.95
    assert apart < -0.7


def test_overlap_is_the_mean_jaccard_index():
    assert quality.overlap([[1, 2]], [[1, 2], [2, 3], [4, 5]]) == pytest.approx((1 + 1 / 3 + 0) / 3)


def test_the_count_is_where_the_plateau_starts():
    trials = [quality.Trial(4, 0.3, 0.2), quality.Trial(8, 0.3, 0.05), quality.Trial(16, 0.28, 0.025)]
    assert quality.best_count(trials) == 8


def test_a_topic_that_starts_halfway_shows_in_its_course():
    mixtures = np.float32([[1, 0]] * 60 + [[0, 1]] * 60)
    dates, course = over_time(np.arange(120) * DAY, mixtures)
    assert course[1].tolist() == [0, 0, 1, 1]
    assert (np.diff(dates) > 0).all()
    assert len(over_time(np.arange(120), mixtures)[0]) == 0


@given(st.integers(1, 60), st.integers(0, 99))
def test_bubbles_never_overlap_and_their_areas_follow_the_shares(count, seed):
    random = np.random.default_rng(seed)
    shares = random.dirichlet(np.ones(count)).clip(0.002)
    found = bubbles(random.dirichlet(np.ones(20) / 5, count), shares)
    assert found[:, 2] ** 2 == pytest.approx(shares, rel=1e-4)
    assert (pdist(found[:, :2]) >= np.add.outer(found[:, 2], found[:, 2])[np.triu_indices(count, 1)]).all()
