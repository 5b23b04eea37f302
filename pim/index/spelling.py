"""Did you mean: the library's commonest word within a slip or two of one that it does not have."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from pim.index.analysis import is_unspaced
from pim.index.array_file import Array
from pim.index.engine import Variations, damerau_levenshtein
from pim.index.lexer import tokens
from pim.index.postings import Postings
from pim.index.query import parse, positive_terms, slots
from pim.index.searching import match_term
from pim.index.snapshot import Snapshot
from pim.index.spans import word_spans

MOST_CORRECTIONS = 5
MOST_CANDIDATES = 500
TWO_SLIPS_FROM = 6


def did_you_mean(query: str, snapshot: Snapshot) -> str | None:
    leaves = (slot[0] for term in positive_terms(parse(query)) for slot in slots(term))
    typed = dict.fromkeys(leaf.text for leaf in leaves if isinstance(leaf, Variations))
    unknown = (word for word in typed if _may_be_misspelt(word) and not _is_known(word, snapshot))
    corrections = {word: _nearest(word, snapshot) for word in islice(unknown, MOST_CORRECTIONS)}
    pieces, copied = [], 0
    for token in tokens(query):
        if token.field in (None, "title"):
            for word, start, stop in word_spans(token.text):
                if correction := corrections.get(word):
                    pieces += [query[copied : token.start + start], correction]
                    copied = token.start + stop
    return "".join(pieces) + query[copied:] if pieces else None


def _may_be_misspelt(word: str) -> bool:
    return len(word) > 2 and not is_unspaced(word) and not any(map(str.isdigit, word))


def _is_known(word: str, snapshot: Snapshot) -> bool:
    return bool(match_term(Variations(None, word), snapshot, snapshot.id_limit).found.any())


def _nearest(word: str, snapshot: Snapshot) -> str | None:
    for slips in (1, 2) if len(word) >= TWO_SLIPS_FROM else (1,):
        candidates: Counter[str] = Counter()
        for postings in snapshot.postings:
            candidates.update(_similar_words(word, slips, postings))
        for candidate, _ in candidates.most_common(MOST_CANDIDATES):
            if damerau_levenshtein(word, candidate, slips) <= slips and _is_known(candidate, snapshot):
                return candidate
    return None


@dataclass(frozen=True)
class _Outlines:
    """The length of each word, and a bit for each letter in it. A slip changes either only a little."""

    lengths: Array
    letters: Array

    @classmethod
    def of(cls, lines: str) -> "_Outlines":
        codes = np.frombuffer(lines.encode("utf-32-le"), "<u4")
        ends = np.flatnonzero(codes == ord("\n")) + 1
        lengths = np.diff(ends, prepend=0)
        bits = (codes != ord("\n")).astype(np.uint32) << (codes & 31)
        return cls(lengths.astype(np.int16), np.bitwise_or.reduceat(bits, ends - lengths))


_outlines: WeakKeyDictionary[Postings, _Outlines] = WeakKeyDictionary()


def _similar_words(word: str, slips: int, postings: Postings) -> dict[str, int]:
    """Words that their outline does not rule out, with the number of documents that have each."""
    if postings not in _outlines:
        _outlines[postings] = _Outlines.of(postings.spellings())
    known, typed = _outlines[postings], _Outlines.of(f"{word}\n")
    longer = known.lengths - typed.lengths
    gained = np.bitwise_count(known.letters & ~typed.letters) + np.maximum(-longer, 0)
    lost = np.bitwise_count(typed.letters & ~known.letters) + np.maximum(longer, 0)
    numbers = np.flatnonzero((gained <= slips) & (lost <= slips))
    counts = postings.posting_starts[numbers + 1] - postings.posting_starts[numbers]
    return dict(zip(map(postings.word, numbers.tolist()), counts.tolist(), strict=True))
