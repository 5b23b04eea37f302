"""Putting the outcome of a fetch into the library. Each function runs inside the caller's transaction."""

from dataclasses import replace
from hashlib import sha256

from pim.feeds import identity, schedule
from pim.feeds.addresses import address_key, shares_login
from pim.feeds.failures import FetchError, Sign
from pim.feeds.parsed import ParsedFeed
from pim.feeds.response import Response
from pim.library.library import Library
from pim.library.subscriptions import by_address, tag_by_categories
from pim.model import Item, Reach, Trace
from pim.store.feeds import FeedRow

SHORTEST_ON_REQUEST = 15 * schedule.MINUTE
"""The least wait between fetches that are due, where the settings name none."""
FORMER_ADDRESSES = 10


def digest_of(response: Response) -> str:
    return sha256(response.body).hexdigest()[:32]


def record_success(
    library: Library, row: FeedRow, response: Response, parsed: ParsedFeed | None, now: int
) -> list[int]:
    """`parsed` is None when the feed has not changed. Returns the new items."""
    store, headers = library.store, response.headers
    new = _take_in(library, row, parsed.items, response.source.reach) if parsed else []
    columns: dict[str, str | int | None] = {"error": None, "failures": 0, "succeeded": now}
    if response.status != 304:
        columns |= {"etag": headers.get("etag"), "modified": headers.get("last-modified"), "validated": now}
    if parsed:
        columns |= {"title": parsed.title or row.title, "ttl": parsed.ttl, "digest": digest_of(response)}
        columns |= {"site": parsed.site} if parsed.site else {}
    wish = max(parsed.ttl if parsed else row.ttl, response.max_age)
    columns["due"] = schedule.after_success(now, store.entries.latest_dates(row.id), wish, _shortest(library))
    store.feeds.change([row.id], **columns, **_new_home(library, row, response))
    return new


def record_failure(library: Library, row: FeedRow, error: Exception, now: int) -> None:
    sign, wait = (error.sign, error.wait) if isinstance(error, FetchError) else (Sign.ANSWERED, 0)
    failures = row.failures + (sign is not Sign.UNSENT)
    library.store.feeds.change(
        [row.id],
        error=f"{error} The feed is paused." if sign is Sign.GONE else str(error),
        failures=failures,
        paused=row.paused or sign is Sign.GONE,
        due=schedule.after_failure(now, max(failures, 1), wait, _shortest(library)),
    )


def _shortest(library: Library) -> int:
    return library.settings.refresh_minutes * schedule.MINUTE or SHORTEST_ON_REQUEST


def _new_home(library: Library, row: FeedRow, response: Response) -> dict[str, str | int | None]:
    """Follow a move, unless it would hand the password on, leave https, or land on another feed."""
    home = response.home
    if home.url == row.url:
        return {"home": int(home.reach)}
    other = by_address(library).get(address_key(home.url), row)
    keeps_secrets = not row.login or shares_login(row.url, home.url)
    stays_secure = home.url.startswith("https:") or row.url.startswith("http:")
    if other.id != row.id or not (keeps_secrets and stays_secure):
        return {"home": int(response.start.reach)}
    former = list(dict.fromkeys([*row.former.split(), row.url]))
    del former[1:-FORMER_ADDRESSES]
    return {"url": home.url, "home": int(home.reach), "former": "\n".join(former)}


def _take_in(library: Library, row: FeedRow, items: list[Item], reach: Reach) -> list[int]:
    entries = library.store.entries
    traces = [identity.trace_of(item) for item in items]
    ids, known = entries.known(row.id)
    matches = identity.match(traces, known)
    edited = [
        (_edited(library, id, known[old], items[position]), traces[position])
        for position, old in matches.items()
        if (id := ids[old]) and known[old].version != traces[position].version
    ]
    if edited:
        entries.edit([item for item, _ in edited], [trace for _, trace in edited], reach)
    # Oldest first, so that among equal dates the feed's first entry is the newest item.
    fresh = [position for position in reversed(range(len(items))) if position not in matches]
    fresh.sort(key=lambda position: items[position].date or 2**62)
    if not fresh:
        return []
    added = entries.add(row.id, [items[at] for at in fresh], [traces[at] for at in fresh], reach)
    new: list[int] = added.tolist()
    if row.categories_as_tags:
        tag_by_categories(library, {id: items[at].categories for id, at in zip(new, fresh, strict=True)})
    return new


def _edited(library: Library, id: int, before: Trace, entry: Item) -> Item:
    """What the feed now says of an item. It erases nothing, and leaves a full article in place."""
    store = library.store
    old = store.reader.get(id)
    if before.version is None and len(old.text) > 2 * len(entry.text) + 200:
        store.entries.keep_page(id, Reach.INTERNET)  # The import brought the article that this one teases.
    if not entry.html or store.entries.page_reach(id) is not None:
        entry = replace(entry, text=old.text, html=old.html)
    return replace(
        entry, id=id, title=entry.title or old.title, url=entry.url or old.url, date=entry.date or before.date
    )
