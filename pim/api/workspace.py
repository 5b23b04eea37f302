"""The library as a plugin sees it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from pim.api.registry import Contribution
from pim.contracts import Lessons, Progress, silently
from pim.errors import FormatError
from pim.library import browse, learning
from pim.library.library import Library
from pim.model import Ids, Item, Tag
from pim.store.database import Some

if TYPE_CHECKING:
    from pim.space.space import Space


class Workspace:
    """Read-only. `encode` is how many items may be encoded before the vectors are given out."""

    def __init__(self, library: Library, encode: int = 0) -> None:
        self._library = library
        self._encode = encode

    def space(self, progress: Progress = silently, complete: bool = False) -> "Space":
        """Every item as vectors. `complete` waits for the encoder's download and for all encoding.

        This is slow the first time: call it in a job or a command, never in a widget.
        """
        return learning.catch_up(self._library, progress, None if complete else self._encode)

    def latest_space(self, progress: Progress = silently) -> "Space":
        """As `space`, but for quick answers in the window: it may lack the last few seconds' changes."""
        return self.space(progress) if self._encode else learning.latest_space(self._library, progress)

    def find(self, query: str = "", widen: Mapping[str, Sequence[str]] | None = None) -> Ids:
        """Items that match a query: best first or, without words, newest first."""
        return browse.find(self._library, query, widen=widen)

    def item(self, id: int) -> Item:
        return self._library.store.reader.get(id)

    def items(self, ids: Some) -> Iterator[Item]:
        """In the order given, without their HTML."""
        return self._library.store.reader.load(ids, html=False)

    def dates(self, ids: Some) -> Ids:
        return self._library.catalog().columns.date[np.asarray(ids, np.int64)]

    def copies(self, id: int) -> Ids:
        """An item, and the same story in other feeds."""
        return self._library.catalog().with_copies([id])

    def folded(self, ids: Ids) -> Ids:
        """`ids` with only the first copy of each story, as the window lists them."""
        return self._library.catalog().folded(ids)

    def tags(self) -> list[Tag]:
        return self._library.store.tags.all()

    def lessons(self) -> Lessons:
        """The user's own tags, rejections and reviews."""
        return learning.lessons(self._library)

    def cache(self, plugin: str) -> Path:
        """A folder for a plugin's derived files. They may vanish or be damaged at any time."""
        folder = self._library.cache / "plugins" / plugin
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @contextmanager
    def scratch(self, file: Path, progress: Progress = silently) -> Iterator["Workspace"]:
        """A throwaway library that holds just the items of a file, under the same settings."""
        from pim.library.importing import import_paths

        with TemporaryDirectory(ignore_cleanup_errors=True) as folder, Library(Path(folder)) as library:
            library.settings = self._library.settings
            report = import_paths(library, [file], progress)
            if not report.added:
                raise FormatError(report.summary())
            yield Workspace(library, self._encode)


def run_job(library: Library, job: Callable[..., Any], *arguments: Any, progress: Progress) -> Any:
    """How the worker calls a plugin's job."""
    return job(Workspace(library), *arguments, progress)


def run_contribution(
    library: Library, contribution: Contribution, *arguments: Any, progress: Progress
) -> Any:
    return run_job(library, contribution.load(), *arguments, progress=progress)
