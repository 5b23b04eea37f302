"""Keeping the list of feeds. Nothing here touches the network."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from pim.errors import FeedError, NotFoundError
from pim.feeds.addresses import address_key, feed_address, shares_login, split_login, web_link
from pim.library.library import Library
from pim.model import Origin, Reach, State, Subscription, tag_key, tag_name
from pim.store.feeds import FeedRow

AFRESH: dict[str, str | int | None] = {
    "etag": None, "modified": None, "digest": None, "error": None, "failures": 0, "due": 0,
    "home": int(Reach.MACHINE),
}  # fmt: skip
"""A feed that the user has just asked for: due now, read in full, and wherever its address lies."""


def by_address(library: Library) -> dict[str, FeedRow]:
    """Every feed under the `address_key` of its address and of those that it had before."""
    rows = sorted(library.store.feeds.rows(), key=lambda row: row.subscribed)
    former = {address_key(url): row for row in rows for url in row.former.split()}
    return former | {address_key(row.url): row for row in rows}


def add_subscriptions(library: Library, feeds: Sequence[Subscription]) -> tuple[int, int]:
    """Subscribe without fetching. Returns how many were added, and how many were there already."""
    store, added = library.store, set[str]()
    with store.db.write(durable=True):
        known = by_address(library)
        for feed in feeds:
            url, login = feed_address(feed.url)
            row = known.get(address_key(url))
            if address_key(url) in added or (row and row.subscribed and not row.is_placeholder):
                continue
            added.add(address_key(url))
            id = row.id if row else store.feeds.add(url)
            take_up(library, id)
            name = " ".join(feed.title.split())
            store.feeds.change(
                [id],
                name=name if name and "://" not in name else None,
                folder=folder_path(feed.folder),
                site=web_link(feed.site or ""),
                login=login if not row or shares_login(url, row.url) else None,
            )
    return len(added), len(feeds) - len(added)


def keep_feeds(library: Library, titles: Mapping[str, str]) -> dict[str, int]:
    """The id for each address of imported items. A feed that is not subscribed is kept as a paused one."""
    feeds, ids = library.store.feeds, {}
    with library.store.db.write():
        known = by_address(library) if titles else {}
        for given, title in titles.items():
            url = split_login(given)[0]
            row = known.get(address_key(url))
            ids[given] = id = row.id if row else feeds.add(url)
            if not (row and row.subscribed):
                title = (row.name or row.title) if row else "" if "://" in title else title
                feeds.change([id], subscribed=1, paused=1, title=title, name=None, succeeded=None, **AFRESH)
                known[address_key(url)] = feeds.row(id)
    return ids


def take_up(library: Library, feed: int) -> None:
    """Make a feed active, with the items that left when it was unsubscribed."""
    store = library.store
    store.feeds.change([feed], subscribed=1, paused=0, **AFRESH)
    store.items.mark(store.entries.dropped(feed), "dropped", False)


def folder_path(typed: str | None) -> str | None:
    return tag_name(typed or "") or None


def rename(library: Library, feed: int, name: str) -> None:
    """An empty name brings back the publisher's."""
    _change(library, "Rename", feed, name=" ".join(name.split()) or None)


def move(library: Library, feed: int, folder: str | None) -> None:
    _change(library, "Move", feed, folder=folder_path(folder))


def pause(library: Library, feed: int, paused: bool = True) -> None:
    if paused:
        _change(library, "Pause", feed, paused=1)
    else:
        with library.store.undo.action(_label(library, "Resume", feed)):
            take_up(library, feed)


def set_full_text(library: Library, feed: int, on: bool) -> None:
    """Whether the full article is fetched for each item that arrives from now on."""
    _change(library, "Change", feed, full_text=on)


def set_login(library: Library, feed: int, user: str, password: str) -> None:
    login = f"{quote(user, safe='')}:{quote(password, safe='')}" if user or password else None
    _change(library, "Change the password of", feed, login=login, error=None, failures=0, due=0)


def change_address(library: Library, feed: int, address: str) -> None:
    """The items stay. So does the password, if the new address has none and is on the same origin."""
    url, login = feed_address(address)
    with library.store.undo.action(_label(library, "Change the address of", feed)):
        row, other = library.store.feeds.row(feed), by_address(library).get(address_key(url))
        if other and other.id != feed and address_key(other.url) == address_key(url):
            if other.subscribed:
                raise FeedError(f"“{library.store.feeds.get(other.id).title}” has that address already.")
            library.store.feeds.change([other.id], url=f"{other.url}#{other.id}")
        login = login or (row.login if shares_login(row.url, url) else None)
        library.store.feeds.change([feed], url=url, login=login, **AFRESH)


def set_categories_as_tags(library: Library, feed: int, on: bool) -> None:
    """Also for the items that are there. Switching it off takes back the tags that only a category gave."""
    store = library.store
    with store.undo.action(_label(library, "Change", feed)):
        store.feeds.change([feed], categories_as_tags=on)
        # Categories that are tags stop being evidence, so the vectors must read these items again.
        store.changes.record(list(store.entries.categories(feed)), content=True)
        if on:
            tag_by_categories(library, store.entries.categories(feed))
        else:
            for tag, items in store.entries.tagged_by_category(feed).items():
                store.pairs.forget(tag, items, Origin.CATEGORY)


def tag_by_categories(library: Library, categories: Mapping[int, Sequence[str]]) -> None:
    pairs = [(item, name) for item, names in categories.items() for name in names if tag_key(name)]
    tags = library.store.tags.ensure(name for _, name in pairs)
    library.store.pairs.offer([(item, tags[name], State.CONFIRMED, Origin.CATEGORY) for item, name in pairs])


def unsubscribe(library: Library, feed: int) -> int:
    """Remove a feed and its items, but for those that the user has touched. Returns how many stay."""
    store = library.store
    with store.undo.action(_label(library, "Unsubscribe from", feed)):
        store.items.mark(store.items.untouched(feed=feed), "dropped", True)
        store.feeds.change([feed], subscribed=0, login=None, folder=None)
    catalog = library.catalog()
    return int((catalog.everything() & catalog.in_feeds([feed])).sum())


def rename_folder(library: Library, old: str, new: str) -> None:
    """`new` is a whole path, so this also moves a folder, or merges it into another."""
    _refile(library, f"Rename the folder “{old}”", old, new)


def remove_folder(library: Library, path: str) -> None:
    """Its feeds and subfolders move up a level."""
    _refile(library, f"Remove the folder “{path}”", path, tag_name(path).rpartition("/")[0])


def _refile(library: Library, label: str, old: str, new: str) -> None:
    prefix = f"{tag_name(old)}/"
    with library.store.undo.action(label):
        inside = [
            feed for feed in library.store.feeds.all() if feed.folder and f"{feed.folder}/".startswith(prefix)
        ]
        if not inside:
            raise NotFoundError(f"There is no folder “{old}”.")
        for feed in inside:
            below = f"{feed.folder}/".removeprefix(prefix)
            library.store.feeds.change([feed.id], folder=folder_path(f"{new}/{below}"))


def _change(library: Library, verb: str, feed: int, **columns: str | int | None) -> None:
    with library.store.undo.action(_label(library, verb, feed)):
        library.store.feeds.change([feed], **columns)


def _label(library: Library, verb: str, feed: int) -> str:
    return f"{verb} “{library.store.feeds.get(feed).title}”"
