"""All that a plugin may see and register.

This module is light. Commands also import `pim.api.commands`, and panels `pim.api.widgets`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pim.api.registry import Registry
from pim.api.workspace import Workspace
from pim.contracts import SHOWN_FROM, Insight, Lessons, Progress, Reason, TagModel, silently
from pim.errors import CancelledError, NotFoundError, PimError, TooFewItemsError
from pim.files import replacing
from pim.library.words import counted
from pim.model import Floats, Ids, Item, Kind, Mask, Suggestion, Tag, is_under, tag_key

if TYPE_CHECKING:
    from pim.index.analysis import STOP_WORDS, stems, words
    from pim.space.archive import load_arrays, save_arrays
    from pim.space.clusters import Cluster, find_clusters
    from pim.space.naming import is_readable, telling_words
    from pim.space.space import Space
    from pim.space.weak_words import says_little

_LATE = {
    "says_little": "pim.space.weak_words",
    "STOP_WORDS": "pim.index.analysis",
    "stems": "pim.index.analysis",
    "words": "pim.index.analysis",
    "load_arrays": "pim.space.archive",
    "save_arrays": "pim.space.archive",
    "Space": "pim.space.space",
    "Cluster": "pim.space.clusters",
    "find_clusters": "pim.space.clusters",
    "is_readable": "pim.space.naming",
    "telling_words": "pim.space.naming",
}

__all__ = [
    "SHOWN_FROM",
    "STOP_WORDS",
    "CancelledError",
    "Cluster",
    "Floats",
    "Ids",
    "Insight",
    "Item",
    "Kind",
    "Lessons",
    "Mask",
    "NotFoundError",
    "PimError",
    "Progress",
    "Reason",
    "Registry",
    "Space",
    "Suggestion",
    "Tag",
    "TagModel",
    "TooFewItemsError",
    "Workspace",
    "counted",
    "find_clusters",
    "is_readable",
    "is_under",
    "load_arrays",
    "replacing",
    "save_arrays",
    "says_little",
    "silently",
    "stems",
    "tag_key",
    "telling_words",
    "words",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LATE[name]), name)
