"""Two line charts: a topic's share over time, and the curve that chose the count."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QDateTime
from PySide6.QtGui import QColor

from pim.api import Floats, Ids
from pim.api.widgets import colours
from pim.api.widgets.plots import Plot, faded
from pim_plugins.topics.analysis import DAY
from pim_plugins.topics.quality import Trial, best_count

DATE_FORMS = ((4, "ddd HH:mm"), (300, "d MMM"), (np.inf, "MMM yyyy"))
"""For a chart of fewer than so many days."""


class Chart(Plot):
    def __init__(self, name: str, height: int) -> None:
        super().__init__(name)
        self.setFixedHeight(height)
        self.setAntialiasing(True)
        self.plotItem.setMouseEnabled(False, False)

    def line(self, x: object, y: object, colour: QColor | str, **options: object) -> None:
        self.plotItem.addItem(
            pg.PlotCurveItem(x, y, pen=pg.mkPen(colour, width=2), antialias=True, **options)
        )

    def set_scale(self, low: float, high: float, form: str) -> None:
        """From `low` to a round number above `high`, with rules at zero, there and halfway."""
        top = next(
            step for step in (0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1, np.inf) if step >= min(high, 1)
        )
        self.plotItem.setYRange(low, top, padding=0.1)
        self.plotItem.getAxis("left").setTicks([[(y, format(y, form)) for y in (0, top / 2, top)]])
        self.plotItem.getAxis("left").setPen(colours().page)
        for y in (top / 2, top):
            self.plotItem.addItem(pg.InfiniteLine(y, angle=0, pen=colours().line))


class Course(Chart):
    def __init__(self) -> None:
        super().__init__("Share over time", 120)
        self._course: tuple[Ids, Floats, QColor] | None = None

    def show_course(self, dates: Ids, shares: Floats, colour: QColor) -> None:
        self._course = (dates, shares, colour) if len(dates) > 1 else None
        self.redraw()

    def draw(self) -> None:
        if self._course:
            dates, shares, colour = self._course
            self.set_scale(0, float(shares.max()), ".0%")
            self.line(dates.astype(float), shares, colour, fillLevel=0, brush=faded(colour, 0.15))
            self.plotItem.setXRange(int(dates[0]), int(dates[-1]), padding=0.02)
            ticks = [int(dates[0] + part * np.ptp(dates)) for part in (0.12, 0.5, 0.88)]
            form = next(form for days, form in DATE_FORMS if np.ptp(dates) < days * DAY)
            named = [(tick, QDateTime.fromSecsSinceEpoch(tick).toString(form)) for tick in ticks]
            self.plotItem.getAxis("bottom").setTicks([named])


class CountCurve(Chart):
    """Counts stand at equal steps. Coherence is in the accent colour, overlap in grey."""

    def __init__(self) -> None:
        super().__init__("Coherence and overlap by number of topics", 100)
        self._trials: Sequence[Trial] = []

    def show_trials(self, trials: Sequence[Trial]) -> None:
        self._trials = trials
        self.redraw()

    def draw(self) -> None:
        if not self._trials:
            return
        counts, steps = [trial.count for trial in self._trials], np.arange(len(self._trials))
        coherence, overlap = np.array([(trial.coherence, trial.overlap) for trial in self._trials]).T
        self.set_scale(min(coherence.min(), 0), max(coherence.max(), overlap.max()), ".2g")
        self.line(steps, overlap, colours().faint)
        self.line(steps, coherence, colours().accent)
        best = counts.index(best_count(self._trials))
        mark = pg.ScatterPlotItem(
            [best], [coherence[best]], size=10, brush=colours().accent, pen=colours().page
        )
        self.plotItem.addItem(mark)
        self.plotItem.setXRange(0, len(counts) - 1, padding=0.05)
        self.plotItem.getAxis("bottom").setTicks([list(enumerate(map(str, counts)))])
