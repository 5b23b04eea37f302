"""The order of the review queue: what teaches most and is likely right, without near-duplicates."""

import numpy as np

from pim.model import Floats, Ids

DUPLICATE = 0.97
"""The cosine from which two items ask the same question."""


def order(confidences: Floats, vectors: Floats, examples: Ids, size: int) -> list[int]:
    """Pick up to `size` rows of `confidences` (items, tags) and unit `vectors` (items, dimensions).

    An item is worth its chance of being right, plus the doubt that an answer would settle. Each pick
    lowers the worth of items like it, and of its best tag, as does each of that tag's `examples` (tags,).
    """
    sure = np.clip(confidences, 0, 1)
    best, chance = sure.argmax(axis=1), sure.max(axis=1)
    worth = 0.05 + chance + 6 * chance * (1 - chance)
    asked = examples.astype(float)
    nearest = np.zeros(len(sure))
    picks: list[int] = []
    while len(picks) < size and (nearest < DUPLICATE).any():
        value = worth * (1 - nearest) / np.sqrt(3 + asked[best])
        pick = int(np.where(nearest < DUPLICATE, value, -1).argmax())
        picks.append(pick)
        asked[best[pick]] += 1
        nearest = np.maximum(nearest, vectors @ vectors[pick])
        nearest[pick] = 1
    return picks
