"""An item's mentions gathered by phrase, and how prominent each phrase is within the item."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pim_plugins.keywords.lexicon import Key, key
from pim_plugins.keywords.mentions import Mention, Shape, mentions

TITLE_WEIGHT = 2.5
OPENING = 40
"""How many mentions make up the opening of a text, where its subject is usually named."""


@dataclass(frozen=True)
class Candidate:
    """`best` has the most trustworthy spelling. `weight` counts early mentions more than late ones."""

    key: Key
    best: Mention
    shape: Shape
    count: int
    weight: float


def candidates(lines: Sequence[str]) -> list[Candidate]:
    """From a title and the lines of a text."""
    found: dict[Key, list[Mention]] = defaultdict(list)
    weights: dict[Key, float] = defaultdict(float)
    numbered = ((number, mention) for number, line in enumerate(lines) for mention in mentions(line))
    for position, (number, mention) in enumerate(numbered):
        if phrase := key(mention.text):
            found[phrase].append(mention)
            weights[phrase] += TITLE_WEIGHT if number == 0 else 1 + OPENING / (OPENING + position) / 2
    return [
        Candidate(phrase, usual(seen), max(each.shape for each in seen), len(seen), weights[phrase])
        for phrase, seen in found.items()
    ]


def usual(found: Iterable[Mention]) -> Mention:
    """The commonest spelling, of those whose case was the writer's choice if there are any."""
    counts = Counter(found)
    return max(counts, key=lambda mention: (mention.cased, counts[mention]))
