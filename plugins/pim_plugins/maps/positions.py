"""Every item's place on the library's map. Once given, a place is kept."""

from dataclasses import dataclass

import numpy as np

from pim.api import Floats, Ids, Progress, Space, Workspace, load_arrays, save_arrays
from pim_plugins.maps import layout

LANDMARKS = 3000
"""How many items t-SNE lays out. The others are placed among them."""
PERPLEXITY = 30
OUTGROWN = 4
"""The map is laid out again when the library has become this many times as large."""
PAGE = 2000


@dataclass(frozen=True)
class Positions:
    """`ids` ascend. `laid_out` is how many items there were when the `landmarks` were laid out."""

    ids: Ids
    places: Floats
    landmarks: Ids
    laid_out: int

    def of(self, ids: Ids) -> Floats:
        return self.places[np.searchsorted(self.ids, ids)]


def positions(workspace: Workspace, space: Space, afresh: bool, progress: Progress) -> Positions:
    file = workspace.cache("maps") / "positions-1.npz"
    arrays = {} if afresh else load_arrays(file)
    kept = Positions(**arrays) if arrays else None
    start = kept if kept and _serves(kept, space) else _laid_out(space, progress)
    new = np.setdiff1d(space.ids, start.ids)
    found = _extended(start, new, space, progress) if len(new) else start
    if found is not kept:
        save_arrays(file, vars(found))
    return found


def _serves(kept: Positions, space: Space) -> bool:
    return len(space.ids) < OUTGROWN * kept.laid_out and space.has(kept.landmarks).mean() > 1 / OUTGROWN


def _laid_out(space: Space, progress: Progress) -> Positions:
    progress("Laying out the map")
    landmarks = np.sort(np.random.default_rng(0).permutation(space.ids)[:LANDMARKS])
    return Positions(landmarks, layout.tsne(space.vectors(landmarks), PERPLEXITY), landmarks, len(space.ids))


def _extended(start: Positions, new: Ids, space: Space, progress: Progress) -> Positions:
    # Landmarks' vectors are read anew each time, as a refit of the space turns its axes.
    landmarks = start.landmarks[space.has(start.landmarks)]
    anchors, anchored, places = space.vectors(landmarks), start.of(landmarks), [start.places]
    for first in range(0, len(new), PAGE):
        progress("Placing items", first, len(new))
        page = new[first : first + PAGE]
        places.append(layout.place(page, space.vectors(page), anchors, anchored))
    ids = np.concatenate([start.ids, new])
    order = np.argsort(ids)
    return Positions(ids[order], np.concatenate(places)[order], start.landmarks, start.laid_out)
