"""A tag's record: how suggestions made before the user answered turned out."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pim.contracts import SHOWN_FROM
from pim.library.library import Library

Outcome = tuple[float, bool]
"""The confidence given beforehand, and whether the user accepted."""

RECENT = 200
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
INTERVAL_Z = 1.96
TRUST_Z = 1.28
"""Automatic mode needs to be 90% sure that precision reaches the target."""


@dataclass(frozen=True)
class Estimate:
    """A share with its 95% interval, from `count` answers."""

    value: float
    low: float
    high: float
    count: int

    def __str__(self) -> str:
        return f"{self.value:.0%} ({100 * self.low:.0f}–{self.high:.0%}, of {self.count})"


def outcomes(library: Library) -> dict[int, list[Outcome]]:
    """The recent outcomes of each tag, oldest first."""
    by_tag = defaultdict(list)
    for tag, confidence, accepted in library.store.pairs.record():
        by_tag[tag].append((confidence, accepted))
    return {tag: found[-RECENT:] for tag, found in by_tag.items()}


def precision(record: Sequence[Outcome]) -> Estimate | None:
    return estimate([accepted for confidence, accepted in record if confidence >= SHOWN_FROM])


def recall(record: Sequence[Outcome]) -> Estimate | None:
    return estimate([confidence >= SHOWN_FROM for confidence, accepted in record if accepted])


def threshold(record: Sequence[Outcome], target: float) -> float | None:
    """The lowest confidence from which the record meets a precision target, if there is one.

    A threshold counts only if suggestions just above it were tried, or it would extend the trust that
    sure suggestions earned to doubtful ones.
    """
    for low, high in zip(THRESHOLDS, (*THRESHOLDS[1:], math.inf), strict=True):
        found = estimate([accepted for confidence, accepted in record if confidence >= low], TRUST_Z)
        tried = estimate([accepted for confidence, accepted in record if low <= confidence < high])
        if found and tried and found.low >= target and tried.value >= target:
            return low
    return None


def estimate(trials: Sequence[bool], z: float = INTERVAL_Z) -> Estimate | None:
    """Wilson's score interval."""
    if not trials:
        return None
    n, share = len(trials), sum(trials) / len(trials)
    centre = (share + z * z / (2 * n)) / (1 + z * z / n)
    spread = z * math.sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    return Estimate(share, max(0.0, centre - spread), min(1.0, centre + spread), n)
