"""The map of topics: circles that are near when their words are alike, and never overlap."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from pim.api import Floats

GAP = 0.015
STEPS = 300
PULL = 0.99


def bubbles(chances: Floats, shares: Floats) -> Floats:
    """(topics, 3): x, y and radius, from p(term | topic). A circle's area follows its topic's share."""
    from sklearn.decomposition import KernelPCA

    radii = np.sqrt(shares.clip(0.002))
    # Classical scaling of the Jensen-Shannon distances, as in LDAvis.
    squares = squareform(pdist(chances.astype(float), "jensenshannon") ** 2)
    found = KernelPCA(2, kernel="precomputed", eigen_solver="dense").fit_transform(-0.5 * squares)
    places = np.random.default_rng(0).normal(0, 1e-3, (len(radii), 2))  # Equal topics must part too.
    places[:, : found.shape[1]] += found / max(found.std(), 1e-9)
    for step in range(STEPS):
        offsets = places[:, None] - places[None]
        distances = np.linalg.norm(offsets, axis=2).clip(1e-9)
        overlaps = (radii[:, None] + radii[None] + 2 * GAP - distances).clip(0)
        places += 0.5 * (offsets * (overlaps / distances)[..., None]).sum(axis=1)
        places *= PULL if step < STEPS * 2 // 3 else 1
    return np.column_stack([places, radii]).astype(np.float32)
