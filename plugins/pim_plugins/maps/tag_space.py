"""How alike tags are: by the company they keep, and by their items' content."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pim.api import Floats, Ids, Progress, Space, Workspace, tag_key

MOST_TAGS = 500
EXAMPLES = 200
"""How many of a tag's items stand for its content."""
RANK = 24
TRUST_AT = 20
"""After this many meetings with other tags, a tag's company counts half of what it can."""
COMPANY_SHARE = 0.6
RELATED = 6
RELATED_FROM = 0.12


@dataclass(frozen=True)
class TagSpace:
    """The most used tag first. `together` counts shared items, with each tag's own on the diagonal."""

    names: list[str]
    examples: list[Ids]
    together: Floats
    by_content: Floats
    similarity: Floats

    def related(self, tag: int) -> list[int]:
        near = np.argsort(-self.similarity[tag], kind="stable")[: RELATED + 1].tolist()
        return [other for other in near if other != tag and self.similarity[tag, other] >= RELATED_FROM]


def related_tags(workspace: Workspace, name: str, progress: Progress) -> list[str]:
    tags = tag_space(workspace, workspace.latest_space(progress), None, progress, including=name)
    own = [tag for tag, each in enumerate(tags.names) if tag_key(each) == tag_key(name)]
    return [tags.names[other] for tag in own for other in tags.related(tag)]


def tag_space(
    workspace: Workspace, space: Space, items: Ids | None, progress: Progress, including: str = ""
) -> TagSpace:
    """Of the user's most used tags on some items, or with None on all."""
    lessons = workspace.lessons()
    pairs = lessons.confirmed[np.isin(lessons.confirmed[:, 0], space.ids if items is None else items)]
    pairs = pairs[space.has(pairs[:, 0])]
    if not len(pairs):
        return TagSpace([], [], *np.zeros((3, 0, 0), np.float32))
    tags, rows, sizes = np.unique(pairs[:, 1], return_inverse=True, return_counts=True)
    names, order = [lessons.tags[tag] for tag in tags.tolist()], np.argsort(-sizes, kind="stable").tolist()
    kept = order[:MOST_TAGS] + [row for row in order[MOST_TAGS:] if tag_key(names[row]) == tag_key(including)]
    holds = csr_array((np.ones(len(pairs), np.float32), (rows, pairs[:, 0])))[kept]
    members = np.split(holds.indices.astype(np.int64), holds.indptr[1:-1])
    examples = [np.sort(each)[:: 1 + (len(each) - 1) // EXAMPLES] for each in members]
    progress("Comparing tags")
    by_content = _cosines(np.array([space.vectors(each).mean(axis=0) for each in examples]))
    together = (holds @ holds.T).toarray()
    similarity = blended(together, len(np.unique(pairs[:, 0])), by_content)
    return TagSpace([names[row] for row in kept], examples, together, by_content, similarity)


def company(together: Floats, items: int) -> Floats:
    """(tags, RANK): U √S of the positive part of log(p(a, b) / (p(a) p(b))).

    The diagonal stays, so tags are near for meeting each other as well as for meeting the same others.
    Rare meetings are discounted by n / (n + 1), as one chance meeting of rare tags has the highest PMI.
    """
    sizes = together.diagonal()
    ppmi = np.log((together * items / np.outer(sizes, sizes)).clip(1)) * together / (together + 1)
    left, singular, _ = np.linalg.svd(ppmi, hermitian=True)
    return np.asarray(left[:, :RANK] * np.sqrt(singular[:RANK]), np.float32)


def blended(together: Floats, items: int, by_content: Floats) -> Floats:
    """(tags, tags): cosines by company as far as both tags have any, and for the rest by content."""
    meetings = together.sum(axis=1) - together.diagonal()
    trust = COMPANY_SHARE * meetings / (meetings + TRUST_AT)
    share = np.minimum.outer(trust, trust)
    return np.asarray(share * _cosines(company(together, items)) + (1 - share) * by_content, np.float32)


def _cosines(rows: Floats) -> Floats:
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)
    return np.asarray(units @ units.T)
