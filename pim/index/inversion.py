"""Turning a batch of documents into a segment's arrays, with one sort."""

from array import array
from collections import defaultdict
from itertools import count

import numpy as np

from pim.index.analysis import chunk_words, chunks
from pim.index.array_file import Array
from pim.index.engine.dictionary import write_dictionary

_END_OF_FIELD = b""


class Batch:
    """Documents on their way into a segment. Each distinct chunk of text is analysed only once."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self.size = 0
        """Roughly the characters of English text that would take as much work and memory."""
        self._numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._numbers[_END_OF_FIELD]
        self._chunks = array("I")

    def add(self, item: int, title: str, text: str) -> None:
        self.ids.append(item)
        found = [*chunks(title), _END_OF_FIELD, *chunks(text), _END_OF_FIELD]
        self._chunks.fromlist(list(map(self._numbers.__getitem__, found)))
        self.size += _size(title) + _size(text)

    def arrays(self) -> dict[str, Array]:
        """The arrays that `Postings` describes."""
        words, tokens = self._tokens()
        field_ends = np.flatnonzero(tokens == len(words)) + 1
        field_starts = np.concatenate([[0], field_ends]).astype(np.uint32)
        positions, position_starts = _positions_by_word(tokens, len(words))
        fields = np.repeat(np.arange(len(field_ends), dtype=np.uint32), np.diff(field_starts))[positions]
        spellings = np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)
        return {
            "ids": _narrow(np.array(self.ids)),
            "field_starts": field_starts,
            "dictionary": write_dictionary(words),
            "words": spellings,
            "word_starts": np.append(0, np.flatnonzero(spellings == ord("\n")) + 1).astype(np.uint32),
            "position_starts": position_starts.astype(np.uint32),
            "positions": positions,
            **_postings(fields, position_starts),
        }

    def _tokens(self) -> tuple[list[str], Array]:
        """The sorted words, and the number of each token's word. A number past the last ends a field."""
        analysed = [chunk_words(chunk) for chunk in self._numbers]
        words = sorted({word for found in analysed for word in found})
        numbers = dict(zip(words, count()))
        flat = np.array([len(words), *(numbers[word] for found in analysed for word in found)], np.uint32)
        lengths = np.array([1, *map(len, analysed[1:])], np.int32)
        sequence = np.frombuffer(self._chunks, np.uint32)
        counts = lengths[sequence]
        # Token i of the batch is flat[i + shift], with one shift for all the words of a chunk.
        shifts = np.cumsum(lengths, dtype=np.int32)[sequence] - np.cumsum(counts, dtype=np.int32)
        places = np.repeat(shifts, counts)
        places += np.arange(len(places), dtype=np.int32)
        return words, flat[places]


def _size(text: str) -> int:
    """A character of Chinese is three bytes, and gives two tokens: as many as a dozen English letters."""
    extra_bytes = 0 if text.isascii() else len(text.encode("utf-8", "replace")) - len(text)
    return 10 + len(text) + 5 * extra_bytes


def _positions_by_word(tokens: Array, words: int) -> tuple[Array, Array]:
    keys = tokens.astype(np.uint64)
    keys <<= 32
    keys |= np.arange(len(tokens), dtype=np.uint32)
    keys.sort()
    starts = np.searchsorted(keys, np.arange(words + 1, dtype=np.uint64) << 32)
    return keys[: starts[-1]].astype(np.uint32), starts


def _postings(fields: Array, position_starts: Array) -> dict[str, Array]:
    """A posting for each run of one word's positions in one document."""
    documents = fields >> 1
    begins = np.ones(len(fields) + 1, np.bool_)
    begins[1:-1] = documents[1:] != documents[:-1]
    begins[position_starts] = True
    bounds = np.flatnonzero(begins)
    in_text = np.zeros(len(fields) + 1, np.uint32)
    np.cumsum(fields & 1, dtype=np.uint32, out=in_text[1:])
    text_counts = np.diff(in_text[bounds])
    return {
        "posting_starts": np.searchsorted(bounds, position_starts).astype(np.uint32),
        "documents": _narrow(documents[bounds[:-1]]),
        "title_counts": _narrow(np.diff(bounds) - text_counts),
        "text_counts": _narrow(text_counts),
    }


def _narrow(numbers: Array) -> Array:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
