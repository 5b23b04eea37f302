"""Fetching the feeds that are due: threads fetch, helpers parse, and the caller's thread writes."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pim.contracts import Progress, silently
from pim.errors import FeedError
from pim.feeds import schedule
from pim.feeds.addresses import host_of
from pim.feeds.crowd import in_batches, stopper
from pim.feeds.failures import FetchError, Sign, looks_offline
from pim.feeds.guard import is_this_machine
from pim.feeds.parsed import ParsedFeed
from pim.feeds.parsers import Parsers
from pim.feeds.response import Response
from pim.library import arrivals, pages
from pim.library.library import Library
from pim.library.network import fetching
from pim.library.words import counted
from pim.model import Reach
from pim.store.feeds import FeedRow

if TYPE_CHECKING:
    from pim.feeds.fetch import Fetcher

MANY = 30
"""So many feeds that were never read are sure to keep the parsing helpers busy."""
_STEP = "Refreshing feeds"


@dataclass(frozen=True)
class Failure:
    feed: int
    title: str
    reason: str


@dataclass
class RefreshReport:
    """`fetched` counts the feeds that answered well. `offline` is the one message for those out of reach."""

    new: list[int] = field(default_factory=list)
    fetched: int = 0
    failures: list[Failure] = field(default_factory=list)
    offline: str | None = None

    def summary(self) -> str:
        parts = [f"{counted(len(self.new), 'new item')} from {counted(self.fetched, 'feed')}."] * bool(
            self.fetched
        )
        parts += [f"{counted(len(self.failures), 'feed')} failed."] if self.failures else []
        parts += [self.offline] if self.offline else []
        return " ".join(parts) or "No feed is due."


@dataclass(frozen=True)
class _Outcome:
    row: FeedRow
    answer: Response | FeedError
    parsed: ParsedFeed | None = None

    @property
    def host(self) -> str:
        return host_of(self.row.url)

    @property
    def sign(self) -> Sign:
        return self.answer.sign if isinstance(self.answer, FetchError) else Sign.ANSWERED


def next_due(library: Library) -> int | None:
    """When `refresh` next has something to do; None if feeds are fetched only on request."""
    return library.store.feeds.next_due() if library.settings.refresh_minutes else None


def refresh(
    library: Library,
    feeds: Sequence[int] | None = None,
    everything: bool = False,
    progress: Progress = silently,
) -> RefreshReport:
    """Fetch the feeds that are due, all that are not paused, or those named. A cancel keeps what has come."""
    with nullcontext() if everything or feeds is not None else _alone(library, progress):
        now, rows = int(time.time()), [row for row in library.store.feeds.rows() if row.subscribed]
        if feeds is None:
            rows = [row for row in rows if not row.paused and (everything or row.due <= now)]
        else:
            rows = [row for row in rows if row.id in feeds]
        report = _fetch_all(library, sorted(rows, key=lambda row: row.failures), progress)
    pages.finish_arrivals(library, progress)
    return report


@contextmanager
def _alone(library: Library, progress: Progress) -> Iterator[None]:
    """Wait for another scheduled refresh, so that cron and the window don't both fetch what is due."""
    from filelock import FileLock, Timeout

    lock = FileLock(library.folder / "refresh.lock")
    while not lock.is_locked:
        progress(_STEP)
        with suppress(Timeout):
            lock.acquire(timeout=0.2)
    try:
        yield
    finally:
        lock.release()


def _fetch_all(library: Library, rows: list[FeedRow], progress: Progress) -> RefreshReport:
    report, stop, done = RefreshReport(), threading.Event(), 0
    unreached: list[_Outcome] = []
    is_online = False
    unread = sum(not (row.digest or row.failures) for row in rows)
    with Parsers(unread >= MANY) as parsers, fetching(library, stopper(stop)) as fetcher:
        jobs = [(row.url, row) for row in rows]
        with closing(in_batches(lambda row: _fetch(fetcher, parsers, row), jobs, stop)) as batches:
            for batch in batches:
                # Whose fault a silence is shows only at the end.
                unreached += [each for each in batch if each.sign in (Sign.SILENT, Sign.OFFLINE)]
                _record(
                    library, [each for each in batch if each.sign not in (Sign.SILENT, Sign.OFFLINE)], report
                )
                is_online = is_online or any(map(_shows_a_way_out, batch))
                done += len(batch)
                progress(_STEP, done, len(rows))
    remote = [each for each in unreached if not is_this_machine(each.host)]
    if not is_online and looks_offline([(each.host, each.sign) for each in remote if not each.row.failures]):
        report.offline = f"You seem to be offline. {remote[0].answer}"
        library.store.feeds.change(
            [each.row.id for each in remote], due=int(time.time()) + schedule.WHILE_OFFLINE
        )
        unreached = [each for each in unreached if is_this_machine(each.host)]
    _record(library, unreached, report)
    return report


def _shows_a_way_out(outcome: _Outcome) -> bool:
    if isinstance(outcome.answer, Response):
        return outcome.answer.source.reach == Reach.INTERNET
    return outcome.sign in (Sign.ANSWERED, Sign.GONE) and outcome.row.home == Reach.INTERNET


def _fetch(fetcher: "Fetcher", parsers: Parsers, row: FeedRow) -> _Outcome:
    from pim.feeds.fetch import Request

    is_recent = time.time() - row.validated < schedule.VALIDATORS_LAST
    etag, modified = (row.etag, row.modified) if is_recent else (None, None)
    try:
        response = fetcher.get(Request(row.url, row.home, row.login, etag=etag, modified=modified))
        if response.status == 304 or arrivals.digest_of(response) == row.digest:
            return _Outcome(row, response)
        return _Outcome(
            row, response, parsers.parse(response.body, response.source.url, response.content_type)
        )
    except FeedError as error:
        return _Outcome(row, error)


def _record(library: Library, outcomes: list[_Outcome], report: RefreshReport) -> None:
    if not outcomes:
        return
    feeds, now = library.store.feeds, int(time.time())
    with library.store.db.write():
        for outcome in outcomes:
            row = feeds.row(outcome.row.id)
            if not row.subscribed or row.url != outcome.row.url:
                continue  # The user changed it meanwhile.
            if isinstance(outcome.answer, Response):
                report.new += arrivals.record_success(library, row, outcome.answer, outcome.parsed, now)
                report.fetched += 1
            else:
                arrivals.record_failure(library, row, outcome.answer, now)
                feed = feeds.get(row.id)
                report.failures.append(Failure(feed.id, feed.title, feed.error or ""))
