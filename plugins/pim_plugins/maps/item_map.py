"""The job behind the map of items: their places, and two ways to group them."""

from dataclasses import dataclass

import numpy as np

from pim.api import Floats, Ids, Progress, TooFewItemsError, Workspace, find_clusters
from pim_plugins.maps.layout import densest
from pim_plugins.maps.positions import positions

FEWEST_ITEMS = 10
MOST_TAGS = 20
"""More colours could not be told apart."""


@dataclass(frozen=True)
class Group:
    """A tag or a cluster. `rows` are all its items' rows in the map; its label stands at `centre`."""

    name: str
    label: str
    rows: Ids
    centre: Floats


@dataclass(frozen=True)
class ItemMap:
    """`ids` ascend. Groups come largest first."""

    ids: Ids
    places: Floats
    clusters: list[Group]
    tags: list[Group]


def map_items(workspace: Workspace, items: Ids | None, afresh: bool, progress: Progress) -> ItemMap:
    """Some items, or with None all, at their places on the library's map."""
    space = workspace.space(progress)
    ids = space.ids if items is None else np.unique(items[space.has(items)])
    if len(ids) < FEWEST_ITEMS:
        raise TooFewItemsError(
            f"Too few items for a map: it takes {FEWEST_ITEMS}, not {len(ids)}. "
            "Add items, or widen the search."
        )
    found, clusters = find_clusters(space, ids, None, progress), []
    places = positions(workspace, space, afresh, progress).of(ids)
    for cluster in found:
        rows, words = np.sort(np.searchsorted(ids, cluster.items)), cluster.words or ("no words",)
        clusters.append(Group(", ".join(words[:3]), ", ".join(words[:2]), rows, densest(places[rows])))
    return ItemMap(ids, places, clusters, tag_groups(workspace, ids, places, progress))


def tag_groups(workspace: Workspace, ids: Ids, places: Floats, progress: Progress) -> list[Group]:
    """The tags that most of these items carry."""
    lessons = workspace.lessons()
    items, tags = lessons.confirmed[np.isin(lessons.confirmed[:, 0], ids)].T
    used, sizes = np.unique(tags, return_counts=True)
    groups = []
    for tag in used[np.argsort(-sizes, kind="stable")[:MOST_TAGS]].tolist():
        rows = np.sort(np.searchsorted(ids, items[tags == tag]))
        groups.append(Group(lessons.tags[tag], lessons.tags[tag], rows, densest(places[rows])))
    return groups


def memberships(groups: list[Group], items: int) -> Ids:
    """Each item's smallest group, which says most about it; -1 for none."""
    numbers = np.full(items, -1)
    for number, group in enumerate(groups):
        numbers[group.rows] = number
    return numbers
