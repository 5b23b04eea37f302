"""Cutting a query into operators, words and phrases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

_QUOTES = '"“”„«»＂'
_FIELD = "(?ai:title|tag|feed|folder|is|after|before)"
_TOKEN = re.compile(
    rf"""(?P<close>\))
    | (?P<minus>-(?=[^\s)-]))
    | (?:(?P<field>{_FIELD}):(?=[^\s)]))?
      (?: (?P<open>\() | [{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]? | (?P<word>[^\s(){_QUOTES}]+) )""",
    re.VERBOSE,
)
_FIELD_WITHOUT_VALUE = re.compile(rf"(?<![^\s(-]){_FIELD}:[{_QUOTES}]?\Z")
_OPERATORS = ("AND", "OR", "NOT")


@dataclass(frozen=True, slots=True)
class Token:
    """`start` is where `text` stands in the query. An `unfinished` token is still being typed."""

    kind: Literal["(", ")", "OR", "NOT", "word", "phrase"]
    text: str = ""
    field: str | None = None
    start: int = 0
    unfinished: bool = False


def tokens(query: str, typing: bool = False) -> Iterator[Token]:
    if typing:
        query = _FIELD_WITHOUT_VALUE.sub("", query)
    has_operands = any(part not in _OPERATORS for part in query.split())
    for match in _TOKEN.finditer(query):
        field = match["field"] and match["field"].lower()
        operator = match[0] if has_operands and match[0] in _OPERATORS else None
        if match["close"]:
            yield Token(")")
        elif match["open"]:
            yield Token("(", field=field)
        elif match["minus"] or operator == "NOT":
            yield Token("NOT")
        elif operator == "OR":
            yield Token("OR")
        elif operator is None:
            kind: Literal["word", "phrase"] = "word" if match["word"] else "phrase"
            yield Token(kind, match[kind], field, match.start(kind), typing and match.end(kind) == len(query))
