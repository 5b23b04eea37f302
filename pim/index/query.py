"""The query syntax, read into a Whoosh query tree. No input is an error.

The leaves are `Variations` (a word in any inflection), `Prefix`, and `Term` (a filter). A word's
field is `title`, or None for anywhere.
"""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from collections.abc import Sequence as Listing
from dataclasses import dataclass

from pim.index.analysis import STOP_WORDS, is_unspaced, words
from pim.index.engine import And, AndMaybe, Not, Or, Prefix, Query, Sequence, Term, Variations
from pim.index.lexer import Token, tokens

DEEPEST = 50
"""Parentheses that nest deeper than this are passed over."""

COMPLETION_WEIGHT = 0.4
WIDENED_WEIGHT = 0.2

_LONGEST_NAME = 10
_LIST_SEPARATOR = re.compile(r"(?<!\d)[,;，、；]|[,;，、；](?!\d)")
_POSSESSIVE = re.compile(r"(?<=\w)['’][sS]$")
_HYPHENATED = re.compile(r"[^\W\d_]+[-‐‑][^\W\d_]+")


class Alternatives(Or):
    """Words and prefixes that stand for one typed word, and are scored as one."""


def parse(query: str, *, typing: bool = False, widen: Mapping[str, Listing[str]] | None = None) -> Query:
    """A blank query is an empty `And`, which matches everything; one of only punctuation matches nothing."""
    further = {" ".join(words(word)): others for word, others in (widen or {}).items()}
    groups = [_Group()]
    for token in tokens(query, typing):
        group = groups[-1]
        if token.kind == "(":
            if len(groups) > DEEPEST:
                group.passed_over += 1
            else:
                groups.append(_Group(token.field or group.field, group.negated != group.negate_next))
        elif token.kind == ")":
            if group.passed_over:
                group.passed_over -= 1
            elif len(groups) > 1:
                groups[-2].add(groups.pop().query())
        elif token.kind == "NOT":
            group.negate_next = not group.negate_next
        elif token.kind == "OR":
            group.join_next = True
        else:
            negated = group.negated != group.negate_next
            reader = _Words(
                token.field or group.field, token.unfinished and not negated, {} if negated else further
            )
            group.add(reader.query(token))
    while len(groups) > 1:
        groups[-2].add(groups.pop().query())
    tree = groups[0].query()
    if tree is None:
        return And([]) if typing or not query.strip() else Or([])
    return tree


def positive_terms(tree: Query, positive: bool = True) -> Iterator[Query]:
    """The words and phrases that a hit may have, as opposed to must not have."""
    if isinstance(tree, Variations | Prefix | Alternatives | Sequence):
        if positive:
            yield tree
    elif isinstance(tree, AndMaybe):
        yield from positive_terms(tree.a, positive)
    else:
        for child in tree.children():
            yield from positive_terms(child, positive != isinstance(tree, Not))


def slots(term: Query) -> list[list[Query]]:
    """For each place in a word or phrase, the leaves that may fill it. The first is what was typed."""
    places = term.subqueries if isinstance(term, Sequence) else [term]
    return [place.subqueries if isinstance(place, Alternatives) else [place] for place in places]


@dataclass
class _Group:
    """What has been read inside one pair of parentheses. OR binds closer than a space does."""

    field: str | None = None
    negated: bool = False
    negate_next: bool = False
    join_next: bool = False
    passed_over: int = 0
    clauses: list[list[Query]] = dataclasses.field(default_factory=list)

    def add(self, query: Query | None) -> None:
        if query is not None:
            if self.negate_next:
                query = query.query if isinstance(query, Not) else Not(query)
            if not (self.join_next and self.clauses):
                self.clauses.append([])
            self.clauses[-1].append(query)
            self.join_next = False
        self.negate_next = False

    def query(self) -> Query | None:
        required = [_joined(Or, clause) for clause in self.clauses]
        if 1 < len(required) <= _LONGEST_NAME and all(map(_is_stop_word, required)):
            # In a name such as The Who, only the order tells anything.
            return AndMaybe(And(required), Sequence(required))
        return _joined(And, required)


@dataclass(frozen=True)
class _Words:
    field: str | None
    unfinished: bool
    further: Mapping[str, Listing[str]]

    def query(self, token: Token) -> Query | None:
        if self.field not in (None, "title"):
            return Term(self.field, token.text)
        if token.kind == "phrase":
            return self._phrase(token.text, self.unfinished, {})
        *earlier, last = [token.text] if "://" in token.text else _LIST_SEPARATOR.split(token.text)
        parts = [*(self._run(part, False) for part in earlier), self._run(last, self.unfinished)]
        return _joined(And, [part for part in parts if part is not None])

    def _run(self, text: str, unfinished: bool) -> Query | None:
        """Words with no space between, as in `12:30` or an address, must stand together."""
        bare = _POSSESSIVE.sub("", text)
        phrase = self._phrase(bare, unfinished and bare == text, self.further)
        if isinstance(phrase, Sequence) and _HYPHENATED.fullmatch(bare):
            return Or([phrase, self._phrase(re.sub(r"\W", "", bare), unfinished, {})])
        return phrase

    def _phrase(self, text: str, unfinished: bool, further: Mapping[str, Listing[str]]) -> Query | None:
        found = words(text)
        if not found:
            return None
        places = [Variations(self.field, word) for word in found]
        last, others = found[-1], []
        if not is_unspaced(last):
            if text.endswith("*"):
                places[-1] = Prefix(self.field, last)
            elif unfinished and words(text[-1]):
                others.append(Prefix(self.field, last, COMPLETION_WEIGHT))
        if len(found) == 1:
            stand_ins = (words(other) for other in further.get(last, ()))
            others += [Variations(self.field, one[0], WIDENED_WEIGHT) for one in stand_ins if len(one) == 1]
        places[-1] = _joined(Alternatives, [places[-1], *others])
        return _joined(Sequence, places)


def _joined(kind: type[Query], parts: list[Query]) -> Query | None:
    if kind is not Sequence and len(parts) > 1:
        parts = list(dict.fromkeys(parts))
    return kind(parts) if len(parts) > 1 else parts[0] if parts else None


def _is_stop_word(query: Query) -> bool:
    typed = query.subqueries[0] if isinstance(query, Alternatives) else query
    return isinstance(typed, Variations) and typed.fieldname is None and typed.text in STOP_WORDS
