"""Commands that train the tagger and answer its suggestions."""

import textwrap
from dataclasses import asdict

import click

from pim.api.commands import ITEM_ID, emit, item_row, json_option, pass_library, plain, progress_bar, say
from pim.library import automatic, learning, review
from pim.library.library import Library
from pim.library.words import counted
from pim.model import Suggestion


def _catch_up(library: Library, encode: int | None = learning.COMMAND_ENCODES) -> None:
    with progress_bar() as progress:
        learning.catch_up(library, progress, encode)
        learning.trained(library, progress)
        automatic.apply(library, progress)
    if advice := review.needs(library):
        say(advice)


@click.command()
@pass_library
def train(library: Library) -> None:
    """Bring the vectors and the model up to date."""
    if library.settings.encoder != "none" and not library.spaces.encoder_ready:
        say(f"Downloading the sentence encoder {library.settings.encoder}, once. None of your text is sent.")
    _catch_up(library, encode=None)
    if library.spaces.encoder_problem:
        say(f"{library.spaces.encoder_problem} Tagging works from term vectors until it is there.")
    taught = learning.lessons(library)
    if taught.tags:
        say(f"Learned {counted(len(taught.tags), 'tag')} from {counted(len(taught.confirmed), 'example')}.")


@click.command()
@json_option
@pass_library
def suggest(library: Library, as_json: bool) -> None:
    """Suggest tags for each item that has none and is not reviewed."""
    _catch_up(library)
    catalog = library.catalog()
    ids = catalog.newest(catalog.undecided())
    best = learning.suggest(library, ids)
    rows = (
        {
            "id": item.id,
            "url": item.url,
            "title": item.title if as_json else item.heading,
            "suggestions": [
                {"tag": s.tag, "confidence": s.confidence, "shown": s.shown} if as_json else _labelled(s)
                for s in best[item.id]
                if as_json or s.shown
            ],
        }
        for item in library.store.reader.load(ids, html=False)
    )
    emit(rows, as_json, ("id", "title", "suggestions"))


@click.command("review")
@click.argument("id", type=ITEM_ID, required=False)
@click.option("--accept", multiple=True, metavar="TAG", help="With an id: all of the item's tags.")
@click.option("--none", is_flag=True, help="With an id: no tag fits it.")
@pass_library
def review_(library: Library, id: int | None, accept: tuple[str, ...], none: bool) -> None:
    """Go through the review queue or, with an id, answer for one item."""
    if bool(accept) + none != (id is not None):
        raise click.UsageError("An item's id goes with either --accept or --none.")
    _catch_up(library)
    if id is not None:
        review.answer(library, id, accept, learning.suggest(library, [id])[id])
        return
    say("Enter accepts what is ticked. Or type numbers and names between commas; x none, j skip, q quit.")
    asked: list[int] = []
    while questions := review.questions(library, asked):
        question = questions[0]
        asked.append(question.item)
        item = library.store.reader.get(question.item)
        print(plain(f"\n{item.heading}\n{textwrap.shorten(item.text, 300)}"))
        labels = {each.tag: _labelled(each) for each in question.suggestions}
        labels |= {name: f"{labels.get(name, name)}, applied automatically" for name in item.automatic}
        ticked = {*item.automatic, *(each.tag for each in question.suggestions if each.shown)}
        for number, name in enumerate(labels, 1):
            print(plain(f"  {number} [{'x' if name in ticked else ' '}] {labels[name]}"))
        typed = click.prompt("Tags", default="", show_default=False).strip()
        if typed == "q":
            return
        if typed != "j":
            review.answer(library, item.id, _accepted(typed, list(labels), ticked), question.suggestions)
    say("Nothing is left to review.")


def _accepted(typed: str, names: list[str], ticked: set[str]) -> list[str]:
    if typed in ("", "x"):
        return [name for name in names if name in ticked and not typed]
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    parts = typed.split() if set(typed.split()) <= numbered.keys() else map(str.strip, typed.split(","))
    return [numbered.get(part, part) for part in parts if part]


def _labelled(suggestion: Suggestion) -> str:
    return f"{suggestion.tag} {suggestion.confidence:.0%}"


@click.command()
@click.argument("id", type=ITEM_ID)
@json_option
@pass_library
def why(library: Library, id: int, as_json: bool) -> None:
    """Show an item's suggestions with the words and examples behind each."""
    library.store.reader.get(id)
    _catch_up(library)
    best = learning.suggest(library, [id])[id]
    reasons = learning.explain(library, id, [each.tag for each in best])
    rows = (asdict(each) | asdict(reasons[each.tag]) for each in best)
    emit(rows, as_json, ("tag", "confidence", "shown", "words", "examples"))


@click.command()
@click.argument("tag")
@click.option("--limit", default=20, type=click.IntRange(1), show_default=True)
@click.option("--accept", is_flag=True, help="Give the tag to all that are listed.")
@json_option
@pass_library
def candidates(library: Library, tag: str, limit: int, accept: bool, as_json: bool) -> None:
    """List the items most likely to deserve a tag."""
    library.store.tags.get(tag)
    _catch_up(library)
    best = review.candidates(library, tag, limit)
    items = library.store.reader.load(list(best), html=False)
    emit((item_row(it) | {"confidence": best[it.id]} for it in items), as_json, ("id", "confidence", "title"))
    if accept:
        review.answer_tag(library, tag, list(best), True)
