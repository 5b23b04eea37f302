"""Commands that subscribe, fetch and keep the list of feeds."""

import time
from collections import Counter
from dataclasses import asdict

import click

from pim.api.commands import ITEM_ID, emit, emit_items, json_option, pass_library, progress_bar, say
from pim.errors import FeedError, NotFoundError, PimError
from pim.feeds.addresses import address_key, split_login
from pim.library import subscriptions
from pim.library.library import Library
from pim.library.words import counted
from pim.model import Feed

FAILURES_SHOWN = 10

feed_argument = click.argument("which", metavar="FEED")


@click.command()
@click.argument("url")
@click.option("--folder", metavar="A/B", help="The folder to put it in.")
@click.option("--categories-as-tags", is_flag=True, help="Count the publisher's categories as your tags.")
@json_option
@pass_library
def add(library: Library, url: str, folder: str | None, categories_as_tags: bool, as_json: bool) -> None:
    """Subscribe to a feed, or to the feed of a web page, and fetch it."""
    from pim.library.subscribing import subscribe

    before = {each.id for each in library.store.feeds.all() if not each.paused}
    with progress_bar() as progress:
        added = subscribe(library, url, folder, categories_as_tags, progress=progress)
    say(f"{'Already subscribed' if added.id in before else 'Subscribed'} to “{added.title}” at {added.url}")
    if as_json:
        emit([_row(added)], as_json, ())


@click.command()
@click.argument("names", metavar="[FEED]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Also those that are not due yet.")
@json_option
@pass_library
def refresh(library: Library, names: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Fetch the feeds that are due, or those named. It fails only if none could be fetched."""
    from pim.library.refresh import refresh

    with progress_bar() as progress:
        report = refresh(library, [_find(library, name).id for name in names] or None, everything, progress)
    reasons = Counter(failure.reason for failure in report.failures)
    titles = {failure.reason: failure.title for failure in report.failures}
    for reason, count in reasons.most_common(FAILURES_SHOWN):
        say(f"{titles[reason] if count == 1 else counted(count, 'feed')}: {reason}")
    if len(reasons) > FAILURES_SHOWN:
        say("`pim feeds --broken` lists the rest.")
    if as_json:
        emit([asdict(report)], as_json, ())
    if not report.fetched and (report.failures or report.offline):
        raise PimError(report.summary())
    say(report.summary())


@click.command()
@click.option("--broken", is_flag=True, help="Only those whose latest fetch failed.")
@json_option
@pass_library
def feeds(library: Library, broken: bool, as_json: bool) -> None:
    """List subscriptions."""
    rows = [_row(each) for each in library.store.feeds.all() if each.error or not broken]
    usual = ("id", "title", "folder", "url", "paused", "error")
    emit(rows, as_json, ("id", "title", "succeeded", "error") if broken else usual)
    if not rows and not as_json:
        say("No feed is broken." if broken else "There are no feeds yet. `pim add URL` subscribes to one.")


@click.group()
def feed() -> None:
    """Change a subscription. FEED is its id, address or title."""


@feed.command()
@feed_argument
@click.argument("name")
@pass_library
def rename(library: Library, which: str, name: str) -> None:
    """Rename a feed. An empty name brings back the publisher's."""
    subscriptions.rename(library, _find(library, which).id, name)


@feed.command()
@feed_argument
@click.argument("folder", required=False)
@pass_library
def move(library: Library, which: str, folder: str | None) -> None:
    """Move a feed to a folder such as A/B or, without one, to the top."""
    subscriptions.move(library, _find(library, which).id, folder)


@feed.command()
@click.argument("old")
@click.argument("new", required=False)
@pass_library
def folder(library: Library, old: str, new: str | None) -> None:
    """Rename a folder or, without a new path, remove it and keep its feeds."""
    if new is None:
        subscriptions.remove_folder(library, old)
    else:
        subscriptions.rename_folder(library, old, new)


@feed.command()
@feed_argument
@pass_library
def pause(library: Library, which: str) -> None:
    """Stop fetching a feed."""
    subscriptions.pause(library, _find(library, which).id)


@feed.command()
@feed_argument
@pass_library
def resume(library: Library, which: str) -> None:
    """Fetch a paused feed again."""
    subscriptions.pause(library, _find(library, which).id, paused=False)


@feed.command()
@feed_argument
@pass_library
def remove(library: Library, which: str) -> None:
    """Unsubscribe. What you tagged, starred or linked to stays."""
    found = _find(library, which)
    kept = subscriptions.unsubscribe(library, found.id)
    say(f"Unsubscribed from “{found.title}”, and kept {counted(kept)}. `pim undo` brings it back.")


@feed.command()
@feed_argument
@click.option("--full-text/--no-full-text", default=None, help="Fetch the full article of each new item.")
@click.option("--categories-as-tags/--no-categories-as-tags", "as_tags", default=None)
@click.option("--address", metavar="URL", help="Fetch it from here, and keep its items.")
@click.option("--user", help="Log in under this name; the password is asked for. Empty logs in no more.")
@json_option
@pass_library
def options(
    library: Library,
    which: str,
    full_text: bool | None,
    as_tags: bool | None,
    address: str | None,
    user: str | None,
    as_json: bool,
) -> None:
    """Show or change how a feed is fetched."""
    found = _find(library, which)
    password = click.prompt("Password", hide_input=True, err=True) if user else ""
    with library.store.undo.action(f"Change “{found.title}”"):
        if address is not None:
            subscriptions.change_address(library, found.id, address)
        if user is not None:
            subscriptions.set_login(library, found.id, user, password)
        if full_text is not None:
            subscriptions.set_full_text(library, found.id, full_text)
        if as_tags is not None:
            subscriptions.set_categories_as_tags(library, found.id, as_tags)
    columns = ("title", "url", "full_text", "categories_as_tags", "has_password")
    emit([_row(library.store.feeds.get(found.id))], as_json, columns)


@click.command()
@click.argument("url")
@json_option
@pass_library
def bookmark(library: Library, url: str, as_json: bool) -> None:
    """Save a web page, with its text."""
    from pim.library.pages import save_bookmark

    with progress_bar() as progress:
        saved = save_bookmark(library, url, progress)
    if saved.problem:
        say(f"The address is saved, but its text could not be read. {saved.problem}")
    emit_items([library.store.reader.get(saved.id)], as_json)


@click.command()
@click.argument("id", type=ITEM_ID)
@json_option
@pass_library
def fulltext(library: Library, id: int, as_json: bool) -> None:
    """Fetch the full article of an item."""
    from pim.library.pages import fetch_article

    with progress_bar() as progress:
        fetch_article(library, id, progress)
    emit_items([library.store.reader.get(id)], as_json)


def _find(library: Library, name: str) -> Feed:
    name, every = split_login(name)[0], library.store.feeds.all()
    found = [each for each in every if name == str(each.id) or address_key(name) == address_key(each.url)]
    found = found or [each for each in every if name.casefold() == each.title.casefold()]
    if len(found) > 1:
        raise FeedError(f"Several feeds are called “{name}”. Give the id that `pim feeds` shows.")
    if not found:
        raise NotFoundError(f"There is no feed “{name}”. `pim feeds` lists them.")
    return found[0]


def _row(feed: Feed) -> dict[str, object]:
    return asdict(feed) | {
        "succeeded": _time(feed.succeeded),
        "due": None if feed.paused else _time(feed.due),
    }


def _time(seconds: int | None) -> str | None:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds)) if seconds else None
