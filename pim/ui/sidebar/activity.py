"""The strip that says what the worker is doing, with a way to stop it."""

import time

from PySide6.QtWidgets import QFrame, QProgressBar

from pim.api.widgets import column, label, row, tool
from pim.jobs.messages import Lane
from pim.ui.desk import later
from pim.ui.jobs import Jobs

PATIENCE_MS = 700
"""Quicker work never shows."""


class Activity(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._job = jobs, 0
        self.step, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.stop = tool("ph.x", "Stop", lambda: jobs.stop(self._job))
        self.setLayout(row((column(self.step, self._bar, spacing=4), 1), self.stop, margins=(16, 8, 8, 0)))
        self._soon = later(self, PATIENCE_MS, self._update)
        jobs.activity.connect(self._update)
        self.hide()

    def _update(self) -> None:
        # The last is shown: an import or a refresh, rather than the indexing that it causes.
        running = sorted(self._jobs.running.values(), key=lambda each: each.lane is Lane.LONG)
        shown = [(each.started, each.advance) for each in running if each.advance]
        slow = [advance for started, advance in shown if time.monotonic() - started >= PATIENCE_MS / 1100]
        if len(slow) < len(shown) and not self._soon.isActive():
            self._soon.start()
        if slow:
            self._job = slow[-1].job
            self.step.setText(slow[-1].step)
            self._bar.setRange(0, slow[-1].total)
            self._bar.setValue(slow[-1].done)
        self.setVisible(bool(slow))
