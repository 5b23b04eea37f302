"""Finding a word or a phrase in one segment."""

from collections.abc import Iterator

import numpy as np

from pim.index.analysis import stems
from pim.index.array_file import Array
from pim.index.engine import Prefix, Query
from pim.index.postings import Postings

INFLECTION_WEIGHT = 0.6


def occurrences(slots: list[list[Query]], postings: Postings, weights: Array) -> tuple[Array, Array]:
    """Documents, which may repeat, and the weighted count of the term in each.

    `weights` is (fields, documents): the worth of one occurrence.
    """
    title_only = slots[0][0].fieldname == "title"
    if len(slots) > 1:
        fields = np.searchsorted(postings.field_starts, _phrase_starts(slots, postings), "right") - 1
        if title_only:
            fields = fields[fields & 1 == 0]
        return fields >> 1, weights[fields & 1, fields >> 1]
    forms = [(*postings.counts(words), weight) for words, weight in _words(slots[0], postings)]
    if not forms:
        return np.arange(0), np.zeros(0, np.float32)
    lists, in_title, in_text, form_weights = zip(*forms, strict=True)
    documents = np.concatenate(lists, dtype=np.intp)
    counts = weights[0].take(documents) * np.concatenate(in_title, dtype=np.float32)
    if not title_only:
        counts += weights[1].take(documents) * np.concatenate(in_text, dtype=np.float32)
    counts *= np.array(form_weights, np.float32).repeat(list(map(len, lists)))
    return documents, counts


def _words(slot: list[Query], postings: Postings) -> Iterator[tuple[range, float]]:
    for leaf in slot:
        if isinstance(leaf, Prefix):
            if words := postings.with_prefix(leaf.text):
                yield words, leaf.boost
        else:
            for number in postings.with_stem(stems([leaf.text])[0]):
                weight = 1.0 if postings.word(number) == leaf.text else INFLECTION_WEIGHT
                yield range(number, number + 1), leaf.boost * weight


def _phrase_starts(slots: list[list[Query]], postings: Postings) -> Array:
    """Begin with the rarest place of the phrase, and keep the starts that each other place agrees with."""
    places = []
    for offset, slot in enumerate(slots):
        found = [words for words, _ in _words(slot, postings)]
        if not found:
            return np.arange(0)
        places.append((sum(map(postings.frequency, found)), offset, found))
    (_, offset, found), *others = sorted(places, key=lambda place: place[0])
    positions = np.sort(np.concatenate([postings.positions(words) for words in found]))
    distinct = np.append(True, positions[1:] != positions[:-1])
    starts: Array = positions[distinct & (positions >= offset)] - offset
    for _, offset, found in others:
        if not len(starts):
            break
        wanted, agreed = starts + offset, np.zeros(len(starts), np.bool_)
        for words in found:
            positions = postings.positions(words) if len(words) == 1 else np.sort(postings.positions(words))
            agreed |= positions.take(positions.searchsorted(wanted), mode="clip") == wanted
        starts = starts[agreed]
    return starts
