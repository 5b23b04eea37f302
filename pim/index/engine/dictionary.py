"""A segment's term dictionary: a Whoosh hash table from each stem to the numbers of its words."""

import io
import struct
from collections.abc import Sequence

import numpy as np
from whoosh.filedb.filetables import HashReader, HashWriter
from whoosh.filedb.structfile import StructFile

from pim.index.analysis import stems
from pim.index.array_file import Array, ArrayFile
from pim.index.engine.streams import CheckedStream

_CRC_HASH = 1
_NUMBER = struct.Struct("<I")


def write_dictionary(words: Sequence[str]) -> Array:
    numbers: dict[str, bytes] = {}
    for number, stem in enumerate(stems(words)):
        numbers[stem] = numbers.get(stem, b"") + _NUMBER.pack(number)
    output = _KeptBytes()
    writer = HashWriter(StructFile(output), hashtype=_CRC_HASH)
    for stem, packed in numbers.items():
        writer.add(stem.encode(), packed)
    writer.close()
    return np.frombuffer(output.getvalue(), np.uint8)


class Dictionary:
    def __init__(self, file: ArrayFile, length: int) -> None:
        self._table = HashReader(_TableStream(file, length), length)

    def words_of(self, stem: str) -> list[int]:
        return [number for (number,) in _NUMBER.iter_unpack(self._table.get(stem.encode(), b""))]


class _KeptBytes(io.BytesIO):
    def close(self) -> None:
        """Whoosh closes what it has written, which would discard the bytes."""


class _TableStream(CheckedStream):
    """Whoosh seeks and reads only to open a table. Look-ups use `get`, which threads may share."""

    def __init__(self, file: ArrayFile, length: int) -> None:
        super().__init__(None)
        self._arrays, self._length, self._position = file, length, 0

    def get(self, position: int, length: int) -> bytes:
        return self._arrays.read("dictionary", position, position + length).tobytes()

    def seek(self, position: int) -> None:
        self._position = position

    def tell(self) -> int:
        return self._position

    def read(self, length: int | None = None) -> bytes:
        data = self.get(self._position, self._length if length is None else length)
        self._position += len(data)
        return data
