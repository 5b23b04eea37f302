"""Automatic mode: a tag applies itself while its record meets the user's precision target."""

import numpy as np

from pim.contracts import Progress, silently
from pim.library import learning, record
from pim.library.library import Library
from pim.model import Mode, Origin, State


def apply(library: Library, progress: Progress = silently) -> int:
    """Tag the items that the user has not reviewed. Returns how many tags were applied."""
    store, thresholds = library.store, _thresholds(library)
    found = learning.trained(library, progress) if thresholds else None
    if found is None or (
        library.applied and library.applied[0] is found[1] and library.applied[1] == thresholds
    ):
        return 0
    space, model = found
    catalog = library.catalog()
    items = np.flatnonzero(catalog.everything() & ~catalog.mask("is", "reviewed"))
    items = items[space.has(items)]
    tags = [tag for tag in thresholds if tag in model.tags]
    confidences = learning.confidences_of_tags(model, items, tags, progress)
    applied = 0
    for tag, sure in zip(tags, confidences.T, strict=True):
        with store.db.write():
            # The user may have answered or withdrawn while the scores were worked out.
            if tag in _thresholds(library):
                settled = np.concatenate([store.pairs.items_of(tag), store.items.marked("reviewed")])
                new = np.setdiff1d(items[sure >= thresholds[tag]], settled).tolist()
                store.pairs.offer([(item, tag, State.AUTOMATIC, Origin.TAGGER) for item in new])
                applied += len(new)
    library.applied = (model, thresholds)
    return applied


def withdraw(library: Library, name: str) -> int:
    """Take back all that the tagger or a rule applied, and go back to suggesting. Returns how many items."""
    tag = library.store.tags.get(name)
    with library.store.undo.action(f"Withdraw automatic “{tag.name}”"):
        if tag.mode == Mode.AUTOMATIC:
            library.store.tags.update(tag.id, mode=Mode.SUGGEST)
        return sum(library.store.pairs.forget(tag.id, origin=each) for each in (Origin.TAGGER, Origin.RULE))


def _thresholds(library: Library) -> dict[int, float]:
    wanted = [tag.id for tag in library.store.tags.all() if tag.mode == Mode.AUTOMATIC]
    outcomes = record.outcomes(library) if wanted else {}
    target = library.settings.precision_target
    return {tag: low for tag in wanted if (low := record.threshold(outcomes.get(tag, []), target))}
