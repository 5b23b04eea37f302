"""A trained tagger: confidences, and the reasons behind them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pim.api import SHOWN_FROM, Floats, Ids, Insight, Reason, silently
from pim_plugins.tagger.calibration import Curves
from pim_plugins.tagger.folds import out_of_fold
from pim_plugins.tagger.readout import Readout, Trainer
from pim_plugins.tagger.strangers import Strangers

WORDS = 6
EXAMPLES = 3
AXES = 3
CONFUSIONS = 3
SUSPECTS = 10

_ENOUGH_TO_SUSPECT = 5
_PAGE = 4096


@dataclass(frozen=True, eq=False)
class Model:
    """`tags` is every tag, ascending. Past the limit on tags, only `trainer.examples.tags` are learned."""

    tags: Ids
    trainer: Trainer
    readout: Readout
    curves: Curves
    strangers: Strangers

    def confidences(self, items: Ids) -> Floats:
        confidences = np.zeros((len(items), len(self.tags)), np.float32)
        columns = np.searchsorted(self.tags, self.trainer.examples.tags)
        for start in range(0, len(items), _PAGE):
            page = slice(start, start + _PAGE)
            confidences[page, columns] = self.curves(self._scores(items[page]))
        return confidences

    def explain(self, item: int, tag: int) -> Reason:
        examples, lens = self.trainer.examples, self.trainer.lens
        if (column := self._column(tag)) is None:
            return Reason((), ())
        own = lens.items(np.array([item]))
        words = self._top_words(own.sparse.toarray()[0] * self.readout.directions.sparse[:, column])
        rows = self._examples_of(column)
        rows = rows[examples.ids[rows] != item]
        likeness = self.trainer.features.take(rows).products(own)[:, 0]
        return Reason(words, tuple(examples.ids[rows[_positive_best(likeness, EXAMPLES)]].tolist()))

    def insight(self, tag: int) -> Insight:
        if (column := self._column(tag)) is None:
            return Insight((), (), ())
        axes = map(self._top_words, self.trainer.eigenvectors(self._examples_of(column), AXES).sparse.T)
        return Insight(tuple(filter(None, axes)), self._confused_with(column), self._suspects(column))

    def _scores(self, items: Ids) -> Floats:
        examples, lens = self.trainer.examples, self.trainer.lens
        scores = lens.items(items).along(self.readout.directions)
        strange = self.strangers.rows[lens.space.rows(items)]
        scores[strange] = (scores[strange] + self.strangers.offset) * self.strangers.scale
        own, order = np.isin(items, examples.ids), np.argsort(examples.ids)
        rows = order[np.searchsorted(examples.ids, items[own], sorter=order)]
        scores[own] *= self.readout.relief[rows, None]
        return scores

    @cached_property
    def _held_out(self) -> Floats:
        """(examples, tags): confidences from readouts that never saw the example."""
        return self.curves(out_of_fold(self.trainer, silently))

    def _confused_with(self, column: int) -> tuple[int, ...]:
        """Tags that are wrongly offered for this tag's items, or for whose items it is."""
        confirmed, rows = self.trainer.examples.confirmed, self._examples_of(column)
        offered_here = (self._held_out[rows] >= SHOWN_FROM) & (confirmed[rows].toarray() == 0)
        offered_there = self._held_out[:, column] >= SHOWN_FROM
        offered_there[rows] = False
        mistakes = offered_here.sum(axis=0) + offered_there.astype(np.float32) @ confirmed
        often = _positive_best(mistakes - max(1, 0.03 * len(rows)), CONFUSIONS)
        return tuple(self.trainer.examples.tags[often].tolist())

    def _suspects(self, column: int) -> tuple[int, ...]:
        """Examples that get less than a tenth of the confidence that the tag's typical example gets."""
        rows = self._examples_of(column)
        if len(rows) < _ENOUGH_TO_SUSPECT:
            return ()
        confidences = self._held_out[rows, column]
        worst = _positive_best(np.median(confidences) / 10 - confidences, SUSPECTS)
        return tuple(self.trainer.examples.ids[rows[worst]].tolist())

    def _top_words(self, weights: Floats) -> tuple[str, ...]:
        lens = self.trainer.lens
        weights = weights[: len(lens.terms)]
        best = _positive_best(weights - weights.max(initial=0) / 10, WORDS)
        return tuple(lens.space.words[term] for term in lens.terms[best])

    def _examples_of(self, column: int) -> Ids:
        return self.trainer.groups[column][:-1]  # The last is the tag's name.

    def _column(self, tag: int) -> int | None:
        return next(iter(np.flatnonzero(self.trainer.examples.tags == tag).tolist()), None)


def _positive_best(values: Floats, limit: int) -> Ids:
    positive = np.flatnonzero(values > 0)
    return positive[np.argsort(-values[positive], kind="stable")[:limit]]
