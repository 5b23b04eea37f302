"""One commit, open for reading."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from pim.index.array_file import Array, ArrayFile
from pim.index.engine.commits import Commit
from pim.index.errors import IndexNotReadyError
from pim.index.postings import Postings
from pim.model import Mask

FIELD_WEIGHTS = np.array([[3.0], [1.0]], np.float32)
LENGTH_EFFECT = 0.75


class Snapshot:
    """Threads share it. It takes over the open segments of the snapshot before it."""

    def __init__(self, folder: Path, commit: Commit, earlier: "Snapshot | None" = None) -> None:
        self.folder, self.commit = folder, commit
        opened = earlier._opened if earlier else {}
        self._opened: dict[str, Postings] = {
            segment.filename: opened.get(segment.filename) or segment.open(folder)
            for segment in commit.segments
        }
        self.postings = list(self._opened.values())

    @cached_property
    def live(self) -> list[Mask]:
        """For each segment, the documents that have been neither deleted nor replaced."""
        return [segment.live() for segment in self.commit.segments]

    @cached_property
    def count(self) -> int:
        return sum(int(np.count_nonzero(live)) for live in self.live)

    @cached_property
    def id_limit(self) -> int:
        return max((int(postings.ids[-1]) + 1 for postings in self.postings), default=0)

    @cached_property
    def weights(self) -> list[Array]:
        """For each segment, (fields, documents): what one occurrence of a word is worth in BM25F.

        That is `field weight / (1 - b + b * length / mean length)`, or 0 in a document that is gone.
        """
        parts = [(postings.lengths, live) for postings, live in zip(self.postings, self.live, strict=True)]
        total = sum((lengths * live).sum(axis=1, keepdims=True, dtype=np.float64) for lengths, live in parts)
        slope = (LENGTH_EFFECT * self.count / np.maximum(total, 1)).astype(np.float32)
        return [FIELD_WEIGHTS * live / (1 - LENGTH_EFFECT + slope * lengths) for lengths, live in parts]

    def check_files(self) -> None:
        """Read through any file that has been touched since it was written."""
        for segment in self.commit.segments:
            path = self.folder / segment.filename
            try:
                touched = path.stat().st_mtime_ns != segment.written
            except OSError as error:
                raise IndexNotReadyError from error
            if touched:
                ArrayFile(path, segment.layout).verify()
                with suppress(OSError):
                    os.utime(path, ns=(segment.written, segment.written))
