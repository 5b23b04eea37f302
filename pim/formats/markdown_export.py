"""The library as a folder of Markdown files, and those files read back exactly."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pim.errors import FormatError
from pim.formats import front_matter
from pim.formats.dates import Dates
from pim.formats.item_json import item_to_json
from pim.formats.names import DistinctNames, safe_name
from pim.formats.records import item_from_record
from pim.formats.source import Failure, Found
from pim.formats.vault import Vault
from pim.model import Attachment, Item, Kind

_FOLDERS = {Kind.NOTE: "", Kind.ARTICLE: "Articles", Kind.BOOKMARK: "Bookmarks"}
_DESTINATION = re.compile(r"(?:(?<=\]\()|(?<=\]: ))[^\s()]+")


def write(items: Iterable[Item], root: Path) -> None:
    """Fill an empty folder."""
    names: dict[str, DistinctNames] = defaultdict(DistinctNames)
    for item in items:
        folder = "Trash" if item.trashed else _FOLDERS[item.kind]
        files = {each.name: "../" * bool(folder) + _write_attachment(each, root) for each in item.attachments}
        fields = item_to_json(replace(item, attachments=())) | {
            "id": None,
            "text": None,
            "attachments": files,
        }
        kept = {name: value for name, value in fields.items() if value or name == "title"}
        path = root / folder / names[folder].take(f"{item.heading}.md")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(front_matter.join(kept, _repoint(item.text, files)).encode())


def wrote(fields: Mapping[str, Any]) -> bool:
    return bool(fields.get("uid")) and fields.get("kind") in list(Kind)


def read(fields: dict[str, Any], body: str, path: Path, vault: Vault) -> Iterator[Found]:
    files = fields.pop("attachments", {})
    if not isinstance(files, dict) or not all(isinstance(place, str) for place in files.values()):
        raise FormatError("“attachments” is not in the form that an export gives it.")
    attachments = []
    for name, place in files.items():
        if file := vault.find(place, path):
            attachments.append(Attachment(name, vault.attach(file)))
        else:
            yield Failure(f"{path}, “{name}”", f"The attachment is not in the imported folder, at {place}.")
    text = _repoint(body, {place: name for name, place in files.items()})
    yield replace(item_from_record(fields | {"text": text}, Dates()), attachments=tuple(attachments))


def _write_attachment(attachment: Attachment, root: Path) -> str:
    """A folder named by content keeps namesakes apart, and stores a shared picture once."""
    digest = blake2b(attachment.name.encode() + b"\0" + attachment.data, digest_size=8).hexdigest()
    place = f"Attachments/{digest}/{safe_name(attachment.name)}"
    (root / place).parent.mkdir(parents=True, exist_ok=True)
    (root / place).write_bytes(attachment.data)
    return place


def _repoint(text: str, places: Mapping[str, str]) -> str:
    addresses = {quote(old): quote(new) for old, new in places.items() if old and new}
    return _DESTINATION.sub(lambda match: addresses.get(match[0], match[0]), text) if places else text
