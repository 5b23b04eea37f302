"""An item's key phrases, names and dates, weighed against the library."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pim.api import Item, Progress, Workspace, silently
from pim_plugins.keywords import prose
from pim_plugins.keywords.candidates import Candidate, candidates
from pim_plugins.keywords.dates import dates
from pim_plugins.keywords.lexicon import contains, has_capital
from pim_plugins.keywords.mentions import Mention, Shape
from pim_plugins.keywords.usage import Usage

MOST = 12
MOST_DATES = 4
WEIGHED = 150
"""How many of an item's most prominent candidates are looked up in the library."""
FIXED_FROM = 0.1
"""A phrase is a fixed one if this share of its rarest word's items have it."""
WEAKEST = 0.25
"""As a share of the best score."""
VERB_ENDINGS = ("ed", "ing", "ize", "able")


@dataclass(frozen=True)
class Keyword:
    """`others` counts the other items that have the phrase or name."""

    text: str
    kind: Literal["phrase", "name", "date"]
    others: int = 0


def keywords(workspace: Workspace, item: Item, progress: Progress = silently) -> list[Keyword]:
    """Phrases and names, best first, and then dates in the order of the text."""
    lines, days = _without_dates(prose.lines(item))
    usage = Usage(workspace, item.id, progress)
    prominent = sorted(candidates(lines), key=lambda each: (-each.weight, -each.shape))[:WEIGHED]
    scores = {
        each: worth * each.weight**0.75 * usage.rarity(each.best.text)
        for each in prominent
        if (worth := _worth(each, usage))
    }
    found = [_keyword(usage.spelling(each.best), usage) for each in _chosen(scores)]
    return found + [Keyword(day, "date") for day in days[:MOST_DATES]]


def _without_dates(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    rest, days = [], []
    for line in lines:
        spans = list(dates(line))
        days += [line[start:end] for start, end in spans]
        for start, end in reversed(spans):
            line = f"{line[:start]},{line[end:]}"
        rest.append(line)
    return rest, list(dict.fromkeys(days))


def _worth(candidate: Candidate, usage: Usage) -> float:
    """1 for a plain word, more for a name or a fixed phrase, and 0 for words that meet by chance."""
    parts, others = candidate.best.text.split(), usage.count(candidate.best.text)
    if candidate.shape is Shape.NAME:
        # "Vintage Ikea chairs…" opens with a common word, and "Marie Curie said…" with a first name.
        certain = candidate.best.cased or others > 1
        return (
            1.3 if certain or has_capital(usage.spelling(Mention(parts[0], Shape.WHOLE, False)).text) else 0
        )
    if len(parts) == 1:
        return 0.6 if parts[0].lower().endswith(VERB_ENDINGS) else 1
    fixed = others >= max(2, FIXED_FROM * min(map(usage.count, parts)))
    signs = fixed + (candidate.count > 1) + (candidate.shape is Shape.WHOLE)
    return 1.2 if fixed or signs > 1 else 0.7 * signs


def _chosen(scores: dict[Candidate, float]) -> list[Candidate]:
    """The best that don't overlap. A word gives its place to the name or phrase that it mostly stands in."""
    chosen: list[Candidate] = []
    ranked = sorted(scores, key=lambda each: -scores[each])
    for candidate in (each for each in ranked if scores[each] >= WEAKEST * scores[ranked[0]]):
        best = next((each for each in ranked if _stands_for(candidate, each, scores)), candidate)
        if not any(_overlap(best, other) for other in chosen):
            chosen.append(best)
    return chosen[:MOST]


def _stands_for(part: Candidate, whole: Candidate, scores: dict[Candidate, float]) -> bool:
    if len(whole.key) <= len(part.key) or not contains(whole.key, part.key):
        return False
    is_surname = whole.shape is Shape.NAME and whole.key[-1] == part.key[-1] and has_capital(part.best.text)
    in_full = is_surname and (2 * whole.count >= part.count or whole.best.text.istitle())
    return in_full or (2 * whole.count > part.count and scores[whole] > 0.8 * scores[part])


def _overlap(one: Candidate, other: Candidate) -> bool:
    return 2 * len(set(one.key) & set(other.key)) > min(len(set(one.key)), len(set(other.key))) or (
        Shape.NAME not in (one.shape, other.shape) and not set(one.key).isdisjoint(other.key)
    )


def _keyword(mention: Mention, usage: Usage) -> Keyword:
    is_name = mention.shape is Shape.NAME or (mention.cased and all(map(has_capital, mention.text.split())))
    return Keyword(mention.text, "name" if is_name else "phrase", usage.count(mention.text))
