"""Markdown and text files as Obsidian, Joplin, site generators and people write them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pim.errors import FormatError
from pim.formats import front_matter, markdown_export
from pim.formats.dates import AmbiguousDateError, Dates
from pim.formats.note_syntax import marks
from pim.formats.records import field_name, split_tags
from pim.formats.references import References
from pim.formats.source import FILE_LIMIT, TEXT_LIMIT, Found, content_uid, plain_text, read_bytes, too_large
from pim.formats.vault import Vault, is_note
from pim.model import Item, Kind, tag_key

_DATE_FIELDS = ("date", "created", "created_at", "date_created", "creation_date")
_HOUSEKEEPING = ("updated", "modified", "date_modified", "updated_at", "cssclass", "cssclasses", "layout")
_NOTHING = re.compile(r"|~|null|0\.0+")  # Joplin gives every note a latitude of 0.00000000.


class NoteReader:
    def __init__(self, vault: Vault, day_first: bool | None) -> None:
        self._vault = vault
        self._dates = Dates(day_first, self._every_date)
        self._title_of = cache(lambda path: _title(_fields_or_none(path), path))

    def read(self, path: Path) -> Iterator[Found]:
        fields, body = _load(path)
        if markdown_export.wrote(fields):
            yield from markdown_export.read(fields, body, path, self._vault)
            return
        if len(body) > TEXT_LIMIT:
            raise too_large(TEXT_LIMIT)
        if "\0" in body:
            raise FormatError("It holds NUL bytes, so it is not plain text. Save it as UTF-8.")
        title, tags, url = _title(fields, path), _take_tags(fields), _take_url(fields)
        date = self._take_date(fields, path)
        author = _take(fields, "author", r"[^\[]+")
        _take(fields, "title")
        references = References(self._vault, path, self._title_of)
        body = re.sub(r"\r\n?", "\n", body).lstrip("\n").rstrip()
        text = references.rewrite("\n\n".join(filter(None, [body, _properties(fields)])))
        folder = "/".join(path.parent.relative_to(self._vault.root).parts)
        note = Item(
            kind=Kind.NOTE,
            read=True,
            title=title,
            text=text,
            url=url or None,
            date=date,
            author=author,
            tags=tags,
            categories=(_unicode(folder),) if folder else (),
            attachments=tuple(references.attachments.values()),
        )
        # The url names a note's source. It must not merge the note with that article, or with other notes.
        yield replace(note, uid=content_uid(note)) if url else note
        yield from references.notices

    def _take_date(self, fields: dict[str, Any], path: Path) -> int:
        """From the front matter, else the file's name, else its time of change."""
        for key, value in _named(fields, *_DATE_FIELDS):
            try:
                date = self._dates.read(value) if isinstance(value, str) else None
            except AmbiguousDateError:
                raise
            except FormatError:
                continue  # Such as a template's `{{date}}`, which stays among the properties.
            if date is not None:
                del fields[key]
                return date
        with suppress(FormatError):
            if (day := re.match(r"\d{4}-\d\d-\d\d", path.stem)) and (date := self._dates.read(day[0])):
                return date
        return int(path.stat().st_mtime)

    def _every_date(self) -> Iterator[str]:
        for path in filter(is_note, self._vault.files):
            if self._vault.holds(path):
                yield from (str(value) for _, value in _named(_fields_or_none(path), *_DATE_FIELDS))


def _load(path: Path) -> tuple[dict[str, Any], str]:
    source = plain_text(read_bytes(path, FILE_LIMIT))
    if re.match(r"[^\r\n]*\r", source):  # An exported text keeps any carriage returns of its own.
        source = re.sub(r"\r\n?", "\n", source)
    return front_matter.split(source)


def _fields_or_none(path: Path) -> dict[str, Any]:
    try:
        return _load(path)[0]
    except (OSError, FormatError):
        return {}


def _named(fields: dict[str, Any], *names: str) -> list[tuple[str, Any]]:
    return [(key, value) for name in names for key, value in fields.items() if field_name(key) == name]


def _take(fields: dict[str, Any], name: str, pattern: str = r"(?s).+") -> str:
    for key, value in _named(fields, name):
        if isinstance(value, str) and re.fullmatch(pattern, value):
            return str(fields.pop(key))
    return ""


def _title(fields: dict[str, Any], path: Path) -> str:
    return " ".join(_take(dict(fields), "title").split()) or _unicode(path.stem)


def _unicode(file_name: str) -> str:
    return unicodedata.normalize("NFC", file_name.encode(errors="replace").decode())


def _take_url(fields: dict[str, Any]) -> str:
    taken = (_take(fields, name, r"https?://\S+") for name in ("url", "source", "source_url", "link"))
    return next(filter(None, taken), "")


def _take_tags(fields: dict[str, Any]) -> tuple[str, ...]:
    tags: list[str] = []
    for key, value in _named(fields, "tags", "tag", "keywords"):
        if not isinstance(value, dict):
            del fields[key]
            tags += split_tags(value) if isinstance(value, str) else map(_spelled, value)
    bare = (re.sub(r"^#|^\[\[|\]\]$", "", tag) for tag in tags if tag not in ("null", "~"))
    return tuple(filter(tag_key, bare))


def _properties(fields: dict[str, Any]) -> str:
    """The rest of the front matter as a list, so that it is neither lost nor hidden from search."""
    values = ((key, _spelled(value)) for key, value in fields.items() if field_name(key) not in _HOUSEKEEPING)
    text = "\n".join(f"- {key}: {value}" for key, value in values if not _NOTHING.fullmatch(value))
    for mark in reversed(marks(text)):
        if mark.kind == "tag":  # Such as `colour: "#fa0"`.
            text = f"{text[: mark.start]}\\{text[mark.start :]}"
    return f"Properties:\n\n{text}" if text else ""


def _spelled(value: Any) -> str:
    match value:
        case [[str(title)]]:  # What YAML makes of an unquoted [[link]].
            return f"[[{title}]]"
        case list():
            return ", ".join(filter(None, map(_spelled, value)))
        case dict():
            return ", ".join(f"{key}: {_spelled(inner)}" for key, inner in value.items())
    return " ".join(value.split())
