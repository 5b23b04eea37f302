"""Training: from people's decisions to a model."""

import numpy as np

from pim.api import Lessons, Progress, Space, TagModel, TooFewItemsError
from pim_plugins.tagger.calibration import calibrate
from pim_plugins.tagger.examples import gather
from pim_plugins.tagger.features import describe
from pim_plugins.tagger.folds import hold_out
from pim_plugins.tagger.model import Model
from pim_plugins.tagger.readout import Trainer
from pim_plugins.tagger.strangers import find_strangers


def learn(space: Space, lessons: Lessons, rule: str, progress: Progress) -> TagModel:
    """`rule` is "learned", or "nearest" for the plain nearest eigenvector."""
    if not lessons.tags:
        raise TooFewItemsError("There are no tags to learn.")
    plain = rule == "nearest"
    examples = gather(space, lessons)
    names = [lessons.tags[tag] for tag in examples.tags.tolist()]
    trainer = Trainer(examples, *describe(space, examples, names, plain), plain)
    curves = calibrate(hold_out(trainer, progress), plain)
    readout, tags = trainer.fit(), np.array(sorted(lessons.tags), np.int64)
    return Model(tags, trainer, readout, curves, find_strangers(trainer, readout.directions))
