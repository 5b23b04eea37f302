"""Two more ways to search: with the words nearest to the query's own, and by meaning."""

import re
from dataclasses import dataclass

from pim import api
from pim.api import Ids, NotFoundError, Progress, TooFewItemsError, Workspace
from pim_plugins.related.similar import like_text

STAND_INS = 5
STAND_IN_FROM = 0.5
"""The LSA cosine from which one word may stand for another."""
WIDENED_WORDS = 32
"""The words of a query beyond these are searched as they are."""
BY_MEANING = 100

_FIELD = r"\b(?:tag|feed|folder|is|after|before):"
_FILTER = re.compile(rf'(?:(?<!\S)(?:-|NOT\s+)(?:{_FIELD})?|{_FIELD})(?:"[^"]*"?|[^\s()]+)')
"""A filter, or a word that is excluded."""


@dataclass(frozen=True)
class Widened:
    """`added` has the words that stood in for each word of the query."""

    ids: Ids
    added: dict[str, list[str]]


def near_words(workspace: Workspace, word: str, limit: int, progress: Progress) -> list[tuple[str, float]]:
    """Nearest first, by cosine in LSA."""
    space = workspace.latest_space(progress)
    if len(space.ids) < 2:
        raise TooFewItemsError("There are too few items to relate words. Add a feed or some notes.")
    near = space.nearest_words(word, 3 * limit + 20)
    if not near and not len(workspace.find(word)):
        raise NotFoundError(f"No item has the word “{word}”.")
    if not near:
        raise TooFewItemsError(f"“{word}” is in too few items, or is too common, to have related words.")
    # Unspaced text is indexed in pairs of characters, and those that overlap the word are no words.
    pieces = set(api.words(word))
    return [pair for pair in near if api.is_readable(pair[0]) and pieces.isdisjoint(api.words(pair[0]))][
        :limit
    ]


def widened(workspace: Workspace, query: str, progress: Progress) -> Widened:
    """Only single words are widened. Those that stand in for them count for less in the ranking."""
    space, added = workspace.latest_space(progress), {}
    typed = map(api.words, re.split(r"[\s,;]|\btitle:", _FILTER.sub(" ", query)))
    for word in list(dict.fromkeys(found[0] for found in typed if len(found) == 1))[:WIDENED_WORDS]:
        progress("Finding related words")
        near = space.nearest_words(word, 4 * STAND_INS)
        if close := [other for other, cosine in near if cosine >= STAND_IN_FROM and _may_stand_in(other)]:
            added[word] = close[:STAND_INS]
    return Widened(workspace.find(query, widen=added), added)


def find_widened(workspace: Workspace, query: str, progress: Progress) -> Ids:
    return widened(workspace, query, progress).ids


def find_by_meaning(workspace: Workspace, query: str, progress: Progress) -> Ids:
    """The query's filters and exclusions still hold; its other words need not occur at all."""
    text, filters = _FILTER.sub(" ", query), " ".join(_FILTER.findall(query))
    if not text.strip():
        return workspace.find(filters)
    return like_text(workspace, text, BY_MEANING, workspace.find(filters), progress).ids


def _may_stand_in(word: str) -> bool:
    return api.is_readable(word) and not api.says_little(word)
