"""The frame of an analysis: what to run it on, progress, cancel, and a plain word when it can't run."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QProgressBar, QStackedWidget, QWidget

from pim.api.widgets.basics import Notice, button, column, frame, label, row
from pim.api.widgets.host import Host
from pim.errors import PimError, TooFewItemsError


class AnalysisPage(QWidget):
    """Runs `job(workspace, items, *self.options(), progress)` when first shown, and on request.

    `items` is None for the whole library. A subclass calls `set_body`, adds its own controls to
    `controls`, and fills `show_result`.
    """

    def __init__(self, host: Host, job: Callable[..., Any], picture: str | None = None) -> None:
        """With `picture`, a file name, the body can be saved as one."""
        super().__init__()
        self.host, self._job, self._key, self._started = host, job, f"{job.__module__}.{job.__name__}", False
        self.scope = QComboBox()
        self.scope.setAccessibleName("Items to analyse")
        self.scope.addItems(["Whole library", ""])
        self.scope.setMaximumWidth(260)
        self.scope.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.scope.activated.connect(lambda: self.start())
        self.controls, self.notice, self._stack = row(), Notice(), QStackedWidget()
        self._step, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(120)
        self._busy = frame(row(self._step, self._bar, button("Cancel", self.cancel, "link")))
        self._busy.hide()
        self._save = button("Save picture…", lambda: self._ask_picture(picture or ""))
        self._save.setEnabled(False)
        update = button("Update", self.start)
        bar = row(self.scope, self.controls, None, self._busy, update, self._save, margins=12)
        self._stack.addWidget(self.notice)
        self.setLayout(column(frame(bar, "bar"), (self._stack, 1), spacing=0))
        self._save.setVisible(picture is not None)

    def set_body(self, body: QWidget) -> None:
        self._stack.addWidget(body)

    def options(self) -> tuple[Any, ...]:
        return ()

    def show_result(self, result: Any) -> None:
        raise NotImplementedError

    def start(self) -> None:
        items = self.host.listed()[1] if self.scope.currentIndex() else None
        self._started = True
        self._advance("Starting", 0, 0)
        self.host.run(
            self._key,
            self._job,
            items,
            *self.options(),
            done=self._done,
            failed=self._failed,
            progress=self._advance,
        )

    def cancel(self) -> None:
        self.host.cancel(self._key)
        self._busy.hide()
        self.notice.say("Cancelled", "Press Update to start again.")

    def save_picture(self, path: str) -> None:
        if not self._stack.grab().save(path):
            raise PimError(
                f"Can't save a picture as {path}. Choose a folder you can write to, and .png or .jpg."
            )

    def showEvent(self, event: QShowEvent) -> None:
        title, items = self.host.listed()
        self.scope.setItemText(1, f"{title} ({len(items):,})")
        controls = [self.controls.itemAt(number) for number in range(self.controls.count())]
        for pair in pairwise([self.scope, *(w for each in controls if each and (w := each.widget()))]):
            self.setTabOrder(*pair)
        if not self._started:
            self.start()

    def _ask_picture(self, name: str) -> None:
        if path := QFileDialog.getSaveFileName(self, "Save picture", name, "Pictures (*.png *.jpg)")[0]:
            self.save_picture(path)

    def _advance(self, step: str, done: int, total: int) -> None:
        self.notice.say("", f"{step}…")
        self._step.setText(step if self._stack.currentIndex() else "")
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self._busy.show()

    def _done(self, result: Any) -> None:
        self._busy.hide()
        self._stack.setCurrentIndex(1)
        self._save.setEnabled(True)
        self.show_result(result)

    def _failed(self, error: PimError) -> None:
        self._busy.hide()
        self._started = False
        self._save.setEnabled(False)
        self.notice.say(
            "Too few items" if isinstance(error, TooFewItemsError) else "That didn't work", str(error)
        )
        self._stack.setCurrentWidget(self.notice)
