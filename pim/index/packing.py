"""Ascending numbers as short text, for the table of contents."""

import zlib

import numpy as np

from pim.model import Ids


def pack(numbers: Ids) -> str:
    return zlib.compress(np.diff(numbers, prepend=0).astype("<u4").tobytes(), 1).hex()


def unpack(packed: str) -> Ids:
    return np.cumsum(np.frombuffer(zlib.decompress(bytes.fromhex(packed)), "<u4"), dtype=np.int64)
