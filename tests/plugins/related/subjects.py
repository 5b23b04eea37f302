"""Made-up articles on a few subjects that share no words."""
# ruff: noqa: SIM905

import random
from itertools import count

from pim.library.importing import import_items
from pim.model import Item

WORDS = {
    "bread": "bread flour yeast oven dough crust loaf rye starter knead bakery wheat salt crumb".split(),
    "sky": "telescope planet orbit comet galaxy nebula lens moon eclipse meteor saturn star jupiter".split(),
    "bikes": "bicycle pedal chain saddle tyre brake gear helmet spoke wheel frame puncture pump".split(),
    "law": "court judge jury verdict appeal lawyer witness trial statute plaintiff oath bail".split(),
}
DAY = 86_400
START = 1_700_000_000

_serial = count()


def articles(subject, number, days=(0, 100), **fields):
    chance = random.Random(f"{subject} {number} {days} {fields}")
    return [
        Item(
            title=" ".join(chance.sample(WORDS[subject], 3)),
            text=" ".join(chance.sample(WORDS[subject], 5)),
            url=f"https://{subject}.example/{next(_serial)}",
            date=START + chance.randrange(days[0] * DAY, days[1] * DAY),
            **fields,
        )
        for _ in range(number)
    ]


def add(library, items):
    """Returns the new items' ids."""
    before = set(library.catalog().everything().nonzero()[0].tolist())
    import_items(library, items)
    return sorted(set(library.catalog().everything().nonzero()[0].tolist()) - before)


def fill(library, each=20, subjects=("bread", "sky", "bikes")):
    """Returns each subject's ids."""
    return {subject: add(library, articles(subject, each)) for subject in subjects}
