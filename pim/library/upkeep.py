"""Work that nobody asks for: the daily clean-up, and the steps that keep derived data current."""

import time

from pim.contracts import Progress, silently
from pim.library import automatic, backups, learning
from pim.library.library import Library

DAY = 86_400
SLICE = 256
"""Items encoded between looks at the clock."""


def daily(library: Library) -> None:
    """Back up, then remove what is past keeping. Does nothing the second time in a day."""
    store, stamp, today = library.store, library.cache / "tidied", time.strftime("%Y-%m-%d").encode()
    if (stamp.exists() and stamp.read_bytes() == today) or store.reader.is_empty():
        return
    backups.make_daily(library)
    now = int(time.time())
    with store.db.write():
        store.undo.expire(now - DAY)
        store.changes.prune()
        if not store.undo.may_restore("dropped"):
            store.items.delete(store.items.marked("dropped"), tombstones=False)
        if days := library.settings.keep_days:
            store.items.delete(store.items.untouched(seen_before=now - days * DAY))
    library.cache.mkdir(exist_ok=True)
    stamp.write_bytes(today)


def index(library: Library, progress: Progress = silently) -> bool:
    return library.index.sync(progress)


def learn(library: Library, progress: Progress = silently) -> bool:
    """Catch up, retrain and apply automatic tags. Returns whether the space or the model changed."""
    before = (library.space, library.trained)
    learning.catch_up(library, progress)
    learning.trained(library, progress)
    automatic.apply(library, progress)
    return before[0] is not library.space or before[1] is not library.trained


def fetch_encoder(library: Library, progress: Progress = silently) -> str | None:
    """Download the sentence encoder unless it is there or off. Returns what went wrong, if anything."""
    library.spaces.fetch_encoder(progress)
    return library.spaces.encoder_problem


def encode(library: Library, seconds: float, progress: Progress = silently) -> tuple[int, int]:
    """Encode for about so long, the most useful items first. Returns how many were done and remain."""
    order, deadline = learning.encoding_order(library), time.monotonic() + seconds
    waiting = remaining = library.spaces.encode(order, 0, silently)
    while remaining and time.monotonic() < deadline:
        progress("Encoding", len(order) - remaining, len(order))
        remaining = library.spaces.encode(order, SLICE, silently)
    return waiting - remaining, remaining
