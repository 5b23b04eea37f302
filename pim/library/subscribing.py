"""Finding a site's feeds, and subscribing to one."""

import time

from pim.contracts import Progress, silently
from pim.errors import FeedError
from pim.feeds.addresses import address_key, shares_login
from pim.feeds.discover import Found, find_feeds
from pim.library import arrivals, pages, subscriptions
from pim.library.library import Library
from pim.library.network import fetching
from pim.model import Feed, Subscription

_STEP = "Looking for the feed"


def discover(library: Library, address: str, progress: Progress = silently) -> list[Subscription]:
    """The feeds at an address or on its page, best first. Raises `FeedError` if there is none."""
    with fetching(library, lambda: progress(_STEP)) as fetcher:
        return [
            Subscription(found.url, found.feed.title or found.url, site=found.feed.site)
            for found in find_feeds(fetcher, address)
        ]


def subscribe(
    library: Library,
    address: str,
    folder: str | None = None,
    categories_as_tags: bool = False,
    choice: str | None = None,
    progress: Progress = silently,
) -> Feed:
    """Subscribe to the best feed at `address`, or to the `choice` that `discover` gave for it, and fetch it.

    A failure stores nothing, and a feed that is there already is brought up to date.
    """
    with fetching(library, lambda: progress(_STEP)) as fetcher:
        found = next((each for each in find_feeds(fetcher, address) if choice in (None, each.url)), None)
    if found is None:
        raise FeedError("That page no longer offers the feed that was chosen.")
    store = library.store
    with store.db.write(durable=True):
        id = _feed_for(library, found)
        if folder is not None:
            store.feeds.change([id], folder=subscriptions.folder_path(folder))
        if categories_as_tags and not store.feeds.row(id).categories_as_tags:
            store.feeds.change([id], categories_as_tags=True)
            subscriptions.tag_by_categories(library, store.entries.categories(id))
        arrivals.record_success(library, store.feeds.row(id), found.response, found.feed, int(time.time()))
    pages.finish_arrivals(library, progress)
    return store.feeds.get(id)


def _feed_for(library: Library, found: Found) -> int:
    feeds, known = library.store.feeds, subscriptions.by_address(library)
    row = known.get(address_key(found.response.home.url)) or known.get(address_key(found.url))
    id = row.id if row else feeds.add(found.url)
    subscriptions.take_up(library, id)
    if row and row.url != found.response.home.url and row.url != found.url:
        feeds.change([id], url=found.url, login=row.login if shares_login(row.url, found.url) else None)
    if found.login and shares_login(found.url, feeds.row(id).url):
        feeds.change([id], login=found.login)
    return id
