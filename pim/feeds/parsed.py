"""What parsing gives. It stands apart so that using a result doesn't load the parsers."""

from dataclasses import dataclass

from pim.model import Item


@dataclass(frozen=True, slots=True)
class ParsedFeed:
    """`items` are in the feed's order. `ttl` is the seconds that the publisher wants between fetches."""

    title: str
    site: str | None
    items: list[Item]
    ttl: int = 0
