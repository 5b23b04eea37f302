"""Writing notes: saving with versions, hashtags, links that survive a rename, quotations and attachments."""

import re
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote as percent_encoded

from pim.errors import PimError
from pim.formats import note_syntax
from pim.library.library import Library
from pim.model import Attachment, Item, Kind, Origin, State, Tag, Version, tag_key

VERSION_SECONDS = 300
LOST_WORDS = 12
"""An edit that takes away this many words, or all of a short note, always leaves a version."""
MAX_ATTACHMENT_BYTES = 200 * 2**20


def create(library: Library, title: str = "", text: str = "") -> int:
    with library.store.db.write(durable=True):
        id = int(library.store.items.add([Item(title, text, Kind.NOTE, read=True)])[0])
        read_marks(library, id, text)
    return id


def save(library: Library, id: int, title: str, text: str, base: str | None = None) -> None:
    """`base` is the text that the edit began from. Any other stored text is kept as a version."""
    store, now = library.store, int(time.time())
    with store.db.write(durable=True):
        old = store.reader.get(id)
        if old.kind != Kind.NOTE:
            raise PimError(f"Item {id} is not a note.")
        if (old.title, old.text) == (title, text):
            return
        due = now - store.notes.last_version_at(id) >= VERSION_SECONDS
        if old.text and (due or base != old.text or _loses_much(old.text, text)):
            store.notes.add_versions(id, [Version(now, old.title, old.text)])
        backlinks = store.notes.backlinks(id) if title != old.title else []
        store.items.edit([replace(old, title=title, text=text)])
        read_marks(library, id, text, old.text)
        # Half-typed titles pass through here too, and one such as "20" would make no link.
        writable = note_syntax.links(f"[[{note_syntax.linkable(title)}]]") == [note_syntax.linkable(title)]
        for note, written in backlinks:
            store.notes.pin(note, written, id)
            if note != id and writable:
                _retarget(library, store.reader.get(note), written, note_syntax.linkable(title), id)


def read_marks(library: Library, id: int, text: str, before: str = "") -> None:
    """Follow a note's links, and the hashtags that came and went. One that stays changes nothing."""
    store = library.store
    had, has = ({tag_key(name): name for name in note_syntax.hashtags(each)} for each in (before, text))
    if had.keys() != has.keys():
        carried = {tag_key(name) for name in store.reader.get(id).tags}
        came = store.tags.ensure(has[key] for key in has if key not in had and key not in carried)
        store.pairs.decide([(id, tag, State.CONFIRMED, Origin.HASHTAG) for tag in came.values()])
        for tag in store.tags.ensure(had[key] for key in had if key not in has).values():
            store.pairs.forget(tag, [id], Origin.HASHTAG)
    store.notes.set_links(id, note_syntax.links(text))


def rename_hashtag(library: Library, tag: Tag, name: str | None) -> None:
    store = library.store
    for item in store.reader.load(store.pairs.items_of(tag.id), html=False):
        text = note_syntax.rename_hashtag(item.text, tag.name, name) if item.kind == Kind.NOTE else item.text
        if text != item.text:
            store.undo.keep_text(item.id, item.text, text)
            store.items.edit([replace(item, text=text)])


def quote(library: Library, source: int, selection: str, into: int | None = None) -> int:
    """Quote an item in a new note, or at the end of one, with a link back. Returns the note."""
    store = library.store
    item = store.reader.get(source)
    title = note_syntax.linkable(item.heading)
    lines = [f"> {_literal(line)}".rstrip() for line in selection.strip().splitlines()]
    passage = "\n".join([*lines, "", f"— [[{title}]]", "", ""]).lstrip("\n")
    with store.db.write(durable=True):
        if into is None:
            into = create(library, _quoting_title(item), passage)
        else:
            note = store.reader.get(into)
            save(library, into, note.title, f"{note.text.rstrip()}\n\n{passage}".lstrip(), note.text)
        store.notes.pin(into, title, source)
    return into


def quoting(library: Library, source: int) -> int | None:
    """The note that an earlier quotation of this item began."""
    store = library.store
    title = _quoting_title(store.reader.get(source))
    linking = store.reader.load([note for note, _ in store.notes.backlinks(source)], html=False)
    return next((note.id for note in linking if note.title == title), None)


def discard_if_blank(library: Library, id: int) -> None:
    """A note that was opened and never written in leaves no trace."""
    with library.store.db.write():
        for note in library.store.reader.load_whole([id]):
            if not (note.title or note.text or note.tags or note.versions or note.attachments):
                library.store.items.delete([id])


def attach(library: Library, id: int, name: str, data: bytes) -> str:
    """Keep a file with a note. Returns the Markdown that shows it."""
    if len(data) > MAX_ATTACHMENT_BYTES:
        raise PimError(f"{name} is larger than {MAX_ATTACHMENT_BYTES >> 20} MB, the limit for an attachment.")
    with library.store.db.write(durable=True):
        taken, path, number = library.store.notes.attachment_names(id), Path(name), 1
        while name in taken:
            number += 1
            name = f"{path.stem} {number}{path.suffix}"
        library.store.notes.attach(id, [Attachment(name, data)])
    picture = path.suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".webp")
    return f"{'!' if picture else ''}[{_literal(name)}]({percent_encoded(name)})"


def _quoting_title(item: Item) -> str:
    return f"On “{item.heading}”"


def _retarget(library: Library, note: Item, old: str, new: str, target: int) -> None:
    text = note_syntax.retarget(note.text, old, new)
    library.store.items.edit([replace(note, text=text)])
    library.store.notes.set_links(note.id, note_syntax.links(text))
    library.store.notes.pin(note.id, new, target)


def _literal(text: str) -> str:
    """Somebody else's words, which must not become the user's hashtags, links or markup."""
    return re.sub(r"([\\`*_#\[\]<])", r"\\\1", text)


def _loses_much(old: str, new: str) -> bool:
    lost = Counter(old.split()) - Counter(new.split())
    return lost.total() >= min(LOST_WORDS, max(len(old.split()), 3))
