"""What parsing gives. It stands apart so that using a result doesn't load the parsers."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from pim.model import Item

_VALUES = attrgetter(*(each.name for each in fields(Item)))


@dataclass(frozen=True, slots=True)
class ParsedFeed:
    """`items` are in the feed's order. `ttl` is the seconds that the publisher wants between fetches."""

    title: str
    site: str | None
    items: list[Item]
    ttl: int = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Between processes, tuples travel several times faster than frozen dataclasses."""
        return _rebuilt, (self.title, self.site, [_VALUES(item) for item in self.items], self.ttl)


def _rebuilt(title: str, site: str | None, items: list[tuple[Any, ...]], ttl: int) -> ParsedFeed:
    return ParsedFeed(title, site, [Item(*values) for values in items], ttl)
