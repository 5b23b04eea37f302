"""Scores of items by readouts that never saw them."""

from dataclasses import dataclass

import numpy as np

from pim.api import Floats, Ids, Mask, Progress
from pim_plugins.tagger.examples import scattered
from pim_plugins.tagger.features import Features
from pim_plugins.tagger.readout import Trainer

FOLDS = 10
ENOUGH = 600
"""Folds are run until about this many decided items have been held out."""
UNTOUCHED = 3000


@dataclass(frozen=True)
class HeldOut:
    """`scores`, `confirmed` and `rejected` are (items, tags). An item of a sample `stands_for` several."""

    scores: Floats
    confirmed: Mask
    rejected: Mask
    reviewed: Mask
    decided: Mask
    stands_for: Floats


def hold_out(trainer: Trainer, progress: Progress) -> HeldOut:
    """Enough of the library to calibrate on."""
    examples = trainer.examples
    decided = examples.decided
    runs = min(FOLDS, -(-FOLDS * ENOUGH // max(int(decided.sum()), 1)))
    folds = scattered(examples.ids) % FOLDS
    rows = np.flatnonzero(folds < runs)
    # Untouched items tell how often a likely item goes untagged, which matters only without reviews.
    more = examples.untouched[np.count_nonzero(~decided) : 0 if decided.all() else UNTOUCHED]
    held = trainer.features.take(rows).joined(trainer.lens.items(more))
    scores = _scores(
        trainer, folds, held, np.concatenate([folds[rows], np.arange(len(more)) % runs]), progress
    )

    def padded(values: Mask) -> Mask:
        return np.concatenate([values, np.zeros((len(more), *values.shape[1:]), bool)])

    confirmed, rejected = (
        padded(pairs[rows].astype(bool).toarray()) for pairs in (examples.confirmed, examples.rejected)
    )
    reviewed, decided = padded(examples.reviewed[rows]), padded(decided[rows])
    each = len(examples.untouched) * runs / FOLDS / max(int((~decided).sum()), 1)
    return HeldOut(scores, confirmed, rejected, reviewed, decided, np.where(decided, 1, each))


def out_of_fold(trainer: Trainer, progress: Progress) -> Floats:
    """(examples, tags). Many examples get fewer folds, since each costs a training."""
    ids = trainer.examples.ids
    folds = scattered(ids) % (FOLDS if len(ids) <= 3 * ENOUGH else 3)
    return _scores(trainer, folds, trainer.features, folds, progress)


def _scores(trainer: Trainer, folds: Ids, items: Features, fold_of: Ids, progress: Progress) -> Floats:
    scores = np.zeros((len(fold_of), len(trainer.examples.tags)), np.float32)
    for fold in np.unique(fold_of):
        progress("Learning tags", int(fold), int(fold_of.max()) + 2)
        own = np.flatnonzero(fold_of == fold)
        scores[own] = items.take(own).along(trainer.fit(folds != fold).directions)
    return scores
