"""An item from named fields, whether they came as JSON, as a row of a table or as front matter."""

import re
from base64 import b64decode
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, TypeVar

from pim.errors import FormatError
from pim.formats.dates import Dates
from pim.formats.source import TEXT_LIMIT, too_large
from pim.model import Attachment, Enclosure, Item, Kind, Origin, Verdict, Version, tag_key

_Choice = TypeVar("_Choice", bound=StrEnum)
_TRUE = frozenset(["true", "yes", "y", "1", "1.0", "x", "t", "on", "wahr", "vrai", "verdadero", "ja"])
_FALSE = frozenset(["false", "no", "n", "0", "0.0", "", "f", "off", "falsch", "faux", "falso", "nein"])


def item_from_record(record: Mapping[str, Any], dates: Dates) -> Item:
    """Unknown fields are ignored. Raises `FormatError`, naming the field that is wrong."""
    fields: dict[str, Any] = {}
    for key, value in record.items():
        if not value and value != 0:
            continue
        name = field_name(key)
        try:
            if name == "date":
                fields[name] = dates.read(_text(value))
            elif convert := _CONVERTERS.get(name):
                fields[name] = convert(value)
        except ValueError as error:
            raise FormatError(f"“{key}” is wrong: {error}.") from error
        except (KeyError, TypeError, AttributeError, OverflowError) as error:
            raise FormatError(f"“{key}” is not in the form that an export gives it.") from error
    if "html" in fields and "text" not in fields and "uid" not in fields:
        from pim.feeds.clean import html_to_text

        fields["text"] = html_to_text(fields["html"])
    return Item(**fields)


@lru_cache(maxsize=1024)
def field_name(key: str) -> str:
    return re.sub(r"[\s_-]+", "_", key.strip().casefold())


def split_tags(text: str) -> list[str]:
    """Tags typed in one line: `a, b`, `a; b`, `a|b`, `#a #b` or `["a", "b"]`."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]") and not text.startswith("[["):
        parts = [part.strip().strip("\"'") for part in text[1:-1].split(",")]
    else:
        parts = re.split(r"[,;|\n，、]|\s(?=#\S)", text)
    return [tag for part in parts if (tag := part.strip().removeprefix("#"))]


def _text(value: Any) -> str:
    if type(value) is not str:
        if isinstance(value, list | dict):
            raise ValueError("it should be text")
        return str(value)
    if len(value) > TEXT_LIMIT:
        raise too_large(TEXT_LIMIT)
    return value


def _address(value: Any) -> str | None:
    return _text(value).strip() or None


def _names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        return tuple(split_tags(value))
    if not isinstance(value, list) or any(isinstance(each, list | dict) for each in value):
        raise ValueError("it should be a list of names")
    return tuple(_text(each) for each in value if each is not None)


def _tags(value: Any) -> tuple[str, ...]:
    return tuple(filter(tag_key, _names(value)))


def _flag(value: Any) -> bool:
    word = _text(value).strip().casefold()
    if word not in _TRUE and word not in _FALSE:
        raise ValueError(f"“{word[:40]}” is neither true nor false")
    return word in _TRUE


def _choice(choices: type[_Choice], value: Any) -> _Choice:
    try:
        return choices(_text(value).strip().casefold())
    except ValueError:
        raise ValueError(f"“{str(value)[:40]}” is none of {', '.join(choices)}") from None


def _html(value: Any) -> str:
    from pim.feeds.clean import clean_html

    return clean_html(_text(value), None)


def _time(value: Any) -> int:
    return Dates().read(_text(value)) or 0


def _verdict(fields: Any) -> Verdict:
    (tag,) = _tags([fields["tag"]])
    confidence = None if fields.get("confidence") in (None, "null") else float(fields["confidence"])
    if confidence is not None and not 0 <= confidence <= 1:
        raise ValueError("a confidence lies between 0 and 1")
    return Verdict(tag, _flag(fields["accepted"]), _time(fields["at"]), confidence)


def _version(fields: Any) -> Version:
    return Version(_time(fields["at"]), _text(fields["title"]), _text(fields["text"]))


def _enclosure(fields: Any) -> Enclosure:
    return Enclosure(_text(fields["url"]), _text(fields.get("type") or ""), int(fields.get("size") or 0))


def _attachment(fields: Any) -> Attachment:
    return Attachment(_text(fields["name"]), b64decode("".join(fields["data"].split()), validate=True))


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["title", "text", "author", "feed_title", "guid"], _text),
    **dict.fromkeys(["url", "feed", "uid"], _address),
    **dict.fromkeys(["tags", "automatic", "rejected"], _tags),
    **dict.fromkeys(["reviewed", "read", "starred", "trashed"], _flag),
    "categories": _names,
    "html": _html,
    "kind": lambda value: _choice(Kind, value),
    "origins": lambda value: {tag: _choice(Origin, origin) for tag, origin in value.items()},
    "verdicts": lambda value: tuple(map(_verdict, value)),
    "versions": lambda value: tuple(map(_version, value)),
    "enclosures": lambda value: tuple(map(_enclosure, value)),
    "attachments": lambda value: tuple(map(_attachment, value)),
}
