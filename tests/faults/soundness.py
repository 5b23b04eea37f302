"""What must hold of any library after any fault."""

import sqlite3
from contextlib import closing

import numpy as np

from pim.library import browse, learning
from tests.stories import WORDS, subject_of


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def items(library):
    return list(library.store.reader.load(np.flatnonzero(library.catalog().everything())))


def assert_sound(library):
    """The database is whole, and the index, the vectors and the suggestions agree with it."""
    assert library.store.db.rows("PRAGMA integrity_check") == [("ok",)]
    assert library.store.db.rows("PRAGMA foreign_key_check") == []
    assert not (log := library.folder / "errors.log").exists(), log.read_text()
    everything, space = items(library), learning.catch_up(library)
    assert sorted(space.ids) == [item.id for item in everything]
    for word in ("comet", "yeast", "pedal", "diary"):
        holding = {item.id for item in everything if word in f"{item.title} {item.text}".lower().split()}
        assert set(browse.find(library, word).tolist()) == holding
    untagged = [item for item in everything if item.url and not item.tags and subject_of(item) in WORDS]
    best = learning.suggest(library, [item.id for item in untagged])
    right = [best[item.id][0].tag == subject_of(item) for item in untagged]
    assert sum(right) >= 0.9 * len(right)
