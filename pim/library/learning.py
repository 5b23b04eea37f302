"""Keeping the vectors and the model current, and asking the model for suggestions."""

import os
from hashlib import blake2b
from typing import TYPE_CHECKING

import numpy as np

from pim.contracts import SHOWN_FROM, Lessons, Progress, Reason, TagModel, silently
from pim.library.library import Library
from pim.model import Floats, Ids, Mode, State, Suggestion
from pim.store.database import Some

if TYPE_CHECKING:
    from pim.space.space import Space

BEST = 5
COMMAND_ENCODES = 3000
"""How many items a command encodes before it answers, unless it is `train` or `evaluate`."""
PAGE = 10_000
WELL_TAUGHT = 600
"""Examples from which training takes too long to wait for, and one more changes little."""


def catch_up(library: Library, progress: Progress = silently, encode: int | None = 0) -> "Space":
    """Bring the index and the vectors up to date, after encoding some items, or with None all."""
    library.index.sync(progress)
    if encode is None:
        fetch_encoder(library, progress)
    if encode != 0:
        library.spaces.encode(encoding_order(library), encode, progress)
    library.space = library.spaces.current(progress)
    return library.space


def fetch_encoder(library: Library, progress: Progress = silently) -> str | None:
    """Download the sentence encoder unless it is there or off. Returns what went wrong, if anything."""
    before = os.environ.get("https_proxy")
    try:
        if library.settings.proxy:
            os.environ["https_proxy"] = library.settings.proxy  # The hub's client takes it no other way.
        library.spaces.fetch_encoder(progress)
    finally:
        os.environ.pop("https_proxy", None)
        os.environ.update({} if before is None else {"https_proxy": before})
    return library.spaces.encoder_problem


def latest_space(library: Library, progress: Progress = silently) -> "Space":
    """The vectors as of the last catching up, so that a question never waits for the next."""
    return library.space if library.space is not None else catch_up(library, progress)


def encoding_order(library: Library) -> Ids:
    """What the user decided on, then the rest; each newest first."""
    catalog = library.catalog()
    undecided = catalog.undecided()
    return np.concatenate([catalog.newest(catalog.everything() & ~undecided), catalog.newest(undecided)])


def lessons(library: Library) -> Lessons:
    store, catalog = library.store, library.catalog()
    with store.db.snapshot():
        tags = {tag.id: tag.name for tag in store.tags.all()}
        confirmed, rejected = store.pairs.in_state(State.CONFIRMED), store.pairs.in_state(State.REJECTED)
    reviewed = np.flatnonzero(catalog.mask("is", "reviewed") & catalog.everything())
    return Lessons(tags, confirmed, rejected[np.isin(rejected[:, 1], list(tags))], reviewed)


def trained(library: Library, progress: Progress = silently) -> "tuple[Space, TagModel] | None":
    """The model of the current lessons, with its space. None without tags, items or a tagger."""
    tagger = library.tagger()
    if tagger is None or not library.store.tags.all():
        return None
    latest_space(library, progress)
    with library.training:
        space, taught, rule = latest_space(library), lessons(library), library.settings.rule
        if not (len(space.ids) and taught.tags):
            return None
        parts = (taught.confirmed, taught.rejected, taught.reviewed)
        digest = blake2b(repr((rule, taught.tags, [part.tobytes() for part in parts])).encode()).hexdigest()
        if library.trained is None or library.trained[0] is not space or library.trained[1] != digest:
            library.trained = (space, digest, tagger(space, taught, rule, progress))
        return space, library.trained[2]


def at_hand(library: Library, progress: Progress = silently) -> "tuple[Space, TagModel] | None":
    """As `trained`, for quick answers. A well-taught model is not retrained for a few more verdicts."""
    if (last := library.trained) and library.tagger():
        catalog = library.catalog()
        same_tags = sorted(last[2].tags.tolist()) == sorted(tag.id for tag in catalog.tags)
        if same_tags and catalog.columns.carried.shape[1] > WELL_TAUGHT:
            return last[0], last[2]
    return trained(library, progress)


def open_confidences(library: Library, model: TagModel, items: Ids) -> Floats:
    """(items, tags), with -1 for tags that are off and for pairs that the user has decided."""
    confidences = np.array(model.confidences(items))
    wanted = [tag.id for tag in library.store.tags.all() if tag.mode != Mode.OFF]
    confidences[:, ~np.isin(model.tags, wanted)] = -1
    rows = {item: row for row, item in enumerate(items.tolist())}
    columns = {tag: column for column, tag in enumerate(model.tags.tolist())}
    decided_items, decided_tags = library.store.pairs.decided(items)
    for item, tag in zip(decided_items.tolist(), decided_tags.tolist(), strict=True):
        if tag in columns:
            confidences[rows[item], columns[tag]] = -1
    return confidences


def suggest(library: Library, items: Some, progress: Progress = silently) -> dict[int, list[Suggestion]]:
    """Each item's best tags, best first. An item that the model can't see yet has none."""
    ids = np.asarray(items, np.int64)
    best: dict[int, list[Suggestion]] = {item: [] for item in ids.tolist()}
    if found := at_hand(library, progress):
        space, model = found
        known = ids[space.has(ids)]
        for start in range(0, len(known), PAGE):
            page = known[start : start + PAGE]
            ranked = ranking(library, model, open_confidences(library, model, page))
            best.update(zip(page.tolist(), ranked, strict=True))
    return best


def ranking(library: Library, model: TagModel, confidences: Floats) -> list[list[Suggestion]]:
    names = {tag.id: tag.name for tag in library.store.tags.all()}
    columns = [names.get(tag, "") for tag in model.tags.tolist()]
    order = np.argsort(-confidences, axis=1, kind="stable")[:, :BEST]
    values = np.take_along_axis(confidences, order, axis=1).astype(float).round(4)
    return [
        [Suggestion(columns[c], sure, sure >= SHOWN_FROM) for c, sure in zip(*row, strict=True) if sure >= 0]
        for row in zip(order.tolist(), values.tolist(), strict=True)
    ]


def explain(library: Library, item: int, tags: list[str]) -> dict[str, Reason]:
    found = at_hand(library)
    if found is None or not found[0].has(np.array([item]))[0]:
        return {}
    ids = {tag.name: tag.id for tag in library.store.tags.all() if tag.id in found[1].tags}
    return {name: found[1].explain(item, ids[name]) for name in tags if name in ids}


def confidences_of_tags(model: TagModel, items: Ids, tags: list[int], progress: Progress) -> Floats:
    """(items, tags) for a few tags over a whole library, without holding every tag's column."""
    columns = [model.tags.tolist().index(tag) for tag in tags]
    confidences = np.empty((len(items), len(tags)), np.float32)
    for start in range(0, len(items), PAGE):
        progress("Scoring items", start, len(items))
        confidences[start : start + PAGE] = model.confidences(items[start : start + PAGE])[:, columns]
    return confidences
