"""The numerical parts, against plain textbook computations."""

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array, random_array
from scipy.special import expit

from pim_plugins.tagger import pca
from pim_plugins.tagger.calibration import calibrate
from pim_plugins.tagger.examples import Examples
from pim_plugins.tagger.features import Features
from pim_plugins.tagger.folds import HeldOut
from pim_plugins.tagger.readout import NAME_WEIGHT, RIDGE, Trainer


def features(count):
    chance = np.random.default_rng(1)
    dense = chance.normal(0.3, 0.5 ** np.arange(8), (count, 8)).astype("f")
    made = Features(csr_array(random_array((count, 60), density=0.1, rng=chance, dtype="f") / 3), dense)
    return made, np.hstack([made.sparse.toarray(), dense])


def flat(directions):
    return np.vstack([directions.sparse, directions.dense])


@pytest.fixture(params=["table", "features"])
def kernel_kind(request, monkeypatch):
    if request.param == "features":
        monkeypatch.setattr(pca, "_TABLE_UP_TO", 0)


@pytest.mark.parametrize("count", [20, 300])
def test_axes_are_the_singular_vectors_of_the_examples(count, kernel_kind):
    made, matrix = features(count)
    kernel = pca.Kernel(made)
    axes = pca.principal_axes(kernel, np.arange(count), np.ones(count, "f"), 2)
    found = flat(made.combined(axes.coefficients))
    assert np.abs(np.linalg.svd(matrix)[2][:2] @ found) == approx(np.eye(2), abs=0.01)
    assert kernel.project([axes]) == approx((matrix @ found).T, abs=1e-3)


def test_the_total_of_axes_is_bounded():
    assert [pca.axes_each([100] * tags) for tags in (5, 64, 2000)] == [32, 16, 1]


def trainer(plain):
    """Ten examples of each of two tags, then ten weak ones, of which the first rejects tag 0."""
    made, matrix = features(32)
    targets = np.eye(3, 2, dtype="f").repeat(10, axis=0)
    rejected = np.zeros_like(targets)
    rejected[20, 0] = 1
    weights = np.array([1] * 20 + [0.2] * 10, "f")
    examples = Examples(
        np.arange(2),
        np.arange(30),
        csr_array(targets),
        csr_array(rejected),
        weights == 1,
        weights,
        np.arange(0),
    )
    everything = matrix, np.vstack([targets, np.eye(2)]), np.append(weights, [NAME_WEIGHT] * 2)
    return Trainer(examples, None, made, plain), *everything


def ridge(matrix, target, weights):
    return np.linalg.solve(matrix.T * weights @ matrix + RIDGE * np.eye(68), matrix.T * weights @ target)


def test_with_every_axis_kept_the_readout_is_ridge_regression(kernel_kind):
    fitted, matrix, targets, weights = trainer(plain=False)
    readout, row = fitted.fit(), np.arange(32)
    scores = matrix @ flat(readout.directions)
    assert scores[:, 1] == approx(matrix @ ridge(matrix, targets[:, 1], weights), abs=0.025)
    with_rejection = np.where(row == 20, 1, weights)
    assert scores[:, 0] == approx(matrix @ ridge(matrix, targets[:, 0], with_rejection), abs=0.025)
    left_out = matrix[25] @ ridge(matrix, targets[:, 1], weights * (row != 25))
    assert scores[25, 1] * readout.relief[25] == approx(left_out, abs=0.025)


def test_the_plain_rule_is_the_leading_eigenvector():
    fitted, matrix, targets, weights = trainer(plain=True)
    leading = np.linalg.svd(matrix * np.sqrt(weights * targets[:, 0])[:, None])[2][0]
    assert abs(leading @ flat(fitted.fit().directions)[:, 0]) == approx(1, abs=1e-3)


@pytest.mark.parametrize("share", [1, 0.3])
def test_calibration_recovers_the_chance_with_or_without_reviews(share):
    chance = np.random.default_rng(0)
    scores = (chance.random((20_000, 1)) ** 3).astype("f")
    truth = expit(-6 + 3 * scores + 8 * np.sqrt(scores))
    tagged, reviewed = chance.random(scores.shape) < truth * share, np.full(len(scores), share == 1)
    held = HeldOut(scores, tagged, tagged & False, reviewed, reviewed | tagged[:, 0], np.ones(len(scores)))
    assert calibrate(held, plain=False)(scores) == approx(truth, abs=0.05)
