"""Importing files, folders and items. It never touches the network or the originals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pim.contracts import Progress, silently
from pim.formats import reading
from pim.formats.source import MB, Failure, Found, Notice
from pim.library.intake import Intake
from pim.library.library import Library
from pim.library.subscriptions import add_subscriptions
from pim.model import Item, Kind, Subscription

# A batch is one transaction, and the window's own writes wait for it.
BATCH_ITEMS = 2500
BATCH_BYTES = 4 * MB
NOTE_BYTES = 16_000
"""Added to a note's size, for the time that its hashtags and links take."""


@dataclass(frozen=True)
class ImportReport:
    """`merged` counts the rows that matched an item, whether or not they changed it."""

    added: int
    merged: int
    feeds_added: int
    feeds_skipped: int
    failures: tuple[Failure, ...]
    notices: tuple[Notice, ...]

    def summary(self) -> str:
        has_feeds = self.feeds_added or self.feeds_skipped
        parts = []
        if self.added or self.merged or not has_feeds:
            parts.append(f"Items: {self.added:,} added, {self.merged:,} merged")
        if has_feeds:
            parts.append(
                f"Feeds: {self.feeds_added:,} added, {self.feeds_skipped:,} skipped as already there"
            )
        return f"{'. '.join(parts)}, {len(self.failures):,} failed."


def import_paths(
    library: Library, paths: Iterable[Path], progress: Progress = silently, day_first: bool | None = None
) -> ImportReport:
    """`day_first` settles dates such as 01/02/2024. What was stored before a cancellation stays."""
    found = (each for path in paths for each in reading.read(Path(path), day_first))
    return _import(library, found, progress)


def import_items(library: Library, items: Iterable[Item], progress: Progress = silently) -> ImportReport:
    return _import(library, items, progress)


def _import(library: Library, found: Iterable[Found], progress: Progress) -> ImportReport:
    intake = Intake(library)
    others: list[Subscription | Failure | Notice] = []
    for batch in _batches(found, others, progress):
        intake.take(batch)
    feeds = [each for each in others if isinstance(each, Subscription)]
    feeds_added, feeds_skipped = add_subscriptions(library, feeds) if feeds else (0, 0)
    return ImportReport(
        intake.added,
        intake.merged,
        feeds_added,
        feeds_skipped,
        tuple(each for each in others if isinstance(each, Failure)),
        (*(each for each in others if isinstance(each, Notice)), *intake.notices),
    )


def _batches(
    found: Iterable[Found], others: list[Subscription | Failure | Notice], progress: Progress
) -> Iterator[list[Item]]:
    """The items, in batches. Whatever else is found goes into `others`."""
    batch: list[Item] = []
    size = 0
    for count, each in enumerate(found):
        if count % 100 == 0 or not batch:
            progress(f"Importing: {count:,} read")
        if not isinstance(each, Item):
            others.append(each)
            continue
        batch.append(each)
        size += len(each.text) + len(each.html) + (NOTE_BYTES if each.kind == Kind.NOTE else 0)
        if each.attachments or each.versions:
            size += sum(len(file.data) for file in each.attachments) + sum(len(v.text) for v in each.versions)
        if len(batch) >= BATCH_ITEMS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
