"""Small operations on rows of vectors."""

import numpy as np
from scipy.sparse import csr_array

from pim.model import Floats, Ids

Sparse = csr_array  # Of float32, with a row for each item.

_NOTHING = 1e-6


def unit(rows: Floats) -> Floats:
    """Each row at length one. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    scaled: Floats = rows * _inverse(lengths)[:, None]
    return scaled


def unit_sparse(rows: Sparse) -> Sparse:
    lengths = np.sqrt(with_values(rows, rows.data**2).sum(axis=1))
    return with_values(rows, rows.data * np.repeat(_inverse(lengths), np.diff(rows.indptr)))


def with_values(rows: Sparse, values: np.ndarray) -> Sparse:
    return csr_array((values, rows.indices, rows.indptr), shape=rows.shape)


def widened(rows: Sparse, width: int) -> Sparse:
    return csr_array((rows.data, rows.indices, rows.indptr), shape=(rows.shape[0], width))


def incidence(columns: list[list[int]], width: int) -> Sparse:
    """A row for each list, with a one in each column that it names."""
    indices = np.array([column for row in columns for column in row], np.int32)
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    return csr_array((np.ones(len(indices), np.float32), indices, starts), shape=(len(columns), width))


def largest(scores: Floats, limit: int) -> Ids:
    """The positions of the highest scores, best first."""
    best = np.arange(len(scores)) if limit >= len(scores) else np.argpartition(-scores, limit)[:limit]
    return best[np.lexsort((best, -scores[best]))]


def _inverse(lengths: Floats) -> Floats:
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > _NOTHING)
