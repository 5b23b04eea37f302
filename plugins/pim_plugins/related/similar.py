"""The items most like an item or a text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pim.api import Floats, Ids, Mask, Progress, TooFewItemsError, Workspace

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from pim.api import Space

SAME_FROM = 0.85
ALIKE_FROM = 0.6
SAME_VECTOR = 0.999
SPARE = 20
"""Neighbours fetched beyond the limit, to take the places of duplicates."""
WORDS_SHARE = 0.7
WEAKEST = 0.001

_CHUNK = 20_000


@dataclass(frozen=True)
class Matches:
    """Best first, with similarities in (0, 1]."""

    ids: Ids
    scores: Floats

    def __getitem__(self, which: Mask | Ids | slice) -> "Matches":
        return Matches(self.ids[which], self.scores[which])

    def among(self, ids: Ids | None) -> "Matches":
        """None is the whole library."""
        return self if ids is None else self[np.isin(self.ids, ids)]

    @property
    def captions(self) -> dict[int, str]:
        return {id: f"{score:.0%}" for id, score in zip(self.ids.tolist(), self.scores.tolist(), strict=True)}


def like_item(
    workspace: Workspace, item_id: int, limit: int, among: Ids | None, progress: Progress
) -> Matches:
    """Without the item, the copies of its story, and texts that are nearly the same."""
    item, space = workspace.item(item_id), workspace.latest_space(progress)
    if not (space.ids != item_id).any():
        raise TooFewItemsError("There are too few items to find related ones. Add a feed or some notes.")
    query: Ids | str = np.array([item_id])
    if space.has(np.array([item_id]))[0]:
        terms, vectors = space.terms(np.array([item_id])), space.vectors(np.array([item_id]))
    else:  # It is in the trash, or was written a moment ago.
        query, (terms, vectors) = f"{item.title}\n{item.text}", space.place([(item.title, item.text)])
    copies, asked = workspace.copies(item_id), limit + SPARE
    while True:
        near = Matches(*space.nearest(query, asked))
        if terms.nnz:
            same = _duplicates(space.terms(near.ids), terms)[:, 0]
        else:
            same = space.vectors(near.ids) @ vectors[0] >= SAME_VECTOR
        kept = near[~same & ~np.isin(near.ids, copies)].among(among)
        if len(kept.ids) >= limit or len(near.ids) < asked:
            return kept[:limit]
        asked *= 8


def like_text(workspace: Workspace, text: str, limit: int, among: Ids | None, progress: Progress) -> Matches:
    """A typed text is short and its words are chosen, so they count for more here than between items."""
    space = workspace.latest_space(progress)
    if not len(space.ids):
        raise TooFewItemsError("There are too few items to search by meaning. Add a feed or some notes.")
    terms, vectors = space.place([("", text)])
    scores, weights = (1 - WORDS_SHARE) * space.cosines(vectors[0]), terms.toarray()[0]
    for start in range(0, len(space.ids), _CHUNK):
        progress("Comparing the text", start, len(space.ids))
        part = slice(start, start + _CHUNK)
        scores[part] += WORDS_SHARE * (space.terms(space.ids[part]) @ weights)
    found = Matches(space.ids, scores.clip(max=1))[scores >= WEAKEST].among(among)
    return found[np.argsort(-found.scores, kind="stable")[:limit]]


def distinct(space: "Space", ids: Ids) -> Mask:
    """Which of a short list of items are not duplicates of an earlier one."""
    terms = space.terms(ids)
    return np.asarray(~np.tril(_duplicates(terms, terms), -1).any(axis=1))


def beside(workspace: Workspace, item_id: int, limit: int, progress: Progress) -> Matches:
    """As `like_item`, with each story once."""
    found, space = like_item(workspace, item_id, 2 * limit, None, progress), workspace.latest_space(progress)
    found = found[space.has(found.ids) & np.isin(found.ids, workspace.folded(found.ids))]
    return found[distinct(space, found.ids)][:limit]


def _duplicates(some: "csr_array", others: "csr_array") -> Mask:
    """(some, others), from term vectors: they nearly coincide, or are alike and have nearly the same words.

    A new headline moves a vector far, as rare words do. Yet words alone would pair any items with one footer.
    """
    cosines, shared = (some @ others.T).toarray(), (some.sign() @ others.sign().T).toarray()
    sizes = np.sqrt(np.outer(np.diff(some.indptr), np.diff(others.indptr)))
    same: Mask = (cosines >= SAME_FROM) | ((cosines >= ALIKE_FROM) & (shared >= SAME_FROM * sizes))
    return same
