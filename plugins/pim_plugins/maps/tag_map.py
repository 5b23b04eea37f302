"""The job behind the map of tags."""

from dataclasses import dataclass

import numpy as np

from pim.api import Floats, Ids, Progress, TooFewItemsError, Workspace
from pim_plugins.maps import layout
from pim_plugins.maps.merges import Merge, worth_merging
from pim_plugins.maps.tag_space import tag_space

FEWEST_TAGS = 3
PERPLEXITY = 8


@dataclass(frozen=True)
class TagMap:
    """The most used tag first. `related` holds positions in `names`, nearest first."""

    names: list[str]
    sizes: list[int]
    places: Floats
    related: list[list[int]]
    merges: list[Merge]


def map_tags(workspace: Workspace, items: Ids | None, progress: Progress) -> TagMap:
    space = workspace.space(progress)
    tags = tag_space(workspace, space, items, progress)
    if len(tags.names) < FEWEST_TAGS:
        raise TooFewItemsError(
            f"Too few tagged items for a map of tags: it takes {FEWEST_TAGS} tags in use, "
            f"not {len(tags.names)}. Tag more items, or widen the search."
        )
    progress("Laying out the map")
    distances = np.sqrt((1 - tags.similarity).clip(0))
    return TagMap(
        tags.names,
        tags.together.diagonal().astype(int).tolist(),
        layout.tsne(distances, PERPLEXITY, distances=True),
        [tags.related(tag) for tag in range(len(tags.names))],
        worth_merging(tags, space),
    )
