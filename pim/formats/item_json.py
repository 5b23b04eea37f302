"""An item as the object that `--json` and the exports write. Every command loads this, so it stays light."""

from base64 import b64encode
from dataclasses import asdict
from typing import Any

from pim.formats.dates import iso
from pim.model import Item


def item_to_json(item: Item) -> dict[str, Any]:
    """The fixed fields are always there; the others only when they hold something."""
    fixed = {
        "id": item.id,
        "uid": item.uid,
        "guid": item.guid,
        "kind": item.kind.value,
        "title": item.title,
        "text": item.text,
        "url": item.url,
        "date": None if item.date is None else iso(item.date),
        "feed": item.feed,
        "tags": list(item.tags),
        "automatic": list(item.automatic),
        "categories": list(item.categories),
        "rejected": list(item.rejected),
        "reviewed": item.reviewed,
        "read": item.read,
        "starred": item.starred,
    }
    others = {
        "feed_title": item.feed_title,
        "author": item.author,
        "trashed": item.trashed,
        "enclosures": [asdict(enclosure) for enclosure in item.enclosures],
        "origins": {tag: origin.value for tag, origin in item.origins.items()},
        "verdicts": [asdict(verdict) | {"at": iso(verdict.at)} for verdict in item.verdicts],
        "versions": [asdict(version) | {"at": iso(version.at)} for version in item.versions],
        "html": item.html,
        "attachments": [{"name": a.name, "data": b64encode(a.data).decode()} for a in item.attachments],
    }
    return fixed | {name: value for name, value in others.items() if value}
