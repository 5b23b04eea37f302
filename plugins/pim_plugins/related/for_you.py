"""Unread items, ranked by what the user starred and tagged. Each of the user's interests gets its turn."""

import time
from typing import TYPE_CHECKING

import numpy as np

from pim import api
from pim.api import Floats, Ids, Progress, TooFewItemsError, Workspace
from pim_plugins.related.similar import SAME_WORDS, Matches, distinct

if TYPE_CHECKING:
    from pim.api import Space

MOST = 300
EXAMPLES = 600
"""How many of the newest starred items, and of the newest tagged ones, are learned from."""
INTERESTS = 16
"""The most that are told apart among the stars, and again among the tags."""
STAR_WEIGHT = 3
CLOSE_FROM = 0.3
CROWDING = 0.15
"""What an item loses, for each factor of e in the number of its interest's items that rank above it."""
AGEING = 0.03
"""Likewise for its age in weeks."""

_WEEK = 7 * 86_400
_CHUNK = 10_000


def for_you(workspace: Workspace, progress: Progress) -> Ids:
    return ranked(workspace, progress).ids


def ranked(workspace: Workspace, progress: Progress) -> Matches:
    """The scores are cosines with the nearest interest."""
    space = workspace.latest_space(progress)
    everything = _within(space, workspace.find())
    starred = _within(space, workspace.find("is:starred"))
    tagged = everything[np.isin(everything, workspace.lessons().confirmed[:, 0])]
    if not len(starred) + len(tagged):
        raise TooFewItemsError("Star or tag a few items that you like, and similar unread ones appear here.")
    examples = [(starred[:EXAMPLES], STAR_WEIGHT), (tagged[:EXAMPLES], 1)]
    interests = [(group, weight) for ids, weight in examples for group in _interests(space, ids, progress)]
    centres = np.array([space.vectors(group).mean(axis=0) for group, _ in interests])
    centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-6)
    turns = np.sqrt([weight * len(group) for group, weight in interests])

    unread = _within(space, workspace.find("is:unread"))
    unread = unread[np.isin(unread, np.concatenate([starred, tagged]), invert=True)]
    interest, closeness = _nearest(space, unread, centres, progress)
    dates = workspace.dates(unread)
    appeal = closeness - AGEING * np.log1p((min(dates.max(initial=0), time.time()) - dates).clip(0) / _WEEK)
    priority = appeal - CROWDING * np.log1p(_places(interest, appeal) * turns.min() / turns[interest])
    order = np.argsort(-priority, kind="stable")
    best = order[closeness[order] >= CLOSE_FROM][:MOST]
    found = Matches(unread[best], closeness[best].clip(max=1))
    seen = space.terms(np.concatenate([ids for ids, _ in examples]))
    is_new = (space.terms(found.ids) @ seen.T).toarray().max(axis=1) < SAME_WORDS
    return found[is_new & distinct(space, found.ids)]


def _within(space: "Space", ids: Ids) -> Ids:
    return ids[space.has(ids)]


def _interests(space: "Space", examples: Ids, progress: Progress) -> list[Ids]:
    """A few examples are each an interest of their own; many are clustered."""
    vectors = space.vectors(examples)
    different = examples[np.unique(vectors, axis=0, return_index=True)[1]]
    if len(different) <= INTERESTS:
        return [np.array([example]) for example in different]
    return [cluster.items for cluster in api.find_clusters(space, examples, INTERESTS, progress)]


def _nearest(space: "Space", ids: Ids, centres: Floats, progress: Progress) -> tuple[Ids, Floats]:
    cosines = np.empty((len(ids), len(centres)), np.float32)
    for start in range(0, len(ids), _CHUNK):
        progress("Ranking unread items", start, len(ids))
        cosines[start : start + _CHUNK] = space.vectors(ids[start : start + _CHUNK]) @ centres.T
    return cosines.argmax(axis=1), cosines.max(axis=1)


def _places(groups: Ids, scores: Floats) -> Ids:
    """How many of its own group score higher than each item."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
