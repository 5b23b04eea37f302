"""From a score to the chance that the user would accept the tag.

The chance is `sigmoid(a + b·score + c·√score)`. A reviewed item carries a tag with that chance. Any other
carries it with `share` times that chance, since people tag only a share of what fits (Elkan and Noto, 2008).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pim.api import Floats, Ids
from pim_plugins.tagger.folds import HeldOut
from pim_plugins.tagger.shares import neglect, tagged_share

Doubles = NDArray[np.float64]

USUAL = (-5.2, 4.0, 7.5)
"""The curve before any evidence, as a, b and c."""
USUAL_OF_COSINES = (-5.5, 8.0, 4.0)
USUAL_WEIGHT = 0.4
TAG_SPREAD = (0.3, 1.0, 0.01)
"""How far one tag's a, b and c are expected to lie from the common ones."""
NEGLECTED_AT_MOST = 0.8
"""What a neglected tag gains is a guess, so it never makes a suggestion sure."""

_USUAL_AT = np.array([0.01, 0.1, 0.2, 0.3, 0.5, 0.8])
_BEST_OF_AN_ITEM = 6
_STEPS = 12
_NEGLIGIBLE = 1.1


@dataclass(frozen=True)
class Curves:
    """`parameters` is (3, tags): a, b and c. `neglect` is what each tag's scores may be too low by."""

    parameters: Floats
    neglect: Floats

    def __call__(self, scores: Floats) -> Floats:
        chances = _chances(self.parameters, scores)
        # A neglected tag's missing examples have bent its own curve too, so it gets the usual one.
        some = np.flatnonzero(self.neglect > _NEGLIGIBLE)
        raised = _chances(np.array(USUAL, np.float32), scores[:, some] * self.neglect[some])
        ceiling = NEGLECTED_AT_MOST * (1 - self.neglect[some] ** -5)
        chances[:, some] = np.maximum(chances[:, some], ceiling * raised)
        return chances


@dataclass(frozen=True)
class _Pairs:
    """Pairs of an item and a tag: `carried ~ Bernoulli(share · chance)`, counted `weight` times."""

    design: Doubles
    tags: Ids
    carried: Doubles
    share: Doubles
    weight: Doubles


def calibrate(held: HeldOut, plain: bool) -> Curves:
    """One curve for all tags, and under the learned rule a small departure from it for each."""
    tags, share = held.scores.shape[1], tagged_share(held)
    pairs = _pairs(held, share)
    usual, design = np.array([USUAL_OF_COSINES if plain else USUAL]), _design(_USUAL_AT)
    common = _fit(pairs, np.zeros_like(pairs.tags), usual, USUAL_WEIGHT * design.T @ design)
    parameters = np.repeat(common, tags, axis=0)
    if plain:
        return Curves(parameters.T.astype(np.float32), np.ones(tags, np.float32))
    parameters = _fit(pairs, pairs.tags, parameters, np.diag(np.array(TAG_SPREAD) ** -2))
    return Curves(parameters.T.astype(np.float32), neglect(held, share))


def _pairs(held: HeldOut, unreviewed_share: float) -> _Pairs:
    """Only each item's best tags: the rest are nearly all certain misses, and teach the curve little."""
    count = min(_BEST_OF_AN_ITEM, held.scores.shape[1])
    tags = np.argpartition(-held.scores, count - 1, axis=1)[:, :count].ravel()
    items = np.repeat(np.arange(len(held.scores)), count)
    share = np.where(held.reviewed[items] | held.rejected[items, tags], 1, unreviewed_share)
    items, tags, share = items[share > 0], tags[share > 0], share[share > 0]
    carried, weight = held.confirmed[items, tags].astype(float), held.stands_for[items].astype(float)
    return _Pairs(_design(held.scores[items, tags].astype(float)), tags, carried, share, weight)


def _fit(pairs: _Pairs, groups: Ids, prior: Doubles, precision: Doubles) -> Doubles:
    """(groups, 3): the most probable curves under a Gaussian prior, by Fisher scoring."""
    curves, count = prior.copy(), len(prior)
    for _ in range(_STEPS):
        chance = _sigmoid(np.einsum("ij,ij->i", pairs.design, curves[groups]))
        expected = pairs.share * chance
        gain = pairs.weight * (1 - chance) / (1 - expected)
        pull, stiffness = gain * (pairs.carried - expected), gain * expected * (1 - chance)
        slope = np.stack([np.bincount(groups, pull * x, count) for x in pairs.design.T], axis=1)
        bend = [
            [np.bincount(groups, stiffness * x * y, count) for x in pairs.design.T] for y in pairs.design.T
        ]
        uphill = slope - (curves - prior) @ precision
        step = np.linalg.solve(np.array(bend).T + precision, uphill[..., None])[..., 0]
        size = np.abs(step @ _design(_USUAL_AT).T).max(axis=1, keepdims=True)
        curves += step / np.maximum(size, 1)
        if size.max() < 0.01:
            break
    return _rising(curves)


def _rising(curves: Doubles) -> Doubles:
    """A higher score never gives a lower chance: a falling term gives way to the other, near score 1/4."""
    a, b, c = curves.T
    falling_b, falling_c = np.minimum(b, 0), np.minimum(c, 0)
    b, c = np.maximum(b - falling_b + falling_c, 0.1), np.maximum(c - falling_c + falling_b, 0)
    return np.stack([a + curves[:, 1:] @ [0.25, 0.5] - b / 4 - c / 2, b, c], axis=1)


def _chances(parameters: Floats, scores: Floats) -> Floats:
    a, b, c = parameters
    return _sigmoid(a + b * scores + c * _root(scores))


def _design(scores: Doubles) -> Doubles:
    return np.stack([np.ones_like(scores), scores, _root(scores)], axis=1)


def _root(scores: np.ndarray) -> np.ndarray:
    return np.asarray(np.copysign(np.sqrt(np.abs(scores)), scores))


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-logits.clip(-60, 15))))
