"""Scoring the tagger on items whose tags it was not shown."""

from dataclasses import dataclass

import numpy as np

from pim.api import SHOWN_FROM, Floats, Ids, Lessons, Mask, Progress, Space, TooFewItemsError, silently
from pim_plugins.tagger.examples import scattered
from pim_plugins.tagger.learn import learn

FOLDS = 5
ENOUGH = 3000
"""Folds are run until this many items have been held out."""


@dataclass(frozen=True)
class Score:
    """`tag` is None for all tags together. A figure is None where there was nothing to measure it on.

    `top1` is the share of the tag's held-out items whose best suggestion is one of their tags. Precision,
    recall and F1 are of the suggestions that would be shown.
    """

    tag: int | None
    items: int
    top1: float | None
    precision: float | None
    recall: float | None
    f1: float | None


def evaluate(space: Space, lessons: Lessons, rule: str, progress: Progress) -> list[Score]:
    """Cross-validate on the tagged and reviewed items, taking their tags as complete. Overall comes last."""
    confirmed = lessons.confirmed[space.has(lessons.confirmed[:, 0])]
    if len(np.unique(confirmed[:, 0])) < FOLDS:
        raise TooFewItemsError(f"Scoring the tagger takes at least {FOLDS} tagged items.")
    items = np.union1d(confirmed[:, 0], lessons.reviewed[space.has(lessons.reviewed)])
    items = items[np.argsort(scattered(items + 2**40))]  # Unrelated to the folds of calibration.
    folds = [items[fold::FOLDS][:ENOUGH] for fold in range(min(FOLDS, -(-FOLDS * ENOUGH // len(items))))]
    parts = []
    for number, held in enumerate(folds):
        progress(f"Scoring the {rule} rule", number, len(folds))
        parts.append(learn(space, _without(lessons, held), rule, silently).confidences(held))
    tags = np.array(sorted(lessons.tags))
    held = np.concatenate(folds)
    truth = np.array([np.isin(held, confirmed[confirmed[:, 1] == tag, 0]) for tag in tags]).T
    return score(np.vstack(parts), truth, tags)


def score(confidences: Floats, truth: Mask, tags: Ids) -> list[Score]:
    """Both matrices are (items, tags)."""
    shown = confidences >= SHOWN_FROM
    best_is_right = truth[np.arange(len(truth)), confidences.argmax(axis=1)]

    def of(tag: int | None, columns: slice) -> Score:
        offered, true = shown[:, columns], truth[:, columns]
        own, hits = true.any(axis=1), int((offered & true).sum())
        return Score(
            tag,
            int(own.sum()),
            top1=_ratio(best_is_right[own].sum(), own.sum()),
            precision=_ratio(hits, offered.sum()),
            recall=_ratio(hits, true.sum()),
            f1=_ratio(2 * hits, offered.sum() + true.sum()),
        )

    each = [of(tag, slice(column, column + 1)) for column, tag in enumerate(tags.tolist())]
    return [*sorted(each, key=lambda one: -one.items), of(None, slice(None))]


def _without(lessons: Lessons, held: Ids) -> Lessons:
    confirmed, rejected = (
        pairs[~np.isin(pairs[:, 0], held)] for pairs in (lessons.confirmed, lessons.rejected)
    )
    return Lessons(lessons.tags, confirmed, rejected, np.setdiff1d(lessons.reviewed, held))


def _ratio(part: float | np.integer, whole: float | np.integer) -> float | None:
    return round(float(part / whole), 4) if whole else None
