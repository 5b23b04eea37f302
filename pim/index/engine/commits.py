"""Whoosh's lock and table of contents. A trailer, which Whoosh ignores, adds the cursor and a checksum."""

import io
import json
import os
import pickle
import struct
import time
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import Stemmer
from whoosh.filedb.filestore import FileStorage
from whoosh.index import TOC, clean_files

from pim.index.engine.codec import INDEX_NAME, SCHEMA, ArraySegment
from pim.index.engine.streams import CheckedStream
from pim.index.errors import IndexNotReadyError
from pim.index.packing import pack, unpack
from pim.model import Ids

FORMAT = f"1 stemmer {Stemmer.version()} unicode {unicodedata.unidata_version}"
"""Raise the number with any change to the arrays or to the analysis."""

_ENDING = struct.Struct("<II")
_TOC_NAME = TOC._pattern(INDEX_NAME)


@dataclass(frozen=True)
class Commit:
    """Apart from the `pending` items, the segments hold every change up to `seen`.

    `cursor` is where the last complete sync ended.
    """

    segments: tuple[ArraySegment, ...] = ()
    cursor: str | None = None
    seen: str | None = None
    pending: Ids = field(default_factory=lambda: np.arange(0))


def latest_stamp(folder: Path) -> tuple[int, ...]:
    """The latest generation, followed by what tells its file from any other of that name."""
    try:
        generation = _latest_generation(folder)
        status = (folder / TOC._filename(INDEX_NAME, generation)).stat()
    except OSError as error:
        raise IndexNotReadyError from error
    return generation, status.st_mtime_ns, status.st_size, status.st_ino


def read_commit(folder: Path, generation: int) -> Commit:
    try:
        data = (folder / TOC._filename(INDEX_NAME, generation)).read_bytes()
        body = data[: -_ENDING.size]
        toc_length, checksum = _ENDING.unpack(data[-_ENDING.size :])
        if checksum != _checksum(body, generation):
            raise IndexNotReadyError
        cursor, seen, pending = json.loads(body[toc_length:])
        toc = TOC.read(_CheckedToc(body[:toc_length]), INDEX_NAME, generation, SCHEMA)
    except (OSError, ValueError, struct.error, pickle.UnpicklingError) as error:
        raise IndexNotReadyError from error
    return Commit(tuple(toc.segments), cursor, seen, unpack(pending))


def write_commit(folder: Path, commit: Commit) -> None:
    """Make the commit the latest, and remove unused files. One that is in use goes the next time."""
    generation = _latest_generation(folder) + 1
    for unfinished in folder.glob("*.toc.*"):
        unfinished.unlink(missing_ok=True)
    trailer = json.dumps([commit.cursor, commit.seen, pack(commit.pending)]).encode()
    storage = _SealingStorage(folder, trailer, generation)
    TOC(SCHEMA, list(commit.segments), generation).write(storage, INDEX_NAME)
    clean_files(storage, INDEX_NAME, generation, commit.segments)


@contextmanager
def write_lock(folder: Path, while_waiting: Callable[[], None]) -> Iterator[None]:
    """Shuts out other threads and processes. The system releases it when its holder dies."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileStorage(str(folder)).lock(f"{INDEX_NAME}_WRITELOCK")
    while not lock.acquire():
        while_waiting()
        time.sleep(0.01)
    try:
        yield
    finally:
        lock.release()


def _latest_generation(folder: Path) -> int:
    names = os.listdir(folder)  # noqa: PTH208  Every search asks, and paths are slow to make.
    return max((int(match[1]) for match in map(_TOC_NAME.match, names) if match), default=-1)


def _checksum(body: bytes, generation: int) -> int:
    return zlib.crc32(body, zlib.crc32(f"{FORMAT} {generation}".encode()))


@dataclass(frozen=True)
class _CheckedToc:
    data: bytes

    def open_file(self, name: str) -> CheckedStream:
        return CheckedStream(io.BytesIO(self.data))


class _SealingStorage(FileStorage):
    """Adds the trailer just before the rename with which Whoosh commits."""

    def __init__(self, folder: Path, trailer: bytes, generation: int) -> None:
        super().__init__(str(folder))
        self._trailer, self._generation = trailer, generation

    def rename_file(self, oldname: str, newname: str, safe: bool = False) -> None:
        with Path(self.folder, oldname).open("r+b") as file:
            toc = file.read()
            file.write(
                self._trailer + _ENDING.pack(len(toc), _checksum(toc + self._trailer, self._generation))
            )
        super().rename_file(oldname, newname)
