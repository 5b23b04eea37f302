"""Importing, exporting and backing up from the window."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from pim.api.widgets import button, label, row
from pim.jobs.messages import Lane
from pim.library import backups
from pim.library.words import counted
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog
from pim.ui.dialogs.prompts import notice

if TYPE_CHECKING:
    from pim.library.importing import ImportReport

READS = (
    "Supported files (*.opml *.xml *.rss *.atom *.json *.jsonl *.gz *.md *.txt *.enex *.html *.htm *.csv "
    "*.tsv);;All files (*)"
)
WRITES = {
    "jsonl": ("Export everything", "eigentag.jsonl"),
    "markdown": ("Export as a new Markdown folder", "Eigentag notes"),
    "opml": ("Export subscriptions", "subscriptions.opml"),
}


class Transfer:
    def __init__(self, desk: Desk, window: QWidget) -> None:
        self._desk, self._window = desk, window

    def choose_files(self) -> None:
        self.bring(
            [Path(name) for name in QFileDialog.getOpenFileNames(self._window, "Import", "", READS)[0]]
        )

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Import a folder of notes"):
            self.bring([Path(name)])

    def bring(self, paths: Sequence[Path], day_first: bool | None = None) -> None:
        from pim.library.importing import import_paths

        if paths:
            job = partial(import_paths, day_first=day_first)
            self._desk.jobs.run(
                f"import {paths}", Lane.LONG, job, paths, done=partial(self._report, paths), shown="Importing"
            )

    def choose_export(self, format: str) -> None:
        if name := QFileDialog.getSaveFileName(self._window, *WRITES[format])[0]:
            self.export(Path(name), format)

    def export(self, path: Path, format: str) -> None:
        from pim.library.exporting import export

        def done(count: int) -> None:
            self._desk.say(f"Exported {counted(count, 'feed' if format == 'opml' else 'item')} to {path}.")

        # The file dialog has asked about replacing a file, but knows nothing of a folder's contents.
        self._desk.jobs.run(
            f"export {path}", Lane.LONG, export, path, format, path.is_file(), done=done, shown="Exporting"
        )

    def back_up(self) -> None:
        self._desk.jobs.run(
            "backup",
            Lane.LONG,
            backups.make,
            done=lambda path: self._desk.say(f"Saved {path}."),
            shown="Backing up",
        )

    def _report(self, paths: Sequence[Path], report: "ImportReport") -> None:
        self._desk.look()
        details = "\n".join(map(str, (*report.failures, *report.notices)))
        if "is ambiguous" in details:
            self._ask_date_order(paths)
        elif report.failures:
            notice(self._window, "Import", report.summary(), details).open()
        elif details:
            self._desk.said.emit(
                report.summary(),
                "Details",
                lambda: notice(self._window, "Import", report.summary(), details).open(),
            )
        else:
            self._desk.say(report.summary())

    def _ask_date_order(self, paths: Sequence[Path]) -> None:
        def again(day_first: bool) -> None:
            dialog.close()
            self.bring(paths, day_first)

        dialog = Dialog(self._window, "Which way round are the dates?")
        dialog.fill(
            label("Some rows wait, because a date such as 01/02/2024 can be read in two ways.", wrap=True),
            row(
                button("Day first: 1 February", lambda: again(True)),
                button("Month first: January 2", lambda: again(False)),
            ),
        )
        dialog.open()
