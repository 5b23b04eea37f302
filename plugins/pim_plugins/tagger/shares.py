"""How much of what fits did the user tag? Items that nobody reviewed say nothing until that is known."""

import numpy as np

from pim.api import Floats
from pim_plugins.tagger.folds import HeldOut

TYPICAL = 0.4
"""The best-scoring part of the tagged items."""
PURITY = 0.92
"""Of all items that score like that part, the share that some tag fits."""

_FEW = 3
_LEEWAY = 0.5


def tagged_share(held: HeldOut) -> float:
    """Of the unreviewed items that some tag fits, the share that carry one; 0 if none does."""
    best, tagged = held.scores.max(axis=1), held.confirmed.any(axis=1) & ~held.reviewed
    if not tagged.any():
        return 0.0
    sure = ~held.reviewed & (best >= np.quantile(best[tagged], 1 - TYPICAL))
    return min(1.0, float((tagged & sure).sum() / held.stands_for[sure].sum() / PURITY))


def neglect(held: HeldOut, share: float) -> Floats:
    """(tags,): how many times less thoroughly each tag was applied than the rest; at least 1.

    A new tag beside well-used ones scores low only because most of its items don't carry it yet. It shows in
    having few examples, or in best candidates that the user has touched far less often than `share` says.
    """
    rows = np.flatnonzero(~held.reviewed)
    uses, tagged = held.confirmed[rows].sum(axis=0), held.confirmed[rows].any(axis=1).sum()
    times = np.sqrt((max(_LEEWAY * tagged / len(uses), _FEW) + 2) / (uses + 2))
    if share:
        expected = np.minimum(np.maximum(2 * _FEW, TYPICAL * uses), TYPICAL * tagged)
        ranked = rows[np.argsort(-held.scores[rows].T, axis=1)]
        candidates = held.stands_for[ranked].cumsum(axis=1) <= expected[:, None] / share
        touched = (candidates & held.decided[ranked]).sum(axis=1)
        times = np.maximum(times, (_LEEWAY * expected + 1) / (touched + 1))
    unreviewed = (uses + 1) / (held.confirmed.sum(axis=0) + 1)
    return np.asarray(times.clip(1) ** unreviewed, np.float32)
