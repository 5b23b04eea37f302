"""Commands that write notes and follow their links."""

import time
from typing import BinaryIO

import click

from pim.api.commands import ITEM_ID, emit, emit_items, json_option, pass_library
from pim.errors import NotFoundError, PimError
from pim.formats import note_syntax
from pim.library import notes
from pim.library.library import Library


def _text(file: BinaryIO) -> str:
    from pim.formats.source import decoded

    return decoded(file.read())


@click.command()
@click.option("--title", default="")
@click.argument("file", type=click.File("rb"), default="-")
@json_option
@pass_library
def note(library: Library, title: str, file: BinaryIO, as_json: bool) -> None:
    """Add a note from a file or standard input."""
    text = _text(file)
    if not (title.strip() or text.strip()):
        raise PimError("A note needs a title or some text.")
    emit_items([library.store.reader.get(notes.create(library, title, text))], as_json)


@click.command()
@click.argument("id", type=ITEM_ID)
@click.option("--title", help="A new title. Links to the note follow it.")
@click.argument("file", type=click.File("rb"), required=False)
@pass_library
def edit(library: Library, id: int, title: str | None, file: BinaryIO | None) -> None:
    """Give a note a new title, or new text from a file (- is standard input)."""
    if title is None and file is None:
        raise click.UsageError("Give --title, a file, or both.")
    notes.save(library, id, title, _text(file) if file else None)


@click.command()
@click.argument("id", type=ITEM_ID)
@click.option("--restore", type=click.IntRange(1), metavar="N", help="Go back to this version.")
@json_option
@pass_library
def versions(library: Library, id: int, restore: int | None, as_json: bool) -> None:
    """List a note's earlier versions, newest first."""
    earlier = dict(enumerate(library.store.notes.versions(library.store.reader.get(id).id), 1))
    if restore is None:
        rows = (
            {
                "version": n,
                "until": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(v.at)),
                "title": v.title,
                "text": v.text,
            }
            for n, v in earlier.items()
        )
        emit(rows, as_json, ("version", "until", "title", "text"))
    elif restore in earlier:
        notes.save(library, id, earlier[restore].title, earlier[restore].text)
    else:
        raise NotFoundError(f"Note {id} has no version {restore}.")


@click.command()
@click.argument("id", type=ITEM_ID)
@click.option("--back", is_flag=True, help="List the notes that link to it instead.")
@json_option
@pass_library
def links(library: Library, id: int, back: bool, as_json: bool) -> None:
    """List the items that a note links to."""
    store = library.store
    item = store.reader.get(id)
    if back:
        found = [note for note, _ in store.notes.backlinks(id)]
    else:
        found = [
            target for title in note_syntax.links(item.text) if (target := store.notes.target(id, title))
        ]
    emit_items(store.reader.load(list(dict.fromkeys(found)), html=False), as_json)


@click.command()
@click.argument("id", type=ITEM_ID)
@click.argument("passage")
@click.option("--into", type=ITEM_ID, help="Add to this note instead of a new one.")
@json_option
@pass_library
def quote(library: Library, id: int, passage: str, into: int | None, as_json: bool) -> None:
    """Quote a passage of an item in a note, linked both ways."""
    emit_items([library.store.reader.get(notes.quote(library, id, passage, into))], as_json)
