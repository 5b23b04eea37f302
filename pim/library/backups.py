"""A rolling daily copy of the database, and the way back to one."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pim.errors import LibraryError, NotFoundError
from pim.files import replacing
from pim.library.library import Library
from pim.store.database import FILE, check_copy

WINDOW_LOCK = "window.lock"


def available(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted((folder / "backups").glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)


def make(library: Library) -> Path:
    """A copy on request. Only the daily ones are ever deleted."""
    path = library.folder / "backups" / time.strftime("saved-%Y-%m-%d-%H%M%S.db")
    library.store.db.copy_to(path)
    return path


def make_daily(library: Library) -> None:
    folder = library.folder / "backups"
    today = folder / time.strftime("daily-%Y-%m-%d.db")
    if library.settings.backups and not today.exists():
        library.store.db.copy_to(today)
        for old in sorted(folder.glob("daily-*.db"), reverse=True)[library.settings.backups :]:
            old.unlink(missing_ok=True)


@contextmanager
def window_open(folder: Path) -> Iterator[None]:
    """Keeps `restore` from pulling the database from under a window."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):  # The library is read-only, or another window holds it.
            held.enter_context(FileLock(folder / WINDOW_LOCK, timeout=0))
        yield


def restore(folder: Path, backup: Path | None = None) -> tuple[Path, Path]:
    """Put a backup, by default the latest, in the database's place, which may be damaged.

    Returns the backup, and the folder in which the replaced database is kept.
    """
    from filelock import FileLock, Timeout

    backup = backup or next(iter(available(folder)), None)
    if backup is None:
        raise NotFoundError(f"The library in {folder} has no backup yet.")
    check_copy(backup)
    aside = folder / "backups" / f"replaced-{time.strftime('%Y-%m-%d-%H%M%S')}-{time.time_ns() % 10**6}"
    try:
        with FileLock(folder / WINDOW_LOCK, timeout=0), replacing(folder / FILE) as scratch:
            shutil.copyfile(backup, scratch)
            aside.mkdir(parents=True)
            for part in folder.glob(f"{FILE}*"):
                part.rename(aside / part.name)
            shutil.rmtree(folder / "cache", ignore_errors=True)
    except Timeout:
        raise LibraryError("Close the Eigentag window before restoring a backup.") from None
    return backup, aside
