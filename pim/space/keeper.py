"""Keeps the space up to date with the index and the encoder, across threads and processes."""

import threading
from functools import cached_property
from pathlib import Path

import numpy as np

from pim.contracts import Documents, Progress, silently
from pim.index.search_index import SearchIndex
from pim.model import Ids
from pim.space.building import Builder
from pim.space.encoder import passage
from pim.space.encodings import Encodings, digest
from pim.space.shelf import Shelf
from pim.space.source import EncoderSource
from pim.space.space import Space

VERSION = 1
"""Raise it when stored vectors would come out differently."""
REFIT_SHARE = 0.2
"""Of the fitted items: how many may be folded in or removed before the space is fitted again."""
ENOUGH_ENCODED = 1000
"""A fit that saw fewer encodings than this is repeated as soon as there are four times as many, or enough."""

_SAVE_FROM = 200
_SLICE = 128


class SpaceKeeper:
    """`encoder` is a model's name on huggingface.co, a folder, or "none"."""

    def __init__(self, folder: Path, index: SearchIndex, documents: Documents, encoder: str) -> None:
        self._root, self._index, self._documents = folder, index, documents
        self._source = EncoderSource(encoder)
        self._lock = threading.RLock()
        self._held: tuple[Space, str] | None = None
        self._unsaved = 0

    @property
    def encoder_ready(self) -> bool:
        """Whether the encoder's files are on this machine."""
        return self._source.is_here()

    @property
    def encoder_problem(self) -> str | None:
        """Why the last download or loading failed. Being turned off is no problem."""
        return self._source.problem

    def fetch_encoder(self, progress: Progress = silently) -> bool:
        """Download the encoder unless it is here. False when it is off or can't be had."""
        return self._source.fetch(progress)

    def encode(self, order: Ids, limit: int | None, progress: Progress = silently) -> int:
        """Encode the first `limit` items of `order` that need it. Returns how many still do."""
        if not self._source.is_here():
            return 0
        with self._lock:
            self._encodings.catch_up()
            missing = self._encodings.missing(order)
        if not len(wanted := missing[:limit]):
            return len(missing)
        if (encoder := self._source.load()) is None:
            return 0
        for start in range(0, len(wanted), _SLICE):
            progress("Encoding items", start, len(wanted))
            texts = self._documents.texts(np.sort(wanted[start : start + _SLICE]))
            if passages := {id: passage(title, text) for id, title, text in texts}:
                vectors = np.array([encoder(text) for text in passages.values()])
                digests = np.array([digest(text) for text in passages.values()], np.uint32)
                with self._lock:
                    self._encodings.add(np.array(list(passages)), digests, vectors)
        return len(missing) - len(wanted)

    def current(self, progress: Progress = silently) -> Space:
        """The library as the index and the encoder have it. The same object while nothing changes."""
        with self._lock:
            if self._index.cursor is None:
                self._index.sync(progress)
            cursor = self._index.cursor or ""
            if not self._source.off:
                self._encodings.catch_up()
            stale = self._stale(cursor)
            costly = stale is None or self._unsaved + len(stale) >= _SAVE_FROM
            if costly and (stored := self._shelf.newer()):
                self._held, self._unsaved = stored, 0
                stale = self._stale(cursor)
            if self._held is None or stale is None:
                space, self._unsaved = self._builder.fit(progress), _SAVE_FROM
            else:
                space = self._builder.fold_in(self._held[0], stale, progress) if len(stale) else self._held[0]
                self._unsaved += len(stale)
            self._held = space, cursor
            if self._unsaved >= _SAVE_FROM:
                self._shelf.save(space, cursor)
                self._unsaved = 0
            return space

    def _stale(self, cursor: str) -> Ids | None:
        """The items to fold in, or None when it is time for a fit."""
        if self._held is None:
            return None
        space, held_at = self._held
        encoded = self._encodings.has(space.ids)
        stale = space.ids[encoded & ~space.encoded()]
        if cursor != held_at:
            change = self._documents.changed_since(held_at)
            if change.restart:
                return None
            stale = np.union1d(stale, change.ids)
        return None if len(stale) and _is_outgrown(space, stale, int(encoded.sum())) else stale

    @cached_property
    def _folder(self) -> Path:
        return self._root / f"{VERSION}-{self._source.key()}"

    @cached_property
    def _encodings(self) -> Encodings:
        return Encodings(self._folder, self._documents)

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self._folder, self._source.encode)

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self._index, self._documents, self._encodings, self._source.encode)


def _is_outgrown(space: Space, stale: Ids, encoded: int) -> bool:
    fitted = space.fitted
    seen = int(fitted.encoded.sum())
    if seen < ENOUGH_ENCODED and encoded >= min(max(4 * seen, 1), ENOUGH_ENCODED):
        return True
    removed = np.count_nonzero(~space.has(fitted.ids))
    return bool(removed + len(np.union1d(space.recent.ids, stale)) > REFIT_SHARE * len(fitted.ids))
