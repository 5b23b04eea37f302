"""A library in memory: the change log and the filters that the index is given."""

import numpy as np

from pim.contracts import Change


class MemoryLibrary:
    def __init__(self, rows=()):
        self.items = {}
        self.filters = {}
        self.log = []
        self.name = "library"
        self.texts_read = 0
        self.last_id = 0
        for title, text in rows:
            self.add(title, text)

    def add(self, title, text=""):
        self.last_id += 1
        self.edit(self.last_id, title, text)
        return self.last_id

    def edit(self, item, title, text=""):
        self.items[item] = (title, text)
        self.log.append(item)

    def delete(self, item):
        del self.items[item]
        self.log.append(item)

    def changed_since(self, cursor):
        name, _, seen = (cursor or "").partition(":")
        restart = name != self.name
        ids = self.items if restart else set(self.log[int(seen) :])
        return Change(f"{self.name}:{len(self.log)}", np.array(sorted(ids), np.int64), restart)

    def texts(self, ids):
        for item in ids.tolist():
            if item in self.items:
                self.texts_read += 1
                yield item, *self.items[item]

    def everything(self):
        return self._mask_of(self.items)

    def mask(self, field, value):
        return self._mask_of(self.filters.get((field, value), ()))

    def _mask_of(self, ids):
        mask = np.zeros(self.last_id + 1, bool)
        mask[list(ids)] = True
        return mask
