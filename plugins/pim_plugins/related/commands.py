"""`pim related`, `words`, `widen`, `compare` and `foryou`."""

from collections.abc import Callable
from typing import Any

import click

from pim.api import Workspace, counted
from pim.api.commands import (
    ITEM_ID,
    QueryCommand,
    emit,
    emit_items,
    item_row,
    json_option,
    pass_workspace,
    plain,
    progress_bar,
    say,
    tag_items,
)
from pim_plugins.related import compare as comparing
from pim_plugins.related import for_you, search, similar

ALL = 2**31


def limit_option(default: int) -> Callable[[Any], Any]:
    return click.option(
        "--limit",
        default=default,
        type=click.IntRange(0),
        callback=lambda _context, _option, limit: min(limit or ALL, ALL),
        show_default=True,
        help="0 is all.",
    )


@click.command()
@click.argument("id", type=ITEM_ID, required=False)
@click.option("--text", help="Search by the meaning of this text; - reads standard input.")
@click.option("--query", help="Look only among the items that match.")
@limit_option(10)
@click.option("--tag", metavar="NAME", help="Give this tag to the items listed.")
@json_option
@pass_workspace
def related(
    workspace: Workspace,
    id: int | None,
    text: str | None,
    query: str | None,
    limit: int,
    tag: str | None,
    as_json: bool,
) -> None:
    """List the items most like an item or a text."""
    if (id is None) == (text is None):
        raise click.UsageError("Give either an item's id or --text.")
    if text == "-":
        text = click.open_file("-", errors="replace").read()
    among = None if query is None else workspace.find(query)
    with progress_bar() as progress:
        if id is None:
            found = similar.like_text(workspace, text or "", limit, among, progress)
        else:
            found = similar.like_item(workspace, id, limit, among, progress)
    if tag is not None and len(found.ids):
        tag_items(found.ids, tag)
        say(f"Tagged {counted(len(found.ids))} “{tag}”.")
    _emit_matches(workspace, found, as_json, "Nothing in the library is like it.")


@click.command()
@click.argument("word")
@limit_option(10)
@json_option
@pass_workspace
def words(workspace: Workspace, word: str, limit: int, as_json: bool) -> None:
    """List the nearest words in the library's LSA space."""
    with progress_bar() as progress:
        near = search.near_words(workspace, word, limit, progress)
    emit(({"word": word, "score": round(score, 4)} for word, score in near), as_json, ("word", "score"))


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1, required=True)
@limit_option(50)
@json_option
@pass_workspace
def widen(workspace: Workspace, query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search, letting related words stand in for the query's own."""
    with progress_bar() as progress:
        found = search.widened(workspace, " ".join(query), progress)
    for word, others in found.added.items():
        say(f"For “{word}”, also: {', '.join(others)}.")
    if not found.added:
        say("No word is close enough to widen this search.")
    emit_items(workspace.items(found.ids[:limit]), as_json)
    if not len(found.ids):
        say("Nothing matches.")


@click.command()
@click.argument("a", type=ITEM_ID)
@click.argument("b", type=ITEM_ID)
@json_option
@pass_workspace
def compare(workspace: Workspace, a: int, b: int, as_json: bool) -> None:
    """Show how similar two items are, and the words and topics that they share."""
    with progress_bar() as progress:
        found = comparing.compare(workspace, a, b, progress)
    if as_json:
        topics = [{"words": topic.words, "items": topic.items.tolist()} for topic in found.topics]
        emit([{"similarity": round(found.similarity, 4), "words": found.words, "topics": topics}], True, ())
        return
    names = [f"{', '.join(topic.words)} ({counted(len(topic.items))})" for topic in found.topics]
    click.echo(f"Similarity     {found.similarity:.0%}, {found.verdict.lower()}")
    click.echo(plain(f"Shared words   {', '.join(found.words) or 'none'}"))
    click.echo(plain(f"Shared topics  {'; '.join(names) or 'none'}"))


@click.command()
@limit_option(20)
@json_option
@pass_workspace
def foryou(workspace: Workspace, limit: int, as_json: bool) -> None:
    """Rank unread items by what you starred and tagged."""
    with progress_bar() as progress:
        found = for_you.ranked(workspace, progress)
    _emit_matches(workspace, found[:limit], as_json, "Nothing unread is like what you starred or tagged.")


def _emit_matches(workspace: Workspace, found: similar.Matches, as_json: bool, if_none: str) -> None:
    scores = dict(zip(found.ids.tolist(), found.scores.tolist(), strict=True))
    rows = (
        item_row(item) | {"score": round(scores[item.id], 4)} | ({} if as_json else {"title": item.heading})
        for item in workspace.items(found.ids)
    )
    emit(rows, as_json, ("id", "score", "date", "title", "tags"))
    if not scores:
        say(if_none)
