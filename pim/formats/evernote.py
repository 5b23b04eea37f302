"""Evernote's .enex. Each note is parsed alone, so a damaged one costs no other, and memory stays small."""

import mimetypes
import re
from base64 import b64decode
from collections.abc import Iterator
from hashlib import md5
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from pim.errors import FormatError
from pim.formats.dates import Dates
from pim.formats.enml import Task, to_markdown
from pim.formats.names import DistinctNames
from pim.formats.source import (
    MB,
    RECORD_LIMIT,
    Failure,
    Found,
    check_unicode,
    derived_uid,
    streamed,
    too_large,
)
from pim.model import Attachment, Item, Kind, tag_key

_START = re.compile(r"<note[\s>]")
_END = "</note>"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def read(path: Path, day_first: bool | None = None) -> Iterator[Found]:
    for number, source in enumerate(_sources(path), 1):
        try:
            yield _note(_parsed(source), Dates(day_first))
        except FormatError as error:
            title = re.search(r"<title>([^<]{1,200})", source)
            name = f"note {number}" + (f" (“{title[1].encode(errors='replace').decode()}”)" if title else "")
            yield Failure(f"{path}, {name}", str(error))


def _sources(path: Path) -> Iterator[str]:
    pending = ""
    with streamed(path) as text:
        # Reading as much again as is pending keeps the work linear for a large note.
        while chunk := text.read(max(MB, len(pending))):
            *whole, pending = (pending + chunk).split(_END)
            for piece in whole:
                start = _START.search(piece)
                yield piece[start.start() if start else 0 :] + _END
            if len(pending) > RECORD_LIMIT:
                raise FormatError(f"A note could not be read. {too_large(RECORD_LIMIT)}")
    if "</en-export>" not in pending or _START.search(pending):
        raise FormatError("It ends before </en-export>, so notes may be missing.")


def _parsed(source: str) -> ElementTree.Element:
    check_unicode(source)
    try:
        return ElementTree.fromstring(_NOT_XML.sub("", source).replace("&nbsp;", "&#160;"))
    except ElementTree.ParseError as error:
        raise FormatError(f"Its XML is damaged: {ErrorString(error.code)}.") from error


def _note(note: ElementTree.Element, dates: Dates) -> Item:
    title, content = _value(note, "title"), _value(note, "content")
    files = _attachments(note)
    tasks = [
        Task(
            _value(task, "taskGroupNoteLevelID"), _value(task, "title"), _value(task, "taskStatus") != "open"
        )
        for task in sorted(note.iterfind("task"), key=lambda task: _value(task, "sortWeight"))
    ]
    text = to_markdown(content, {digest: file.name for digest, file in files.items()}, tasks)
    date = dates.read(_value(note, "created") or _value(note, "updated"))
    return Item(
        kind=Kind.NOTE,
        read=True,
        # Clips of one page share a url, and scans a title and text, yet they are different notes.
        uid=derived_uid(title, date, text, *files),
        title=title,
        text=text,
        date=date,
        url=_value(note, "note-attributes/source-url") or None,
        author=_value(note, "note-attributes/author"),
        tags=tuple(filter(tag_key, (tag.text or "" for tag in note.iterfind("tag")))),
        attachments=tuple(files.values()),
    )


def _attachments(note: ElementTree.Element) -> dict[str, Attachment]:
    """By the MD5 sum that the note's content calls them by."""
    files: dict[str, Attachment] = {}
    names = DistinctNames()
    for resource in note.iterfind("resource"):
        name = _value(resource, "resource-attributes/file-name") or "attachment"
        try:
            data = b64decode(_value(resource, "data"))
        except ValueError as error:
            raise FormatError(f"Its attachment “{name}” is damaged.") from error
        digest = md5(data, usedforsecurity=False).hexdigest()
        if digest not in files:
            suffix = "" if "." in name else mimetypes.guess_extension(_value(resource, "mime")) or ""
            files[digest] = Attachment(names.take(name + suffix), data)
    return files


def _value(element: ElementTree.Element, path: str) -> str:
    return element.findtext(path, "").strip()
