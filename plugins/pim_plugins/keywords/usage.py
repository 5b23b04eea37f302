"""How the rest of the library uses a phrase: how often, and with which capitals."""

import math

import numpy as np

from pim.api import Ids, Progress, Workspace, words
from pim_plugins.keywords import prose
from pim_plugins.keywords.candidates import usual
from pim_plugins.keywords.mentions import Mention, mentions

WITNESSES = 6
"""How many items are read to learn a spelling."""


class Usage:
    """Asks the search index. The item itself, and the copies of its story, don't count."""

    def __init__(self, workspace: Workspace, item: int, progress: Progress) -> None:
        self._workspace, self._progress = workspace, progress
        self._own, self._size = workspace.copies(item), len(workspace.find())
        self._holders: dict[str, Ids] = {}

    def count(self, phrase: str) -> int:
        return len(self._holding(phrase))

    def rarity(self, phrase: str) -> float:
        """Inverse document frequency, levelled off so that a typing error is not the best keyword."""
        return math.log1p((self._size + 10) / (self.count(phrase) + 2 + self._size / 2000))

    def spelling(self, mention: Mention) -> Mention:
        """The capitals of a headline or of a sentence's first word tell nothing; other items may."""
        if mention.cased:
            return mention
        wanted = words(mention.text)
        items = self._workspace.items(self._holding(mention.text)[:WITNESSES])
        lines = (line for item in items for line in prose.lines(item) if wanted[0] in words(line))
        seen = (each for line in lines for each in mentions(line) if words(each.text) == wanted)
        return usual([mention, *(each for each in seen if each.cased)])

    def _holding(self, phrase: str) -> Ids:
        if phrase not in self._holders:
            self._progress("Weighing keywords")
            found = self._workspace.find(f'"{phrase}"')
            self._holders[phrase] = found[np.isin(found, self._own, invert=True)]
        return self._holders[phrase]
