"""Work that nobody asks for: the daily clean-up, and the steps that keep derived data current."""

import time
from contextlib import suppress

from pim.contracts import Progress, silently
from pim.library import automatic, backups, learning
from pim.library.library import Library
from pim.store.database import BACKUPS

DAY = 86_400
ABANDONED_SECONDS = 3600
DELETED_AT_ONCE = 5000
SLICE = 256
"""Items encoded between looks at the clock."""


def daily(library: Library) -> None:
    """Back up, then remove what is past keeping. Does nothing the second time in a day."""
    store, stamp, today = library.store, library.folder / "tidied", time.strftime("%Y-%m-%d").encode()
    if (
        (stamp.exists() and stamp.read_bytes() == today)
        or store.reader.is_empty()
        or not store.db.is_writable()
    ):
        return
    _sweep(library)
    backups.make_daily(library)
    now = int(time.time())
    with store.db.write():
        store.undo.expire(now - DAY)
        store.changes.prune()
        if not store.undo.may_restore("dropped"):
            dropped = store.items.marked("dropped")
            store.items.delete(store.items.untouched(among=dropped), tombstones=False)
            store.items.mark(dropped, "dropped", False)  # The user has touched these since.
    if days := library.settings.keep_days:
        old = store.items.untouched(seen_before=now - days * DAY)
        for start in range(0, len(old), DELETED_AT_ONCE):
            with store.db.write():  # The user may star one of them between two of these.
                store.items.delete(store.items.untouched(among=old[start : start + DELETED_AT_ONCE]))
    stamp.write_bytes(today)


def mend_cache(library: Library) -> None:
    """Make the cache, private to the user, and clear any file that stands where it needs a folder."""
    cache = library.cache
    parts = [cache / name for name in ("index", "space", "images", "plugins")]
    with suppress(OSError):
        for path in (cache, *parts, *cache.glob("space/*"), *cache.glob("plugins/*")):
            if not path.is_dir():
                path.unlink(missing_ok=True)
        cache.mkdir(mode=0o700, exist_ok=True)


def index(library: Library, progress: Progress = silently) -> str | None:
    """Catch up, and return the index's cursor."""
    mend_cache(library)
    library.index.sync(progress)
    return library.index.cursor


def learn(library: Library, progress: Progress = silently) -> bool:
    """Catch up, retrain and apply automatic tags. Returns whether the space or the model changed."""
    before = (library.space, library.trained)
    mend_cache(library)
    learning.catch_up(library, progress)
    learning.trained(library, progress)
    automatic.apply(library, progress)
    return before[0] is not library.space or before[1] is not library.trained


def encode(library: Library, seconds: float, progress: Progress = silently) -> tuple[int, int]:
    """Encode for about so long, the most useful items first. Returns how many were done and remain."""
    order, deadline = learning.encoding_order(library), time.monotonic() + seconds
    waiting = remaining = library.spaces.encode(order, 0, silently)
    while remaining and time.monotonic() < deadline:
        progress("Encoding", len(order) - remaining, len(order))
        remaining = library.spaces.encode(order, SLICE, silently)
    return waiting - remaining, remaining


def _sweep(library: Library) -> None:
    """Remove what killed processes left half written, which may be as large as the database."""
    for folder in (library.folder / BACKUPS, library.cache):
        for path in folder.rglob(".*.part*"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                    path.unlink()
