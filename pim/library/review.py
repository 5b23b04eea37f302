"""Reviewing suggestions, by item and by tag. The panel and the command line both come here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pim.contracts import Progress, silently
from pim.library import learning, queue, tagging
from pim.library.library import Library
from pim.library.words import counted
from pim.model import Ids, Origin, Suggestion, tag_key

SIZE = 20
NEWEST = 800
ARCHIVE = 200
"""The queue is picked from the newest undecided items and this many spread over the rest."""
SETTLED = 1500
"""How many of the newest answered items it is compared with."""
SPOT_CHECK_EVERY = 5
ENOUGH_EXAMPLES = 5


@dataclass(frozen=True)
class Question:
    item: int
    suggestions: tuple[Suggestion, ...]


def needs(library: Library) -> str | None:
    """What the tagger lacks, in words for the user, or None."""
    catalog = library.catalog()
    if not catalog.everything().any():
        return "There is nothing to tag yet. Add a feed, write a note or import your archive."
    if not catalog.tags:
        return "The tagger needs a first tag. Tag an item, or make a tag from its name alone."
    most = max(catalog.count_by_tag(automatic=False).values(), default=0)
    if most < ENOUGH_EXAMPLES:
        return (
            f"Suggestions are rough until a tag has about {ENOUGH_EXAMPLES} examples. "
            f"Tag {counted(ENOUGH_EXAMPLES - most, 'more item')}."
        )
    return None


def questions(
    library: Library, besides: Sequence[int] = (), size: int = SIZE, progress: Progress = silently
) -> list[Question]:
    """The next items to review, leaving out `besides` and their near-duplicates."""
    found = learning.at_hand(library, progress)
    space, catalog = found[0] if found else learning.latest_space(library, progress), library.catalog()
    visible, listed = catalog.of(space.ids) & catalog.everything(), catalog.of(catalog.with_copies(besides))
    open_ = visible & catalog.undecided() & ~listed
    waiting = catalog.folded(catalog.newest(open_))
    automatic = catalog.mask("is", "automatic")[waiting]
    slots = [at for at in range(size) if (len(besides) + at + 1) % SPOT_CHECK_EVERY == 0]
    checks = _spread(waiting[automatic], len(slots)).tolist()
    waiting = waiting[~automatic]
    pool = np.concatenate([waiting[:NEWEST], _spread(waiting[NEWEST:], ARCHIVE)])
    picks: list[int] = []
    if len(pool):
        answered = catalog.newest(visible & ~catalog.undecided())[:SETTLED]
        # The last few listed are about to be answered. Those skipped before them have taught nothing.
        settled = np.union1d(answered, np.flatnonzero(visible & catalog.of(besides[-SIZE:])))
        sure = learning.open_confidences(library, found[1], pool) if found else np.zeros((len(pool), 0), "f")
        vectors = space.vectors(pool), space.vectors(settled)
        picks = pool[queue.order(sure, *vectors, size - len(checks), len(besides))].tolist()
    for at, item in zip(slots, checks, strict=False):
        picks.insert(at, item)
    return _asked(library, picks)


def rerank(
    library: Library, listed: Sequence[int], coming: Sequence[int], progress: Progress = silently
) -> tuple[list[Question], list[Question]]:
    """After a verdict: fresh suggestions for the `coming` items, and the best of those not yet `listed`."""
    best = questions(library, listed, progress=progress)
    return _asked(library, coming), best


def answer(library: Library, item: int, accepted: Sequence[str], offered: Sequence[Suggestion]) -> None:
    """`accepted` is all of the item's tags. Any other that was shown or carried is rejected."""
    store = library.store
    with store.undo.action("Review an item"):
        current = store.reader.get(item)
        keys, have = {tag_key(name) for name in accepted}, {tag_key(name) for name in current.tags}
        shown = [*(s.tag for s in offered if s.shown), *current.automatic, *current.tags]
        add = [name for name in accepted if tag_key(name) not in have]
        remove = [name for name in shown if tag_key(name) not in keys]
        tagging.set_tags(library, [item], add, remove, offered, Origin.REVIEW)
        store.items.mark([item], "reviewed", True)


def candidates(
    library: Library, name: str, size: int = 50, progress: Progress = silently
) -> dict[int, float]:
    """The items most likely to deserve a tag that they don't have, best first, with their confidence."""
    tag, found, catalog = library.store.tags.get(name), learning.trained(library, progress), library.catalog()
    if found is None:
        return {}
    space, model = found
    pairs = library.store.pairs
    seen = catalog.of(pairs.items_of(tag.id)) & ~catalog.of(pairs.items_of(tag.id, Origin.TAGGER))
    items = catalog.folded(np.flatnonzero(catalog.everything() & ~seen))
    items = items[space.has(items)]
    sure = learning.confidences_of_tags(model, items, [tag.id], progress)[:, 0]
    best = np.argsort(-sure, kind="stable")[:size]
    return dict(zip(items[best].tolist(), sure[best].tolist(), strict=True))


def answer_tag(library: Library, name: str, items: Sequence[int], fits: bool) -> None:
    """Accept or reject one tag on several items. Their other tags stay open.

    This stays out of the tag's record: the user picks out what fits, and leaves the rest unanswered.
    """
    with library.store.undo.action(f"Review {counted(len(items))} for “{name}”"):
        tagging.decide(library, library.store.tags.ensure([name])[name], items, fits, Origin.REVIEW, None)


def _asked(library: Library, items: Sequence[int]) -> list[Question]:
    return [Question(item, tuple(best)) for item, best in learning.suggest(library, items).items()]


def _spread(items: Ids, count: int) -> Ids:
    """Up to `count` of them, evenly spaced."""
    return items.take(np.linspace(0, len(items) - 1, min(count, len(items))).astype(int))
