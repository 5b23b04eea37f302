"""A file of named arrays, read on demand and checked block by block.

The file is not mapped: emptying a mapped file kills the process, and Windows refuses to delete one.
"""

import mmap
import os
import threading
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pim.index.errors import IndexNotReadyError

Array = NDArray[Any]
Layout = dict[str, tuple[str, int, int]]
"""For each array, its dtype, the offset of its first byte and its length."""

BLOCK = 1 << 14


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> Layout:
    """Write the arrays end to end in whole blocks, and then a checksum for each block."""
    layout: Layout = {}
    data = bytearray()
    for name, array in arrays.items():
        data += bytes(-len(data) % 8)
        layout[name] = (array.dtype.str, len(data), len(array))
        data += array.tobytes()
    data += bytes(-len(data) % BLOCK)
    data += _checksums(path, memoryview(data))
    try:
        path.write_bytes(data)
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return layout


class ArrayFile:
    """Keeps each block that it has read, so later damage to the file can't change an answer."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self._path = path
        end = max(offset + np.dtype(dtype).itemsize * length for dtype, offset, length in layout.values())
        self._loaded = bytearray(-(-end // BLOCK))
        # Anonymous pages take no memory until they are filled.
        self._memory = memoryview(mmap.mmap(-1, len(self._loaded) * BLOCK))
        self._arrays = {
            name: (np.frombuffer(self._memory.toreadonly(), dtype, length, offset), offset)
            for name, (dtype, offset, length) in layout.items()
        }
        self._lock = threading.Lock()

    def read(self, name: str, start: int = 0, stop: int | None = None) -> Array:
        array, offset = self._arrays[name]
        part = array[start:stop]
        first_byte = offset + start * array.itemsize
        first, last = first_byte // BLOCK, -(-(first_byte + part.nbytes) // BLOCK)
        if self._loaded.find(0, first, last) >= 0:
            self._load(first, last)
        return part

    def verify(self) -> None:
        self._load(0, len(self._loaded))

    def _load(self, first: int, last: int) -> None:
        with self._lock:
            while (first := self._loaded.find(0, first, last)) >= 0:
                stop = self._loaded.find(1, first, last)
                self._load_run(first, last if stop < 0 else stop)

    def _load_run(self, first: int, last: int) -> None:
        blocks = self._memory[first * BLOCK : last * BLOCK]
        try:
            with self._path.open("rb") as file:
                file.seek(first * BLOCK)
                file.readinto(blocks)
                file.seek(len(self._memory) + 4 * first)
                expected = file.read(4 * (last - first))
        except OSError as error:
            raise IndexNotReadyError from error
        if expected != _checksums(self._path, blocks):
            # A changed time is how every process learns that the file needs checking.
            with suppress(OSError):
                os.utime(self._path, (0, 0))
            raise IndexNotReadyError
        self._loaded[first:last] = b"\1" * (last - first)


def _checksums(path: Path, data: memoryview) -> bytes:
    seed = zlib.crc32(path.name.encode())
    sums = [zlib.crc32(data[start : start + BLOCK], seed) for start in range(0, len(data), BLOCK)]
    return np.array(sums, "<u4").tobytes()
