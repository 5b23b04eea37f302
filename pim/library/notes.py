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
_PIECE = re.compile(r"\S{1,12}")  # A word, or a stretch of unspaced text.


def create(library: Library, title: str = "", text: str = "") -> int:
    with library.store.db.write(durable=True):
        id = int(library.store.items.add([Item(title, text, Kind.NOTE, read=True)])[0])
        read_marks(library, id, text)
    return id


def save(library: Library, id: int, title: str | None, text: str | None, base: str | None = None) -> None:
    """Write a note whose title is final. None leaves the title or the text as it is."""
    with library.store.db.write(durable=True):
        if autosave(library, id, title, text, base):
            relink(library, id)


def autosave(library: Library, id: int, title: str | None, text: str | None, base: str | None) -> bool:
    """Write a note as it is being typed, and return whether its title changed.

    `base` is the text that the edit began from. Any other stored text is kept as a version. Links to the
    note go on working under a new title, but are rewritten only by `relink`.
    """
    store, now = library.store, int(time.time())
    with store.db.write(durable=True):
        old = store.reader.get(id)
        if old.kind != Kind.NOTE:
            raise PimError(f"Item {id} is not a note.")
        new = replace(
            old, title=old.title if title is None else title, text=old.text if text is None else text
        )
        if new == old:
            return False
        due = now - store.notes.last_version_at(id) >= VERSION_SECONDS
        if old.text and (due or base != old.text or _loses_much(old.text, new.text)):
            store.notes.add_versions(id, [Version(now, old.title, old.text)])
        for note, written in store.notes.backlinks(id) if new.title != old.title else []:
            store.notes.pin(note, written, id)
        store.items.edit([new])
        read_marks(library, id, new.text, old.text)
    return new.title != old.title


def relink(library: Library, id: int) -> None:
    """Rewrite the links to a note with its present title, unless that is another link's in the same note."""
    store = library.store
    with store.db.write(durable=True):
        title = store.reader.get(id).title
        for source, written in store.notes.backlinks(id) if title.strip() else []:
            note, new = store.reader.get(source), link_text(title)
            others = [link for link in note_syntax.links(note.text) if link != written]
            if note_syntax.link_key(new) not in map(note_syntax.link_key, others):
                text = note_syntax.retarget(note.text, written, new)
                store.items.edit([replace(note, text=text)])
                store.notes.set_links(source, note_syntax.links(text))
                store.notes.pin(source, new, id)


def link_text(title: str) -> str:
    """What stands for a title between `[[` and `]]`. One such as 1984 is a link only in quotation marks."""
    text = note_syntax.linkable(title)
    return text if note_syntax.links(f"[[{text}]]") == [text] else note_syntax.linkable(f"“{text}”")


def read_marks(library: Library, id: int, text: str, before: str = "") -> None:
    """Follow a note's links, and the hashtags that came and went. One that stays changes nothing."""
    store = library.store
    had, has = ({tag_key(name): name for name in note_syntax.hashtags(each)} for each in (before, text))
    if had.keys() != has.keys():
        carried = {tag_key(name) for name in store.reader.get(id).tags}
        came = store.tags.ensure(has[key] for key in has if key not in had and key not in carried)
        store.pairs.decide([(id, tag, State.CONFIRMED, Origin.HASHTAG) for tag in came.values()])
        for tag in store.tags.ensure(had[key] for key in had if key not in has).values():
            # On the way to #golf the user typed #go, which they had rejected.
            if store.pairs.forget(tag, [id], Origin.HASHTAG) and store.pairs.was_refused(id, tag):
                store.pairs.decide([(id, tag, State.REJECTED, Origin.HAND)])
    store.notes.set_links(id, note_syntax.links(text))


def rename_hashtag(library: Library, tag: Tag, name: str | None) -> None:
    store = library.store
    for item in store.reader.load(store.pairs.notes_of(tag.id), html=False):
        text = note_syntax.rename_hashtag(item.text, tag.name, name)
        if text != item.text:
            store.undo.keep_text(item.id, item.text, text)
            store.items.edit([replace(item, text=text)])


def quote(library: Library, source: int, selection: str, into: int | None = None) -> int:
    """Quote an item in a new note, or at the end of one, with a link back. Returns the note."""
    store = library.store
    item = store.reader.get(source)
    title = link_text(item.heading)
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


def _literal(text: str) -> str:
    """Somebody else's words, which must not become the user's hashtags, links or markup."""
    return re.sub(r"([\\`*_#\[\]<])", r"\\\1", text)


def _loses_much(old: str, new: str) -> bool:
    lost = Counter(_PIECE.findall(old)) - Counter(_PIECE.findall(new))
    return lost.total() >= min(LOST_WORDS, max(len(old.split()), 3))
