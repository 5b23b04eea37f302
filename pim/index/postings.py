"""Reading one segment's arrays."""

from bisect import bisect_left
from functools import cached_property
from pathlib import Path

import numpy as np

from pim.index.array_file import Array, ArrayFile, Layout
from pim.index.engine.dictionary import Dictionary
from pim.model import Ids

FIELDS = ("title", "text")


class Postings:
    """Words are numbered in sorted order, so a word, and also a prefix, is one range and one slice.

    A position counts tokens from the start of the segment, with a gap after each field that no phrase
    can cross. Field `2 * d` is the title of document `d`, and the next one is its text.
    """

    def __init__(self, path: Path, layout: Layout) -> None:
        self._file = ArrayFile(path, layout)
        self._dictionary_length = layout["dictionary"][2]
        self.vocabulary = range(layout["word_starts"][2] - 1)

    @cached_property
    def ids(self) -> Ids:
        """The item id of each document, ascending."""
        return self._file.read("ids").astype(np.int64)

    @property
    def field_starts(self) -> Array:
        return self._file.read("field_starts")

    @cached_property
    def lengths(self) -> Array:
        """(fields, documents): the number of tokens."""
        return np.ascontiguousarray((np.diff(self.field_starts) - 1).reshape(-1, len(FIELDS)).T, np.float32)

    @property
    def posting_starts(self) -> Array:
        return self._file.read("posting_starts")

    def spellings(self) -> str:
        """All the words, each followed by a line break."""
        return self._file.read("words").tobytes().decode()

    def word(self, number: int) -> str:
        spellings, starts = self._words
        return str(spellings[starts[number] : starts[number + 1] - 1], "utf-8")

    def with_stem(self, stem: str) -> list[int]:
        return self._dictionary.words_of(stem)

    def with_prefix(self, prefix: str) -> range:
        first = bisect_left(self.vocabulary, prefix, key=self.word)
        return range(first, bisect_left(self.vocabulary, prefix + "\U0010ffff", first, key=self.word))

    def counts(self, words: range) -> tuple[Array, Array, Array]:
        """Word by word: the documents that have it, and how often in the title and in the text."""
        start, stop = self._extent("posting_starts", words)
        read = self._file.read
        return (
            read("documents", start, stop),
            read("title_counts", start, stop),
            read("text_counts", start, stop),
        )

    def positions(self, words: range) -> Array:
        """Word by word, ascending."""
        return self._file.read("positions", *self._extent("position_starts", words))

    def frequency(self, words: range) -> int:
        start, stop = self._extent("position_starts", words)
        return stop - start

    def _extent(self, name: str, words: range) -> tuple[int, int]:
        starts = self._file.read(name, words.start, words.stop + 1)
        return starts.item(0), starts.item(-1)

    @cached_property
    def _words(self) -> tuple[memoryview, memoryview]:
        return self._file.read("words").data, self._file.read("word_starts").data

    @cached_property
    def _dictionary(self) -> Dictionary:
        return Dictionary(self._file, self._dictionary_length)
