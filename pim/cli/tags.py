"""Commands that give tags to items and look after the tags themselves."""

from dataclasses import asdict
from typing import Any

import click

from pim.api.commands import emit, json_option, pass_library, progress_bar, say
from pim.cli.items import chosen, ids_argument, query_option
from pim.library import automatic, learning, reports, tagging
from pim.library.library import Library
from pim.library.words import counted
from pim.model import Mode


@click.command()
@ids_argument
@query_option
@click.option("--add", multiple=True, metavar="TAG")
@click.option("--remove", multiple=True, metavar="TAG", help="Also records a rejection.")
@pass_library
def tag(
    library: Library, ids: tuple[int, ...], query: str | None, add: tuple[str, ...], remove: tuple[str, ...]
) -> None:
    """Set the tags of items."""
    if not (add or remove):
        raise click.UsageError("Give --add or --remove.")
    tagging.set_tags(library, chosen(library, ids, query), add, remove)


@click.group(invoke_without_command=True)
@json_option
@pass_library
def tags(library: Library, as_json: bool) -> None:
    """List tags with their report cards, or change them."""
    if click.get_current_context().invoked_subcommand is None:
        with progress_bar() as progress:
            if library.store.tags.all():
                learning.catch_up(library, progress, learning.COMMAND_ENCODES)
            cards = reports.cards(library, progress=progress)
        columns = ("tag", "count", "mode", "precision", "recall", "words", "confused_with")
        emit((_row(card, as_json) for card in cards), as_json, columns)


def _row(card: reports.ReportCard, as_json: bool) -> dict[str, Any]:
    row = asdict(card) | {"tag": card.tag.name, "mode": card.tag.mode, "colour": card.tag.colour}
    if not as_json:
        row |= {"precision": card.precision, "recall": card.recall, "words": card.words and card.words[0][:4]}
    return row


@tags.command()
@click.argument("name")
@pass_library
def create(library: Library, name: str) -> None:
    """Make a tag from its name alone."""
    tagging.create(library, name)


@tags.command()
@click.argument("old")
@click.argument("new")
@pass_library
def rename(library: Library, old: str, new: str) -> None:
    """Rename a tag, or merge it into one that exists."""
    tagging.rename(library, old, new)


tags.add_command(rename, "merge")


@tags.command()
@click.argument("name")
@pass_library
def delete(library: Library, name: str) -> None:
    """Take a tag, and those nested in it, off every item."""
    tagging.delete(library, name)


@tags.command()
@click.argument("name")
@click.argument("colour", required=False)
@pass_library
def colour(library: Library, name: str, colour: str | None) -> None:
    """Set a tag's colour, such as '#3b6fd4', or go back to the default."""
    tagging.set_colour(library, name, colour)


@tags.command()
@click.argument("name")
@click.argument("mode", type=click.Choice([str(mode) for mode in Mode], case_sensitive=False))
@pass_library
def mode(library: Library, name: str, mode: str) -> None:
    """Turn a tag off, let it be suggested, or let it apply itself."""
    tagging.set_mode(library, name, Mode(mode))


@tags.command()
@click.argument("name")
@pass_library
def withdraw(library: Library, name: str) -> None:
    """Take back a tag wherever the tagger or a rule applied it."""
    say(f"Withdrawn from {counted(automatic.withdraw(library, name))}.")
