"""The rows of some items, in every form that the space keeps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from pim.model import Floats, Ids, Mask
from pim.space.algebra import Sparse, widened

Packed = NDArray[np.int16]

_SCALE = np.float32(32_767)


@dataclass(frozen=True)
class Block:
    """`encoded` says whether the encoder had seen the item when its vector was made."""

    ids: Ids
    encoded: Mask
    vectors: Packed
    terms: Sparse
    counts: Sparse
    traits: Sparse

    def take(self, rows: Ids) -> "Block":
        return Block(*(part[rows] for part in vars(self).values()))

    def joined(self, later: "Block") -> "Block":
        return Block(*map(stacked, vars(self).values(), vars(later).values()))


def stacked(first: Any, second: Any) -> Any:
    """The rows of two arrays. A sparse `second` may have gained columns."""
    if isinstance(first, np.ndarray):
        return np.concatenate([first, second])
    return vstack([widened(first, second.shape[1]), second], format="csr")


def pack(vectors: Floats) -> Packed:
    """Unit vectors in half the memory. Unlike float16, integers convert back at the speed of a copy."""
    packed: Packed = np.rint(vectors.clip(-1, 1) * _SCALE).astype(np.int16)
    return packed


def unpack(vectors: Packed) -> Floats:
    unpacked = vectors.astype(np.float32)
    unpacked /= _SCALE
    return unpacked
