"""The user's decisions on tags: giving them to items, and renaming, merging and deleting them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pim.errors import NotFoundError, PimError
from pim.library import notes
from pim.library.library import Library
from pim.library.words import counted
from pim.model import Mode, Origin, State, Suggestion, Tag, is_under, tag_key, tag_name
from pim.store.database import Some


def set_tags(
    library: Library,
    items: Some,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    offered: Sequence[Suggestion] = (),
    origin: Origin = Origin.HAND,
) -> None:
    """Confirm and reject tags. `offered` is what the tagger said beforehand, for its report cards."""
    store = library.store
    add, remove = ([name.strip().removeprefix("#") for name in names] for names in (add, remove))
    if both := {*map(tag_key, add)} & {*map(tag_key, remove)}:
        raise PimError(f"The tag “{both.pop()}” can't be both added and removed.")
    known = {tag_key(tag.name): 0.0 for tag in store.tags.all()} if offered else {}
    confidences = known | {tag_key(suggestion.tag): suggestion.confidence for suggestion in offered}
    with store.undo.action(f"{'Tag' if add else 'Untag'} {counted(len(items))}"):
        tags = store.tags.ensure([*add, *remove])
        answers = [(name, True) for name in add] + [(name, False) for name in remove]
        for name, yes in {tag_key(name): (name, yes) for name, yes in answers}.values():
            decide(library, tags[name], items, yes, origin, confidences.get(tag_key(name)))


def decide(
    library: Library, tag: int, items: Some, yes: bool, origin: Origin, confidence: float | None
) -> None:
    """Write and log one verdict on some items. Taking back an automatic tag always counts against it."""
    pairs, ids = library.store.pairs, [int(item) for item in items]
    wrong = set() if yes or confidence is not None else set(pairs.items_of(tag, Origin.TAGGER).tolist())
    pairs.decide([(item, tag, State.CONFIRMED if yes else State.REJECTED, origin) for item in ids])
    pairs.log([(item, tag, yes, 1.0 if item in wrong else confidence) for item in ids])


def create(library: Library, name: str) -> Tag:
    """A tag with no items yet. Its name is its first example."""
    with library.store.undo.action(f"Make the tag “{tag_name(name)}”"):
        library.store.tags.update(library.store.tags.ensure([name])[name], declared=True)
    return library.store.tags.get(name)


def set_colour(library: Library, name: str, colour: str | None) -> None:
    if colour is not None and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise PimError(f"A colour is written as #3b6fd4, not “{colour}”.")
    with library.store.undo.action(f"Colour “{name}”"):
        library.store.tags.update(library.store.tags.get(name).id, colour=colour)


def set_mode(library: Library, name: str, mode: Mode) -> None:
    with library.store.undo.action(f"Set “{name}” to {mode}"):
        library.store.tags.update(library.store.tags.get(name).id, mode=mode)


def rename(library: Library, old: str, new: str) -> None:
    """Rename a tag and those nested in it. A name that is taken merges the two."""
    store = library.store
    if not tag_key(new):
        raise PimError("A tag needs a name.")
    with store.undo.action(f"Rename “{tag_name(old)}” to “{tag_name(new)}”"):
        # When a tag moves into itself, as `a` to `a/b`, the deepest must make room first.
        family = sorted(_family(library, old), key=lambda tag: len(tag.name), reverse=is_under(new, old))
        for tag in family:
            _move(library, tag, renamed(tag.name, old, new))
        _rename_in_searches(library, old, new)


def renamed(name: str, old: str, new: str) -> str:
    """`name`, which is `old` or nested in it, once `old` is called `new`."""
    return tag_name("/".join([new, *name.split("/")[tag_name(old).count("/") + 1 :]]))


def delete(library: Library, name: str) -> None:
    """Take a tag, and those nested in it, off every item. In notes, its `#` goes and the word stays."""
    store = library.store
    with store.undo.action(f"Delete the tag “{tag_name(name)}”"):
        for tag in _family(library, name):
            notes.rename_hashtag(library, tag, None)
            store.pairs.move(tag.id, None)
            _retire(library, tag)
        for search in store.searches.all():
            if search.tag and is_under(search.tag, name):
                store.searches.save(replace(search, tag=None))


def _family(library: Library, name: str) -> list[Tag]:
    family = [tag for tag in library.store.tags.all() if is_under(tag.name, name)]
    if not family:
        raise NotFoundError(f"There is no tag “{name}”.")
    return family


def _move(library: Library, tag: Tag, name: str) -> None:
    store = library.store
    taken = {tag_key(other.name) for other in store.tags.all()}
    target = store.tags.ensure([name])[name]
    if target == tag.id:
        store.tags.update(tag.id, name=name)
        return
    merging = tag_key(name) in taken
    if not merging:
        declared = store.tags.is_declared(tag.id)
        store.tags.update(target, name=name, colour=tag.colour, mode=tag.mode, declared=declared)
    notes.rename_hashtag(library, tag, name)
    store.pairs.move(tag.id, target)
    _retire(library, tag)


def _retire(library: Library, tag: Tag) -> None:
    library.store.tags.update(tag.id, declared=False, colour=None, mode=Mode.SUGGEST)


def _rename_in_searches(library: Library, old: str, new: str) -> None:
    def filter_renamed(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        return f'tag:"{renamed(name, old, new)}"' if is_under(name, old) else match[0]

    for search in library.store.searches.all():
        query = re.sub(r'(?i)\btag:(?:"([^"]+)"|([^\s()"]+))', filter_renamed, search.query)
        tag = renamed(search.tag, old, new) if search.tag and is_under(search.tag, old) else search.tag
        if (query, tag) != (search.query, search.tag):
            library.store.searches.save(replace(search, query=query, tag=tag))
