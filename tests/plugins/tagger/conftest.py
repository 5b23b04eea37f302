from dataclasses import dataclass

import numpy as np
import pytest

from pim.contracts import silently
from pim.library import learning
from pim.library.importing import import_items
from pim_plugins.tagger.learn import learn


@dataclass
class Taught:
    model: object
    items: dict
    tags: dict

    def of(self, tag, items):
        """The tag's confidence for each of these imported items."""
        ids = np.array([self.items[item.url] for item in items])
        return self.model.confidences(ids)[:, self.model.tags.tolist().index(self.tags[tag])]


@pytest.fixture
def teach(library):
    """Import items, which need addresses, and learn from the library as it then is."""

    def teach(items, rule="learned"):
        import_items(library, items)
        space, lessons = learning.catch_up(library), learning.lessons(library)
        by_url = {item.url: item.id for item in library.store.reader.load(space.ids)}
        tags = {name: id for id, name in lessons.tags.items()}
        return Taught(learn(space, lessons, rule, silently), by_url, tags)

    return teach
