"""Commands that find, show and mark items."""

from dataclasses import asdict

import click

from pim.api.commands import (
    ITEM_ID,
    QueryCommand,
    emit,
    emit_items,
    json_option,
    pass_library,
    plain,
    progress_bar,
    say,
)
from pim.errors import PimError
from pim.library import browse, marks, rules
from pim.library.library import Library
from pim.library.words import counted
from pim.model import Ids, SavedSearch

ids_argument = click.argument("ids", nargs=-1, type=ITEM_ID)
query_option = click.option("--query", help="Act on every item that matches.")


def chosen(library: Library, ids: tuple[int, ...], query: str | None) -> list[int]:
    """The items that a command names, by id or by query."""
    if bool(ids) == (query is not None):
        raise click.UsageError("Give either item ids or --query.")
    if query is not None and not query.strip():
        raise click.UsageError("The query is empty.")
    if query is None:
        return [library.store.reader.get(id).id for id in ids]
    return list(found(library, query).tolist())


def found(library: Library, query: str, limit: int = 0) -> Ids:
    with progress_bar() as progress:
        return browse.find_now(library, query, limit, progress)


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1)
@click.option("--limit", default=50, type=click.IntRange(0), show_default=True, help="0 is all.")
@json_option
@pass_library
def search(library: Library, query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find items: best match first or, with no query, newest first."""
    text = " ".join(query)
    ids = found(library, text, limit)
    emit_items(library.store.reader.load(ids, html=False), as_json)
    if text and not len(ids):
        guess = None if as_json else library.index.did_you_mean(text)
        say(f"Nothing matches. Did you mean: {guess}" if guess else "Nothing matches.")


@click.command()
@click.argument("id", type=ITEM_ID)
@json_option
@pass_library
def show(library: Library, id: int, as_json: bool) -> None:
    """Print an item."""
    item = library.store.reader.get(id)
    if as_json:
        emit_items([item], as_json)
    else:
        about = " · ".join(part for part in (item.feed_title, item.url, ", ".join(item.tags)) if part)
        print(plain("\n".join([item.heading, about, "", item.text])))


@click.command()
@ids_argument
@query_option
@click.option("--read/--unread", default=None)
@click.option("--star/--unstar", default=None)
@pass_library
def mark(
    library: Library, ids: tuple[int, ...], query: str | None, read: bool | None, star: bool | None
) -> None:
    """Mark items read or starred."""
    if read is None and star is None:
        raise click.UsageError("Give --read, --unread, --star or --unstar.")
    items = chosen(library, ids, query)
    with library.store.undo.action(f"Mark {counted(len(items))}"):
        if read is not None:
            marks.mark_read(library, items, read)
        if star is not None:
            marks.star(library, items, star)
    say(f"Marked {counted(len(items))}.")


@click.command()
@ids_argument
@click.option("--restore", is_flag=True, help="Take the items out of the trash.")
@click.option("--empty", is_flag=True, help="Delete all that is in the trash, for good.")
@json_option
@pass_library
def trash(library: Library, ids: tuple[int, ...], restore: bool, empty: bool, as_json: bool) -> None:
    """Move items to the trash or, with no ids, list it."""
    if empty and (ids or restore):
        raise click.UsageError("--empty takes no ids and no --restore.")
    if empty:
        say(f"Deleted {counted(marks.empty_trash(library))}.")
    elif ids:
        marks.trash(library, chosen(library, ids, None), not restore)
    else:
        emit_items(
            library.store.reader.load(browse.rows(library, browse.Scope(trash=True)), html=False), as_json
        )


@click.command()
@pass_library
def undo(library: Library) -> None:
    """Undo the latest action, whether it came from here or from the window."""
    label = library.store.undo.revert()
    if label is None:
        raise PimError("There is nothing to undo.")
    say(f"Undone: {label}.")


@click.group(invoke_without_command=True)
@json_option
@pass_library
def searches(library: Library, as_json: bool) -> None:
    """List, save and delete saved searches and rules."""
    if click.get_current_context().invoked_subcommand is None:
        saved = library.store.searches.all()
        rows = (asdict(each) | {"count": len(found(library, each.query))} for each in saved)
        emit(rows, as_json, ("name", "query", "count", "tag", "star", "read"))


@searches.command()
@click.argument("name")
@click.argument("query")
@click.option("--tag", help="Give new articles that match this tag.")
@click.option("--star", is_flag=True, help="Star them.")
@click.option("--read", is_flag=True, help="Mark them read.")
@click.option("--now", is_flag=True, help="Also act on the items that match already.")
@pass_library
def save(library: Library, name: str, query: str, tag: str | None, star: bool, read: bool, now: bool) -> None:
    """Save a search. With an action, it is a rule."""
    matching = found(library, query)
    rules.save(library, SavedSearch(name, query, tag, star, read), now=now)
    say(f"Saved. It matches {counted(len(matching))} now.")


@searches.command()
@click.argument("name")
@pass_library
def delete(library: Library, name: str) -> None:
    """Delete a saved search or rule."""
    rules.delete(library, name)
