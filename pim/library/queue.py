"""The order of the review queue: what teaches most and is likely right, without near-duplicates."""

import numpy as np

from pim.contracts import SHOWN_FROM
from pim.model import Floats

DUPLICATE = 0.99
"""The cosine from which two items ask the same question."""


def order(confidences: Floats, vectors: Floats, settled: Floats, size: int, asked: int = 0) -> list[int]:
    """Pick up to `size` rows of `confidences` (items, tags) and unit `vectors` (items, dimensions).

    An answer teaches about the items near it, as far as they are in doubt and no nearer item has been
    answered. With k the cosine to the fourth power, and `settled` the vectors of answered items, a pick
    maximises

        sum over items j of doubt[j] * max(0, k(pick, j) - max k(settled, j))

    and then counts as settled. Doubt is one minus the gap between an item's two best confidences.
    Every other pick, counting from the `asked` earlier ones, is among the items with a suggestion to show.
    """
    second, best = np.sort(np.pad(confidences.clip(0, 1), ((0, 0), (2, 0))), axis=1)[:, -2:].T
    doubt = 1.01 - (best - second)
    near = _kernel(vectors @ vectors.T)
    covered = _kernel((vectors @ settled.T).max(axis=1, initial=0))
    taught = doubt @ np.maximum(near - covered[:, None], 0)
    picks: list[int] = []
    while len(picks) < size and (open_ := covered < DUPLICATE**4).any():
        likely = open_ & (best >= SHOWN_FROM)
        among = likely if (asked + len(picks)) % 2 == 0 and likely.any() else open_
        pick = int(np.where(among, taught, -np.inf).argmax())
        picks.append(pick)
        closer = np.flatnonzero(near[pick] > covered)
        before, after = covered[closer, None], near[pick, closer, None]
        taught -= doubt[closer] @ (near[closer].clip(before, after) - before)
        covered[closer], covered[pick] = after[:, 0], 1
    return picks


def _kernel(cosines: Floats) -> Floats:
    return np.square(np.square(np.maximum(cosines, 0)))
