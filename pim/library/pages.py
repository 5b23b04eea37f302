"""Web pages: the full article of an item, and bookmarks."""

import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pim.contracts import Progress, silently
from pim.errors import FeedError, NotFoundError
from pim.feeds.addresses import feed_address, web_link
from pim.feeds.crowd import in_batches, stopper
from pim.library import rules
from pim.library.library import Library
from pim.library.network import fetching, login_for
from pim.model import Ids, Item, Kind, Reach, Version

if TYPE_CHECKING:
    from pim.feeds.fetch import Fetcher, Request

LARGEST = 10 * 2**20

Page = tuple[Item, Reach]
_NOTHING: Page = (Item(), Reach.INTERNET)


@dataclass(frozen=True)
class Saved:
    """A bookmark's id, and why it has no text if it has none."""

    id: int
    problem: str | None


def fetch_article(library: Library, item_id: int, progress: Progress = silently) -> None:
    """Put the text of an item's page in place of the feed's. Raises `FeedError`, and then changes nothing."""
    request = _request_for(library, library.store.reader.get(item_id))
    with fetching(library, lambda: progress("Fetching the article")) as fetcher:
        _keep(library, item_id, _read(fetcher, request))


def save_bookmark(library: Library, url: str, progress: Progress = silently) -> Saved:
    """Keep any web address, with its text if that can be read. Saving it again makes no copy."""
    store, (address, login) = library.store, feed_address(url)
    page, problem = _NOTHING, None
    try:
        with fetching(library, lambda: progress("Fetching the page")) as fetcher:
            page = _read(fetcher, _request(address, Reach.MACHINE, login))
    except FeedError as error:
        problem = str(error)
    if fragment := url.strip().partition("#")[2] if not login else "":
        address = web_link(f"{address}#{fragment}") or address
    with store.db.write(durable=True):
        id = store.entries.bookmark_at(address)
        id = id or int(store.items.add([Item(page[0].title or address, kind=Kind.BOOKMARK, url=address)])[0])
        store.items.mark([id], "trashed", False)
        try:
            _keep(library, id, page)
        except FeedError as error:
            problem = problem or str(error)
    return Saved(id, problem)


def finish_arrivals(library: Library, progress: Progress) -> None:
    """Apply rules to new items, after fetching the full text where a feed wants it.

    Items stay pending until then, so the next refresh finishes what a cancel or a crash left.
    """
    entries = library.store.entries
    for full_text in (False, True):
        if len(ids := entries.pending(full_text)):
            if full_text:
                _fetch_articles(library, ids, progress)
            rules.apply(library, ids)
            entries.settle(ids)


def _fetch_articles(library: Library, ids: Ids, progress: Progress) -> None:
    """An item whose page can't be read keeps the feed's text."""
    store, stop, done = library.store, threading.Event(), 0
    items = [item for item in store.reader.load(ids, html=False) if store.entries.page_reach(item.id) is None]
    jobs = [(item.url, (item.id, _request_for(library, item))) for item in items if item.url]
    with fetching(library, stopper(stop)) as fetcher:

        def read(job: tuple[int, "Request"]) -> tuple[int, Page]:
            with suppress(FeedError):
                return job[0], _read(fetcher, job[1])
            return job[0], _NOTHING

        with closing(in_batches(read, jobs, stop)) as batches:
            for batch in batches:
                for id, page in batch:
                    with suppress(FeedError, NotFoundError):
                        _keep(library, id, page)
                done += len(batch)
                progress("Fetching full articles", done, len(jobs))


def _request_for(library: Library, item: Item) -> "Request":
    if not item.url or item.kind == Kind.NOTE:
        raise FeedError("This item has no web page to fetch.")
    store = library.store
    feed = store.feeds.row_of_item(item.id)
    reach = store.entries.entry_reach(item.id) if feed else store.entries.page_reach(item.id)
    return _request(item.url, reach or Reach.INTERNET, login_for(feed, item.url))


def _request(url: str, reach: Reach, login: str | None) -> "Request":
    from pim.feeds.fetch import Request

    return Request(url, reach, login, accept="text/html, */*;q=0.5", limit=LARGEST)


def _read(fetcher: "Fetcher", request: "Request") -> Page:
    from pim.feeds.article import read_article

    response = fetcher.get(request)
    return read_article(response), response.source.reach


def _keep(library: Library, id: int, page: Page) -> None:
    store, (article, reach) = library.store, page
    if not article.text:
        raise FeedError("No article was found on the page.")
    with store.db.write():
        item = store.reader.get(id)
        if len(article.text) < 0.8 * len(item.text):  # A paywall, or a page that asks for consent.
            raise FeedError("The page shows less than the text that is here already.")
        if item.kind == Kind.BOOKMARK and item.text not in ("", article.text):
            # It may be the user's own description, which came with an import.
            store.notes.add_versions(id, [Version(int(time.time()), item.title, item.text)])
        title = article.title if item.title in ("", item.url) and article.title else item.title
        store.entries.rewrite(replace(item, title=title, text=article.text, html=article.html))
        store.entries.keep_page(id, reach)
