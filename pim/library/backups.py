"""A rolling daily copy of the database, and the way back to one."""

import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from pim.errors import LibraryError, NotFoundError
from pim.files import replacing
from pim.library.library import Library
from pim.store.claims import claim
from pim.store.database import BACKUPS, FILE, check_copy


def available(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted((folder / BACKUPS).glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)


def make(library: Library) -> Path:
    """A copy on request. Only the daily ones are ever deleted."""
    path = library.folder / BACKUPS / time.strftime("saved-%Y-%m-%d-%H%M%S.db")
    library.store.db.copy_to(path)
    return path


def make_daily(library: Library) -> None:
    folder = library.folder / BACKUPS
    today = folder / time.strftime("daily-%Y-%m-%d.db")
    if library.settings.backups and not today.exists():
        library.store.db.copy_to(today)
        earlier = sorted(set(folder.glob("daily-*.db")) - {today}, reverse=True)
        for old in earlier[library.settings.backups - 1 :]:
            old.unlink(missing_ok=True)


def restore(folder: Path, backup: Path | None = None) -> tuple[Path, Path]:
    """Put a backup, by default the latest sound one, in the database's place, which may be damaged.

    Returns the backup, and the folder in which the replaced database is kept.
    """
    if backup is None:
        backup = _latest_sound(folder)
    else:
        check_copy(backup)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with claim(folder, alone=True), replacing(folder / FILE) as scratch:
        with backup.open("rb") as source, scratch.open("wb") as copy:
            shutil.copyfileobj(source, copy)
            copy.flush()
            os.fsync(copy.fileno())
        shutil.rmtree(folder / "cache", ignore_errors=True)
        (folder / BACKUPS).mkdir(exist_ok=True)
        aside = Path(
            tempfile.mkdtemp(prefix=time.strftime("replaced-%Y-%m-%d-%H%M%S-"), dir=folder / BACKUPS)
        )
        # The database goes first: left without its log, it would open with the latest changes missing.
        for name in (FILE, f"{FILE}-wal", f"{FILE}-shm", f"{FILE}-journal"):
            with suppress(FileNotFoundError):
                (folder / name).rename(aside / name)
    return backup, aside


def _latest_sound(folder: Path) -> Path:
    for backup in available(folder):
        with suppress(LibraryError):
            check_copy(backup)
            return backup
    raise NotFoundError(f"The library in {folder} has no backup that can be read.")
