"""The feeds whose latest fetch failed, each with its reason and its last success."""

import time

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from pim.api.widgets import Notice, button, column, frame, label, refill, row
from pim.library import subscriptions
from pim.model import Feed
from pim.ui.desk import Desk
from pim.ui.dialogs.feed_settings import FeedSettings
from pim.ui.feeds import Feeds


def trouble(feed: Feed) -> str:
    since = time.strftime("It last worked on %d %b %Y at %H:%M.", time.localtime(feed.succeeded or 0))
    return f"{feed.error} {since if feed.succeeded else 'It has never worked.'}"


class BrokenFeeds(QStackedWidget):
    def __init__(self, desk: Desk, feeds: Feeds) -> None:
        super().__init__()
        self._desk, self._feeds = desk, feeds
        self.broken: list[Feed] = []
        notice, scroll, self._rows = Notice(), QScrollArea(widgetResizable=True), column()
        notice.say("No broken feeds", "A feed that can't be fetched is listed here, with the reason.")
        scroll.setWidget(frame(column(self._rows, None, margins=16), "page"))
        scroll.setAccessibleName("Broken feeds")
        retry = button("Try all again", lambda: feeds.refresh([feed.id for feed in self.broken]))
        top = frame(row(label("Broken feeds", "heading"), None, retry, margins=(16, 8, 16, 8)), "bar")
        self.addWidget(notice)
        self.addWidget(frame(column(top, scroll, spacing=0)))
        desk.changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _update(self) -> None:
        broken = [feed for feed in self._desk.library.store.feeds.all() if feed.error]
        if self.isVisible() and broken != self.broken:
            self.broken = broken
            refill(self._rows, *map(self._row, broken))
            self.setCurrentIndex(bool(broken))

    def _row(self, feed: Feed) -> QWidget:
        words = column(
            label(feed.title, "heading"), label(feed.url, "muted"), label(trouble(feed), wrap=True), spacing=2
        )
        return frame(
            row(
                (words, 1),
                button("Try again", lambda: self._feeds.refresh([feed.id])),
                button("Settings…", lambda: FeedSettings(self, self._desk, feed).open()),
                button("Unsubscribe", lambda: self._desk.act_aloud(subscriptions.unsubscribe, feed.id)),
                margins=12,
            ),
            "card",
        )
