"""Clusters as the user sees them: how each has moved over time, and whether a tag covers it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pim import api
from pim.api import Ids, Mask, Progress, Workspace

PERIODS = 10
RECENT = 2
"""The last periods, in which growth is looked for."""
GROWTH_FROM = 1.5
SURE_FROM = 3
"""Standard errors by which the recent share must pass the earlier one."""
SHORTEST_SPAN = 86_400
COVERS_FROM = 0.3
FEWEST_TAGGED = 3


@dataclass(frozen=True)
class Group:
    """A cluster. `trend` is its share of each period's items, or empty if all items date from one day."""

    words: tuple[str, ...]
    items: Ids
    strays: int
    share: float
    trend: tuple[float, ...]
    growing: bool
    tag: str | None = None
    """The tag that covers it."""
    tagged: int = 0
    """How many of its items have that tag."""

    @property
    def name(self) -> str:
        return " · ".join(self.words) or "No words in common"

    @property
    def wants_tag(self) -> bool:
        return self.growing and self.tag is None


def survey(workspace: Workspace, items: Ids | None, count: int | None, progress: Progress) -> list[Group]:
    """Largest first. `items` is None for the whole library, and `count` None to have it chosen."""
    space = workspace.space(progress)
    clusters = api.find_clusters(space, space.ids if items is None else items, count, progress)
    ids = np.concatenate([cluster.items for cluster in clusters])
    labels = np.repeat(np.arange(len(clusters)), [len(cluster.items) for cluster in clusters])
    periods = _periods(workspace.dates(ids))
    groups = [
        Group(
            each.words,
            each.items,
            each.strays,
            len(each.items) / len(ids),
            *_movement(labels == number, periods),
        )
        for number, each in enumerate(clusters)
    ]
    return with_tags(workspace, groups, progress)


def with_tags(workspace: Workspace, groups: Sequence[Group], progress: Progress) -> list[Group]:
    """The same groups, each with the tag that covers it now."""
    ids, lessons = np.concatenate([group.items for group in groups]), workspace.lessons()
    pairs = lessons.confirmed[np.isin(lessons.confirmed[:, 0], ids)]
    covers = (_cover(group.items, len(ids), pairs, lessons.tags) for group in groups)
    return [replace(group, tag=tag, tagged=count) for group, (tag, count) in zip(groups, covers, strict=True)]


def _periods(dates: Ids) -> Ids | None:
    """Each item's period. Periods hold equally many items, so a long quiet archive is only one of them."""
    edges = np.quantile(dates, np.linspace(0, 1, PERIODS + 1))
    if edges[PERIODS - RECENT] - edges[1] < SHORTEST_SPAN:  # Items without dates all date from their import.
        return None
    return np.searchsorted(edges[1:-1], dates, side="right")


def _movement(inside: Mask, periods: Ids | None) -> tuple[tuple[float, ...], bool]:
    """The trend, and whether the recent share is clearly above the earlier one (a two-proportion z-test)."""
    if periods is None:
        return (), False
    trend = tuple(float(inside[periods == period].mean()) for period in np.unique(periods))
    recent = periods >= PERIODS - RECENT
    now, before, overall = inside[recent].mean(), inside[~recent].mean(), inside.mean()
    error = np.sqrt(overall * (1 - overall) * (1 / recent.sum() + 1 / (~recent).sum()))
    return trend, bool(now >= GROWTH_FROM * before and now - before > SURE_FROM * error)


def _cover(items: Ids, total: int, pairs: Ids, names: Mapping[int, str]) -> tuple[str | None, int]:
    """The tag on a good part of the items or, if few are tagged, on most of those and seldom elsewhere."""
    inside = pairs[np.isin(pairs[:, 0], items)]
    if not len(inside):
        return None, 0
    tag = int(np.bincount(inside[:, 1]).argmax())
    carriers, share = int((inside[:, 1] == tag).sum()), (inside[:, 1] == tag).sum() / len(items)
    prevails = carriers >= max(FEWEST_TAGGED, len(np.unique(inside[:, 0])) / 2)
    belongs = share >= 2 * (pairs[:, 1] == tag).sum() / total
    return (names[tag], carriers) if share >= COVERS_FROM or (prevails and belongs) else (None, 0)
