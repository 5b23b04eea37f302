"""From an item's terms and its encoding to one dense vector. No tag or guess is involved."""

from dataclasses import dataclass

import numpy as np

from pim.model import Floats
from pim.space.algebra import Sparse, unit
from pim.space.lsa import Lsa
from pim.space.neighbours import Pool, fit_pool

WIDTH = 256
LSA_SHARE = 0.5
"""Of a long, encoded item's squared length. An item without an encoding is all LSA."""
FEW_TERMS = 6
"""An item with this many terms gets half of that share: LSA makes little of a headline."""
EMPHASIS = 0.2
"""Each principal axis is scaled by its variance to this power, since tags follow the broad themes."""

_DOUBT = 10


@dataclass(frozen=True)
class Blend:
    """Joins LSA and the encoder, each centred on the library."""

    lsa: Lsa
    lsa_centre: Floats
    encoder_centre: Floats
    """Empty when nothing was encoded at the time of the fit."""

    def __call__(self, terms: Sparse, encodings: Floats) -> Floats:
        latent = _centred(self.lsa.project(terms), self.lsa_centre)
        if not (self.encoder_centre.size and encodings.any()):
            return np.hstack([latent, np.zeros((len(latent), self.encoder_centre.size), np.float32)])
        encoded = _centred(encodings, self.encoder_centre)
        sizes = np.diff(terms.indptr).astype(np.float32)[:, None]
        share = LSA_SHARE * sizes / (sizes + FEW_TERMS)
        return unit(np.hstack([latent * np.sqrt(share), encoded * np.sqrt(1 - share)]))


@dataclass(frozen=True)
class Basis:
    blend: Blend
    axes: Floats
    pool: Pool

    def vectors(self, terms: Sparse, encodings: Floats) -> Floats:
        """(items, WIDTH) at unit length. An encoding of zeros is none, and an empty item gives zeros."""
        return self.pool.smooth(unit(self.blend(terms, encodings) @ self.axes))


def fit_basis(lsa: Lsa, terms: Sparse, encodings: Floats) -> Basis:
    """From a sample of the library, which also becomes the pool of neighbours."""
    encoder_centre = _centre(encodings) if encodings.any() else np.zeros(0, np.float32)
    blend = Blend(lsa, _centre(lsa.project(terms)), encoder_centre)
    blended = blend(terms, encodings)
    variances, directions = np.linalg.eigh(blended.T @ blended)
    variances, directions = variances[::-1][:WIDTH], directions[:, ::-1][:, :WIDTH]
    axes = np.zeros((blended.shape[1], WIDTH), np.float32)
    axes[:, : len(variances)] = directions * variances.clip(0.1) ** EMPHASIS
    return Basis(blend, axes, fit_pool(unit(blended @ axes)))


def _centre(vectors: Floats) -> Floats:
    """The mean direction, drawn towards zero so that a handful of items is not centred away."""
    centre: Floats = unit(vectors).sum(axis=0) / (int(vectors.any(axis=1).sum()) + _DOUBT)
    return centre


def _centred(vectors: Floats, centre: Floats) -> Floats:
    vectors = unit(vectors)
    return unit(vectors - centre * vectors.any(axis=1, keepdims=True))
