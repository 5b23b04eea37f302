"""Saved searches, and the rules among them that act on new articles."""

from dataclasses import replace

import numpy as np

from pim.errors import NotFoundError, PimError
from pim.library import browse
from pim.library.library import Library
from pim.model import Ids, Origin, SavedSearch, State, tag_name
from pim.store.database import Some


def save(library: Library, search: SavedSearch, replacing: str | None = None, now: bool = False) -> None:
    """With `now`, a rule also acts on the items that match already."""
    if not (search.name.strip() and search.query.strip()):
        raise PimError("A saved search needs a name and a query.")
    search = replace(search, name=search.name.strip(), tag=tag_name(search.tag or "") or None)
    matching = browse.find(library, search.query) if now else None
    with library.store.undo.action(f"Save the search “{search.name}”"):
        if replacing is not None:
            library.store.searches.delete(replacing)
        library.store.searches.save(search)
        if matching is not None:
            _act(library, search, matching)


def delete(library: Library, name: str) -> None:
    with library.store.undo.action(f"Delete the search “{name}”"):
        if not library.store.searches.delete(name):
            raise NotFoundError(f"There is no saved search “{name}”.")


def apply(library: Library, new: Some) -> None:
    """Run every rule on articles that have just arrived. Call it outside any transaction."""
    rules = [search for search in library.store.searches.all() if search.is_rule]
    if rules and len(new):
        for rule in rules:
            _act(library, rule, np.intersect1d(browse.find_now(library, rule.query), new))


def _act(library: Library, rule: SavedSearch, items: Ids) -> None:
    store = library.store
    with store.db.write():
        if rule.tag:
            tag = store.tags.ensure([rule.tag])[rule.tag]
            store.pairs.offer([(item, tag, State.AUTOMATIC, Origin.RULE) for item in items.tolist()])
        if rule.star:
            store.items.mark(items, "starred", True)
        if rule.read:
            store.items.mark(items, "read", True)
