"""What two items have in common."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pim import api
from pim.api import Ids, NotFoundError, Progress, Workspace

if TYPE_CHECKING:
    from pim.api import Space

WORDS = 12
TOPICS = 2
TOPIC_WORDS = 3
TOPIC_ITEMS = 40
"""About how many items make up a shared topic."""
FEWEST_IN_TOPIC = 3
NEAR_FROM = 0.45
NEAREST = 8
NEAR_WITHIN = 0.1
"""How much further than the nearest few the other items of a topic may be."""
BACKGROUND = 3000
VERDICTS = ((0.95, "Nearly the same"), (0.65, "Closely related"), (0.4, "Related"), (0.2, "Loosely related"))


@dataclass(frozen=True)
class Topic:
    """A group of other items that lie near both."""

    words: tuple[str, ...]
    items: Ids


@dataclass(frozen=True)
class Comparison:
    similarity: float
    words: list[str]
    topics: list[Topic]

    @property
    def verdict(self) -> str:
        return next((words for least, words in VERDICTS if self.similarity >= least), "Far apart")


def compare(workspace: Workspace, one: int, other: int, progress: Progress) -> Comparison:
    pair = np.array([workspace.item(one).id, workspace.item(other).id])
    space = workspace.latest_space(progress)
    if not space.has(pair).all():
        space = workspace.space(progress)
    if not space.has(pair).all():
        raise NotFoundError("An item in the trash can't be compared. Restore it first.")
    near, scores = space.nearest(pair[:1], len(space.ids))
    similarity = 1.0 if one == other else float(scores[near == other].sum())
    return Comparison(similarity, _shared_words(space, pair), _shared_topics(space, pair, progress))


def _shared_words(space: "Space", pair: Ids) -> list[str]:
    """In the order of what they add to the cosine of the two term vectors."""
    products = space.terms(pair[:1]).multiply(space.terms(pair[1:])).tocoo()
    shared = (space.words[column] for column in products.col[np.argsort(-products.data, kind="stable")])
    return [word for word in shared if api.is_readable(word) and not api.says_little(word)][:WORDS]


def _shared_topics(space: "Space", pair: Ids, progress: Progress) -> list[Topic]:
    """The items near both are clustered, and each cluster is named against the rest of the library.

    A cluster counts only if each of the two items has a word of its name.
    """
    closeness = np.minimum(*map(space.cosines, space.vectors(pair)))
    closeness[space.rows(pair)] = 0
    rows = np.argsort(-closeness, kind="stable")[: TOPICS * TOPIC_ITEMS]
    least = max(NEAR_FROM, closeness[rows[:NEAREST]].min() - NEAR_WITHIN)
    near = space.ids[rows[closeness[rows] >= least]]
    if len(near) < FEWEST_IN_TOPIC:
        return []
    count = len(np.unique(space.vectors(near), axis=0)) // TOPIC_ITEMS
    groups = [each.items for each in api.find_clusters(space, near, count, progress)] if count > 1 else [near]
    groups = [group for group in groups if len(group) >= FEWEST_IN_TOPIC]
    rest = np.setdiff1d(space.ids[:: 1 + len(space.ids) // BACKGROUND], near)
    names = api.telling_words(space, [*groups, rest] if len(rest) else groups)
    own = [set(space.terms(pair[[side]]).indices.tolist()) for side in (0, 1)]
    return [
        Topic(words[:TOPIC_WORDS], group)
        for words, group in zip(names, groups, strict=False)
        if all(columns.intersection(space.columns(api.words(" ".join(words))).tolist()) for columns in own)
    ]
