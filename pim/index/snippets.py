"""Showing why an item was found: the matching words, and a line of text around them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pim.index.analysis import LONGEST_WORD, STOP_WORDS, is_unspaced, stems
from pim.index.engine import Prefix, Query
from pim.index.query import parse, positive_terms, slots
from pim.index.spans import FoldedText

Span = tuple[int, int]

MOST_TERMS = 100
_STRETCH = 4_000
_MATCHES_WEIGHED = 6


def query_words(query: str) -> list[str]:
    """The folded words that the query asks for, without filters and excluded words."""
    return list(dict.fromkeys(slot[0].text for term in positive_terms(parse(query)) for slot in slots(term)))


class Highlighter:
    """Gives plain text and places in it, never markup. A phrase is marked only where it stands whole."""

    def __init__(self, query: str, typing: bool = False) -> None:
        terms = islice(positive_terms(parse(query, typing=typing)), MOST_TERMS)
        self._phrases = list(dict.fromkeys(map(_phrase, terms)))
        telling = [phrase for phrase in self._phrases if len(phrase) > 1 or phrase[0].typed not in STOP_WORDS]
        self._telling = telling or self._phrases

    def spans(self, text: str) -> list[Span]:
        """(start, stop) of each match, ascending and apart."""
        folded = FoldedText(text)
        merged: list[Span] = []
        for start, stop in sorted(span for phrase in self._phrases for span in _find(phrase, folded)):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
            else:
                merged.append((start, stop))
        return merged

    def snippet(self, text: str, length: int = 160) -> tuple[str, list[Span]]:
        """One line of at most `length` characters, and the spans in it."""
        lead = length // 5
        match = self._best_place(text, length - lead) if len(text) > length else 0
        start = max(0, match - lead)
        if start:
            start = text.find(" ", start - 1, match) + 1 or start
        stop = start + 8 * length
        line = ("…" if start else "") + " ".join(text[start:stop].split())
        if len(line) > length or stop < len(text):
            space = line.rfind(" ", length * 3 // 4, length)
            line = line[: space if space > 0 else length - 1] + "…"
        return line, self.spans(line)

    def _best_place(self, text: str, reach: int) -> int:
        """In the first stretch with any match, the one that has the most different terms within reach."""
        start = 0
        while self._telling and start < len(text):
            stop = text.find(" ", start + _STRETCH, start + 2 * _STRETCH) + 1 or start + 2 * _STRETCH
            folded = FoldedText(text[start : stop + reach])
            found = [list(islice(_find(phrase, folded), _MATCHES_WEIGHED)) for phrase in self._telling]
            ranks = [
                (-sum(any(first <= end - 1 < first + reach for _, end in spans) for spans in found), first)
                for own in found
                for first, _ in own
            ]
            if ranks:
                return start + min(ranks)[1]
            start = stop
        return 0


@dataclass(frozen=True)
class _Word:
    typed: str
    stem: str | None
    is_prefix: bool

    def accepts(self, word: str) -> bool:
        return (self.is_prefix and word.startswith(self.typed)) or stems([word[:LONGEST_WORD]])[
            0
        ] == self.stem

    def beginning(self) -> str:
        """What every accepted word starts with. Stemming may rewrite the end, as in dying and die."""
        if self.stem is None:
            return self.typed
        kept = self.stem.rstrip("eily") if self.stem.isascii() else self.stem[:-2]
        return kept or self.stem[0]


def _phrase(term: Query) -> tuple[_Word, ...]:
    """Pairs of unspaced characters are left out: the single characters say the same."""
    return tuple(
        _Word(
            typed=slot[0].text,
            stem=None if isinstance(slot[0], Prefix) else stems([slot[0].text])[0],
            is_prefix=any(isinstance(leaf, Prefix) for leaf in slot),
        )
        for slot in slots(term)
        if len(slot[0].text) == 1 or not is_unspaced(slot[0].text)
    )


def _find(phrase: tuple[_Word, ...], folded: FoldedText) -> Iterator[Span]:
    beginning, start = phrase[0].beginning(), -1
    while (start := folded.text.find(beginning, start + 1)) >= 0:
        stop = start
        for place, wanted in enumerate(phrase):
            word = folded.next_word(stop) if place else folded.word_at(start)
            if not word or not wanted.accepts(word[0]):
                break
            stop = word.end()
        else:
            yield folded.original_place(start), folded.original_place(stop)
