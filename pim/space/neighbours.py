"""Smoothing: each vector moves towards its nearest neighbours in a bounded pool of the library's items."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pim.model import Floats
from pim.space.algebra import unit

NEIGHBOURS = 30
OWN_SHARE = 0.3
TEMPERATURE = 0.1
"""A neighbour whose cosine is this much lower counts e times less."""

_COPY = 0.999
_CHUNK = 512


@dataclass(frozen=True)
class Pool:
    """`crowding` is half of a member's mean cosine with its ten nearest: hubs are close to everything."""

    vectors: Floats
    crowding: Floats

    def smooth(self, vectors: Floats) -> Floats:
        """Unit vectors. Neither the vector itself nor a copy of it is a neighbour, and zero stays zero."""
        count = min(NEIGHBOURS, round(len(self.vectors) ** 0.5 / 2))
        smoothed = vectors.copy()
        for start in range(0, len(vectors) if count else 0, _CHUNK):
            own = vectors[start : start + _CHUNK]
            smoothed[start : start + _CHUNK] = OWN_SHARE * own + (1 - OWN_SHARE) * self._mean_near(own, count)
        return unit(smoothed)

    def _mean_near(self, vectors: Floats, count: int) -> Floats:
        closeness = _cosines(vectors, self.vectors)
        closeness -= self.crowding
        nearest = np.argpartition(closeness, -count, axis=1)[:, -count:]
        closeness = np.take_along_axis(closeness, nearest, axis=1)
        weights = np.exp((closeness - closeness.max(axis=1, keepdims=True)) / TEMPERATURE)
        weights /= weights.sum(axis=1, keepdims=True)
        weights[closeness + self.crowding[nearest] <= 0] = 0
        starts = np.arange(len(vectors) + 1) * count
        graph = csr_array((weights.ravel(), nearest.ravel(), starts), (len(vectors), len(self.vectors)))
        return np.asarray(graph @ self.vectors, np.float32)


def fit_pool(vectors: Floats) -> Pool:
    vectors = vectors[vectors.any(axis=1)]
    count = min(10, len(vectors))
    crowding = np.zeros(len(vectors), np.float32)
    for start in range(0, len(vectors), _CHUNK):
        nearest = np.partition(_cosines(vectors[start : start + _CHUNK], vectors), -count, axis=1)[:, -count:]
        crowding[start : start + _CHUNK] = nearest.clip(0).mean(axis=1) / 2
    return Pool(vectors, crowding)


def _cosines(vectors: Floats, pool: Floats) -> Floats:
    cosines = vectors @ pool.T
    cosines[cosines > _COPY] = -1
    return cosines
