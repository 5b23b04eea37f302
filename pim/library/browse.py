"""Which items a list shows, and in what order."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pim.contracts import Progress, silently
from pim.index.errors import IndexNotReadyError
from pim.library.catalog import Catalog
from pim.library.library import Library
from pim.model import Ids, Mask


@dataclass(frozen=True)
class Scope:
    """A part of the library. Every field that is given must hold; with none, it is everything."""

    title: str = "All items"
    state: str | None = None  # As in `is:unread`.
    feed: int | None = None
    folder: str | None = None
    tags: tuple[str, ...] = ()
    query: str = ""
    ids: tuple[int, ...] | None = None  # These items, in this order.
    trash: bool = False


def find(
    library: Library,
    query: str,
    *,
    typing: bool = False,
    widen: Mapping[str, Sequence[str]] | None = None,
    limit: int = 0,
) -> Ids:
    """Best match first or, if the query has no words, newest first. The index is taken as it stands."""
    catalog = library.catalog()
    if not query.strip():
        return catalog.newest(catalog.everything())[: limit or None]
    hits = library.index.search(query, catalog, typing=typing, widen=widen, limit=limit)
    if hits.ranked:
        return hits.ids
    return catalog.newest(catalog.of(hits.ids))[: limit or None]


def find_now(library: Library, query: str, limit: int = 0, progress: Progress = silently) -> Ids:
    """As `find`, after the index has caught up. For commands and jobs, which can wait."""
    if query.strip():
        library.index.sync(progress)
    try:
        return find(library, query, limit=limit)
    except IndexNotReadyError:  # Some damage shows only when the block is read.
        library.index.sync(progress)
        return find(library, query, limit=limit)


def members(library: Library, catalog: Catalog, scope: Scope) -> Mask:
    mask = (catalog.trash() if scope.trash else catalog.everything()).copy()
    if scope.state:
        mask &= catalog.mask("is", scope.state)
    if scope.feed is not None:
        mask &= catalog.in_feeds([scope.feed])
    if scope.folder is not None:
        mask &= catalog.in_folder(scope.folder)
    for tag in scope.tags:
        mask &= catalog.mask("tag", tag)
    if scope.query.strip():
        mask &= catalog.of(library.index.search(scope.query, catalog).ids)
    if scope.ids is not None:
        mask &= catalog.of(scope.ids)
    return mask


def rows(library: Library, scope: Scope, query: str = "", typing: bool = False) -> Ids:
    """A list's rows: one for each story."""
    ordered = find(library, query, typing=typing) if query.strip() else scope.ids
    catalog = library.catalog()
    mask = members(library, catalog, scope)
    if ordered is None:
        ids = catalog.newest(mask)
    else:
        ids = np.asarray(ordered, np.int64)
        ids = ids[mask[ids]]
    return ids if scope.trash else catalog.folded(ids)


def titled(library: Library, typed: str, limit: int) -> Ids:
    """Items whose title has these words, the last perhaps unfinished: notes first, then the rest."""
    query = " ".join(f"title:{word}" for word in re.findall(r"\w+", typed))
    notes = find(library, f"is:note {query}", typing=bool(query), limit=limit)
    others = find(library, f"-is:note {query}", typing=True, limit=limit) if query else notes[:0]
    return np.concatenate([notes, others])[:limit]
