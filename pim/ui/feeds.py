"""Refreshing feeds from the window, on request and on schedule, and saving bookmarks."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QObject

from pim.errors import CancelledError, PimError
from pim.jobs.messages import Lane
from pim.library import pages, refresh
from pim.ui.desk import Desk, later

PAUSE_SECONDS = 300
"""After a refresh that was stopped or could reach nothing."""
GAP_SECONDS = 20
LONGEST_SLEEP = 600
"""Timers stand still while a laptop sleeps, so the schedule is looked at again this often."""


class Feeds(QObject):
    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk, self._not_before, self._was_offline = desk, 0.0, False
        self._timer = later(self, 0, self._plan)

    def start(self) -> None:
        self._desk.changed.connect(self._plan)
        self._plan()

    def refresh(self, feeds: Sequence[int] | None = None, asked: bool = True) -> None:
        def done(report: refresh.RefreshReport) -> None:
            if asked or (report.offline and not self._was_offline):
                self._desk.say(report.summary())
            self._was_offline = bool(report.offline)
            self._rest(PAUSE_SECONDS if report.offline else GAP_SECONDS)

        def failed(error: PimError) -> None:
            if not isinstance(error, CancelledError):
                self._desk.report(error)
            self._rest(PAUSE_SECONDS)

        key = "refresh" if feeds is None else f"refresh {feeds}"
        self._desk.jobs.run(
            key, Lane.LONG, refresh.refresh, feeds, asked, done=done, failed=failed, shown="Refreshing"
        )

    def save_bookmark(self, address: str) -> None:
        def done(saved: pages.Saved) -> None:
            self._desk.look()
            self._desk.item_wanted.emit(saved.id)
            self._desk.say(f"Saved without its text. {saved.problem}" if saved.problem else "Bookmark saved.")

        self._desk.jobs.run(
            f"bookmark {address}", Lane.LONG, pages.save_bookmark, address, done=done, shown="Saving the page"
        )

    def _rest(self, seconds: int) -> None:
        self._not_before = time.time() + seconds
        self._plan()

    def _plan(self) -> None:
        due = refresh.next_due(self._desk.library)
        if due is None or self._desk.jobs.is_running("refresh"):
            self._timer.stop()
        elif (wait := max(due, self._not_before) - time.time()) > 0:
            self._timer.start(round(1000 * min(wait + 1, LONGEST_SLEEP)))
        else:
            self.refresh(asked=False)
