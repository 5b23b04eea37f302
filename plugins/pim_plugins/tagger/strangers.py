"""Items of feeds in which the user has decided nothing. Their feed counts neither for nor against a tag."""

from dataclasses import dataclass

import numpy as np

from pim.api import Floats, Mask
from pim_plugins.tagger.examples import feeds
from pim_plugins.tagger.features import Directions
from pim_plugins.tagger.readout import Trainer

CAUTION = 0.2
"""How much their scores shrink when every example has a tag, as imported bookmarks do.

Such a model has never met an item that no tag fits, and other feeds are full of them.
"""


@dataclass(frozen=True)
class Strangers:
    """`rows` marks them in the space. `offset` is what feed and site add to an average example's scores."""

    rows: Mask
    offset: Floats
    scale: float


def find_strangers(trainer: Trainer, directions: Directions) -> Strangers:
    examples, lens = trainer.examples, trainer.lens
    sources = feeds(lens.space)
    rows = ~np.isin(sources, sources[lens.space.rows(examples.ids)])
    if not len(examples.ids):
        return Strangers(rows, np.zeros(len(examples.tags), np.float32), 1)
    is_source = [lens.space.trait_names[trait].startswith(("feed:", "site:")) for trait in lens.traits]
    columns = len(lens.terms) + np.flatnonzero(is_source)
    traits = trainer.features.sparse[: len(examples.ids), columns]
    offset = examples.weights @ traits / examples.weights.sum() @ directions.sparse[columns]
    untagged = min(1, 10 * float(np.mean(~examples.tagged)))
    return Strangers(rows, offset, 1 - CAUTION * (1 - untagged))
