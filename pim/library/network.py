"""The library's way out to the web."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pim.feeds.addresses import shares_login, web_link
from pim.library.library import Library
from pim.store.feeds import FeedRow

if TYPE_CHECKING:
    from pim.feeds.fetch import Fetcher


@contextmanager
def fetching(library: Library, check: Callable[[], None]) -> Iterator["Fetcher"]:
    """A fetcher that knows which hosts asked us to wait, also of other processes. `check` may cancel it."""
    from pim.feeds.fetch import Fetcher

    before = library.store.feeds.waits()
    fetcher = Fetcher(library.settings, dict(before), check)
    try:
        yield fetcher
    finally:
        if news := dict(fetcher.waits.copy().items() - before.items()):
            library.store.feeds.keep_waits(news, int(time.time()))


def login_for(feed: FeedRow | None, url: str) -> str | None:
    """A feed's password also opens the pages and images on its own origin."""
    link = web_link(url)
    return feed.login if feed and feed.login and link and shares_login(feed.url, link) else None
