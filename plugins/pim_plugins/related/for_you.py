"""Unread items, ranked by what the user starred and tagged. Each of the user's interests gets its turn."""

import time
from typing import TYPE_CHECKING

import numpy as np

from pim import api
from pim.api import Floats, Ids, Progress, TooFewItemsError, Workspace
from pim_plugins.related.similar import Matches, distinct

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
    """The window has its own words for an empty list."""
    try:
        return ranked(workspace, progress).ids
    except TooFewItemsError:
        return np.zeros(0, np.int64)


def ranked(workspace: Workspace, progress: Progress) -> Matches:
    """The scores are cosines with the nearest interest."""
    space = workspace.latest_space(progress)
    everything = _within(space, workspace.find())
    starred = _within(space, workspace.find("is:starred"))
    tagged = everything[np.isin(everything, workspace.lessons().confirmed[:, 0])]
    if not len(starred) + len(tagged):
        raise TooFewItemsError("Star or tag a few items that you like, and similar unread ones appear here.")
    examples = [(starred[:EXAMPLES], STAR_WEIGHT), (tagged[:EXAMPLES], 1)]
    centres, turns = _interests(space, examples, progress)

    unread = _within(space, workspace.find("is:unread"))
    unread = unread[np.isin(unread, starred, invert=True)]
    interest, closeness = _nearest(space, unread, centres, progress)
    dates = workspace.dates(unread)
    appeal = closeness - AGEING * np.log1p((min(dates.max(initial=0), time.time()) - dates).clip(0) / _WEEK)
    # Items that have tags come last: the user has seen them, unless a feed's categories count as tags.
    seen = np.isin(unread, tagged)
    places = _places(2 * interest + seen, appeal)
    order = np.lexsort((CROWDING * np.log1p(places / turns[interest]) - appeal, seen))
    best = order[closeness[order] >= CLOSE_FROM][:MOST]
    found = Matches(unread[best], closeness[best].clip(max=1))
    known = np.setdiff1d(np.concatenate([ids for ids, _ in examples]), found.ids)
    return found[distinct(space, np.concatenate([known, found.ids]))[len(known) :]]


def _within(space: "Space", ids: Ids) -> Ids:
    return ids[space.has(ids)]


def _interests(space: "Space", examples: list[tuple[Ids, int]], progress: Progress) -> tuple[Floats, Floats]:
    """Each interest's centre, and how many turns it gets for each turn of the slightest one."""
    groups = [(group, weight) for ids, weight in examples for group in _grouped(space, ids, progress)]
    centres = np.array([space.vectors(group).mean(axis=0) for group, _ in groups])
    turns = np.sqrt([weight * len(group) for group, weight in groups])
    return centres / np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-6), turns / turns.min()


def _grouped(space: "Space", examples: Ids, progress: Progress) -> list[Ids]:
    """A few examples are each an interest of their own; many are clustered."""
    different = examples[np.unique(space.vectors(examples), axis=0, return_index=True)[1]]
    if len(different) <= INTERESTS + 1:  # One may be the zero vector of empty items, which no cluster takes.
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
