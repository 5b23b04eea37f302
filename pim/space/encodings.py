"""What the encoder made of each item. This is the slow part to rebuild, so it outlives every refit."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pim.contracts import Documents
from pim.model import Floats, Ids, Mask
from pim.space.archive import load_arrays, save_arrays
from pim.space.encoder import passage
from pim.space.journal import Journal

_SAVE_FROM = 200


class Encodings:
    """Tables indexed by item id. An encoding holds while the digest of the item's text is unchanged."""

    def __init__(self, folder: Path, documents: Documents) -> None:
        self._documents, self._digests_file = documents, folder / "digests.npz"
        self._journal, self._records = Journal(folder / "encodings.bin"), 0
        self._cursor: str | None = None
        self._unsaved = 0
        self._digests = np.zeros(0, np.uint32)
        self._made_from = np.zeros(0, np.uint32)
        self._vectors = np.zeros((0, 0), np.int8)

    def catch_up(self) -> None:
        """Follow the library's texts, and take in what other processes have encoded."""
        if self._cursor is None and {"cursor", "digests"} <= set(stored := load_arrays(self._digests_file)):
            self._cursor, self._digests = str(stored["cursor"]), stored["digests"]
        change = self._documents.changed_since(self._cursor)
        self._digests = _grown(self._digests[:0] if change.restart else self._digests, change.ids)
        self._digests[change.ids] = 0
        for id, title, text in self._documents.texts(change.ids):
            self._digests[id] = digest(passage(title, text))
        self._cursor, self._unsaved = change.cursor, self._unsaved + len(change.ids)
        if change.restart or self._unsaved >= _SAVE_FROM:
            save_arrays(self._digests_file, {"cursor": self._cursor, "digests": self._digests})
            self._unsaved = 0
        for frame in self._journal.unread():
            self._take_in(frame)

    def has(self, ids: Ids) -> Mask:
        digests = _at(self._digests, ids)
        found: Mask = (digests != 0) & (digests == _at(self._made_from, ids))
        return found

    def missing(self, ids: Ids) -> Ids:
        """Those of `ids` that exist and still need encoding, in the same order."""
        return ids[np.flatnonzero((_at(self._digests, ids) != 0) & ~self.has(ids))]

    def of(self, ids: Ids) -> Floats:
        """(ids, width), at any length; zeros where there is none."""
        vectors = np.zeros((len(ids), self._vectors.shape[1]), np.float32)
        found = self.has(ids)
        vectors[found] = self._vectors[ids[found]]
        return vectors

    def add(self, ids: Ids, digests: NDArray[np.uint32], vectors: Floats) -> None:
        scaled = np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9))
        frame = _frame(ids, digests, scaled)
        for each in (*self._journal.append(frame), frame):
            self._take_in(each)
        live = np.flatnonzero(self.has(np.arange(len(self._made_from))))
        if self._records > 2 * len(live) + _SAVE_FROM:
            self._journal.replace(_frame(live, self._made_from[live], self._vectors[live]))
            self._records = len(live)

    def _take_in(self, frame: bytes) -> None:
        width = int.from_bytes(frame[:4], "little")
        records = np.frombuffer(frame, _record(width), offset=4)
        if width != self._vectors.shape[1]:
            self._made_from, self._vectors = self._made_from[:0], np.zeros((0, width), np.int8)
        ids = records["id"]
        self._made_from, self._vectors = _grown(self._made_from, ids), _grown(self._vectors, ids)
        self._made_from[ids], self._vectors[ids] = records["digest"], records["vector"]
        self._records += len(records)


def digest(text: str) -> int:
    """Never zero, which stands for no item."""
    return zlib.crc32(text.encode()) or 1


def _record(width: int) -> np.dtype[np.void]:
    return np.dtype([("id", "<i8"), ("digest", "<u4"), ("vector", "i1", (width,))])


def _frame(ids: Ids, digests: NDArray[np.uint32], vectors: NDArray[Any]) -> bytes:
    records = np.empty(len(ids), _record(vectors.shape[1]))
    records["id"], records["digest"], records["vector"] = ids, digests, vectors
    return int(vectors.shape[1]).to_bytes(4, "little") + records.tobytes()


def _grown(table: NDArray[Any], ids: Ids) -> NDArray[Any]:
    """The table, with room for these ids. Spare rows take no memory until they are written."""
    if (needed := int(ids.max(initial=0)) + 1) <= len(table):
        return table
    larger = np.zeros((needed * 5 // 4, *table.shape[1:]), table.dtype)
    larger[: len(table)] = table
    return larger


def _at(table: NDArray[np.uint32], ids: Ids) -> NDArray[np.uint32]:
    return np.append(table, np.uint32(0)).take(ids, mode="clip")
