"""A file that processes append checked frames to. Damage loses the frames from there on, and no more."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from pim.files import replacing

_HEADER = struct.Struct("<QI")


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._end = 0
        self._last = b""

    def unread(self) -> Iterator[bytes]:
        """The frames added since the last call; all of them again if the file was replaced."""
        with suppress(OSError), self._path.open("rb") as file:
            size = file.seek(0, 2)
            if self._last:
                file.seek(self._end - _HEADER.size - _HEADER.unpack(self._last)[0])
                if size < self._end or file.read(_HEADER.size) != self._last:
                    self._end, self._last = 0, b""
            file.seek(self._end)
            while len(header := file.read(_HEADER.size)) == _HEADER.size:
                frame = file.read(min(_HEADER.unpack(header)[0], size))
                if not frame or _header(frame) != header:
                    return
                self._end, self._last = file.tell(), header
                yield frame

    def append(self, frame: bytes) -> list[bytes]:
        """Returns the frames that others added first. A write that fails is only work to do again."""
        others: list[bytes] = []
        with suppress(OSError), self._lock(), self._path.open("ab") as file:
            others += self.unread()
            file.truncate(self._end)
            file.write(_header(frame) + frame)
            self._end, self._last = self._end + _HEADER.size + len(frame), _header(frame)
        return others

    def replace(self, frame: bytes) -> None:
        with suppress(OSError), self._lock(), replacing(self._path) as scratch:
            scratch.write_bytes(_header(frame) + frame)
            self._end, self._last = _HEADER.size + len(frame), _header(frame)

    def _lock(self) -> FileLock:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self._path.with_suffix(".lock"), timeout=10)


def _header(frame: bytes) -> bytes:
    return _HEADER.pack(len(frame), zlib.crc32(frame))
