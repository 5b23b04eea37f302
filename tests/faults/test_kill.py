"""kill -9 at a random moment of some work, which goes on until then. PIM_KILLS sets the number of rounds."""

import itertools
import json
import os
import random
import signal
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from pim.library import refresh
from pim.library.importing import import_paths
from pim.library.subscriptions import add_subscriptions
from pim.model import Subscription
from pim.store.schema import MIGRATIONS
from tests.faults.processes import DiedError, Remote
from tests.faults.soundness import assert_sound, items, query
from tests.server import Server, item, rss
from tests.stories import story, subject_of

SUBJECTS = ("space", "baking", "cycling")
LATEST_KILL = 1.5


@dataclass
class Ledger:
    """What the app has told the user is done, and what it was only asked to do."""

    folder: Path
    site: Server
    starred: set = field(default_factory=set)
    tags: dict = field(default_factory=dict)
    saved: str = ""
    typed: str = ""
    imported: set = field(default_factory=set)
    files: dict = field(default_factory=dict)
    served: set = field(default_factory=set)

    def new_file(self):
        first = 10_000 + 300 * len(self.files)
        made = [story(SUBJECTS[n % 3], n) for n in range(first, first + 300)]
        path = self.folder.with_name(f"{first}.jsonl")
        path.write_text("\n".join(json.dumps({"title": i.title, "text": i.text, "url": i.url}) for i in made))
        self.files[path] = {each.url for each in made}
        return path

    def feed(self, number):
        """A feed that has grown each time it is fetched."""
        first, fetches = 1_000_000 * (number + 1), itertools.count(1)

        def page(request):
            made = [story(SUBJECTS[number % 3], first + n) for n in range(10 * next(fetches))]
            self.served |= {each.url for each in made}
            return rss(*(item(each.title, link=each.url, body=each.text) for each in made))

        return page


def star_next(app, ledger):
    id, starred = app.ask("driver.press('J', 'S') or (now := driver.reader.detail.item).id, now.starred")
    assert starred
    ledger.starred.add(id)


def refreshing(app, ledger):
    while True:
        app.ask("driver.press('R')")
        yield star_next(app, ledger)
        app.until("not jobs.is_running('refresh')")


def importing(app, ledger):
    for count in itertools.count(1):
        app.ask(f"window.transfer.bring([Path({str(path := ledger.new_file())!r})])")
        yield star_next(app, ledger)
        app.until(f"sum('Items:' in each for each in messages) == {count}")
        ledger.imported |= ledger.files[path]


def writing(app, ledger):
    app.new_note("")
    for number in itertools.count():
        ledger.typed += f"word{number} "
        app.ask(f"driver.type('word{number} ')")
        app.until("not editor.body.document().isModified()")
        ledger.saved = ledger.typed
        yield


def reviewing(app, ledger):
    app.ask("driver.go('Review')")
    while True:
        if len(ledger.tags) < 30:
            id = app.until("window.review.current")
            ticked, _ = app.ask("window.review.verdict.ticked(), driver.press('Return')")
            ledger.tags[id] = set(ticked)
        yield app.until("not jobs.is_running('review')")


def training(app, ledger):
    while True:
        id, url = app.ask("driver.press('J') or (now := driver.reader.detail.item).id, now.url")
        subject = url.split("/")[-2]
        app.ask(f"driver.press('T'), driver.type({subject!r}), driver.press('Return', 'Esc')")
        ledger.tags[id] = {subject}
        yield
        app.until("window.background.is_idle()")


def commanding(app, ledger):
    def pim(*arguments, input=None):
        app.ask(f"command(*{['--library', str(ledger.folder), *map(str, arguments)]}, input={input!r})")

    pim("note", "--title", "Diary", input="")
    for number in itertools.count():
        pim("import", path := ledger.new_file())
        ledger.imported |= ledger.files[path]
        pim("refresh", "--all")
        ledger.typed += f"word{number} "
        pim("edit", 61, "-", input=ledger.typed)
        ledger.saved = ledger.typed
        pim("train")
        pim("review", 25 + number, "--accept", SUBJECTS[number % 3])
        ledger.tags[25 + number] = {SUBJECTS[number % 3]}
        yield


def migrating(app, ledger):
    """Each stand-in format makes a table that is large enough to take a while."""
    for number in itertools.count(len(MIGRATIONS) + 1):
        script = (
            f"UPDATE items SET story = story + 1; CREATE TABLE made_{number} AS WITH RECURSIVE n(i) AS "
            "(SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000) SELECT i FROM n;"
        )
        app.ask(f"MIGRATIONS.append({script!r}), command('--library', {str(ledger.folder)!r}, 'feeds')")
        yield


WORK = [
    (refreshing, "worker"),
    (importing, "window"),
    (writing, "window"),
    (reviewing, "window"),
    (training, "worker"),
    (migrating, "command"),
    (commanding, "command"),
    (refreshing, "window"),
    (importing, "worker"),
    (writing, "worker"),
    (reviewing, "worker"),
    (training, "window"),
]
ROUNDS = list(zip(range(int(os.environ.get("PIM_KILLS", 7))), itertools.cycle(WORK), strict=False))
SETUP = "from pathlib import Path; from pim.store.schema import MIGRATIONS"


@pytest.mark.parametrize(
    ("seed", "work", "victim"),
    [(seed, *each) for seed, each in ROUNDS],
    ids=lambda v: getattr(v, "__name__", v),
)
def test_nothing_is_lost(session, folder, window, started, monkeypatch, seed, work, victim):
    with Server() as site:
        ledger = Ledger(folder, site)
        if work in (refreshing, commanding):
            site.pages |= {f"/{number}": ledger.feed(number) for number in range(6)}
            add_subscriptions(session.library, [Subscription(site.url(path)) for path in site.pages])
        session.library.change_settings(refresh_minutes=0)
        before = items(session.library)
        session.close()

        app = started(Remote(setup=SETUP)) if victim == "command" else window(setup=SETUP).ready()
        _work_until_killed(app, work(app, ledger), victim, random.Random(seed))

        if work is migrating:
            _assert_migrated_wholly_or_not(folder, monkeypatch)
        _assert_kept(session.library, before, ledger)
        _assert_resumes(session.library, before, ledger)
        assert_sound(session.library)


def _work_until_killed(app, steps, victim, chance):
    if victim == "command":
        app.ask("command('--version')")
    else:
        app.worker()
        app.until("not jobs.is_running('index')")
    for _ in range(chance.randrange(3)):  # However busy the machine, some rounds get this far.
        next(steps)
    target = app.worker() if victim == "worker" else app.pid
    killer = threading.Timer(chance.uniform(0, LATEST_KILL), os.kill, [target, signal.SIGKILL])
    killer.start()
    try:
        with suppress(DiedError):
            for _ in steps:
                if victim == "worker" and not killer.is_alive():
                    break
    finally:
        killer.join()
    if victim == "worker":
        app.settle()
        assert app.worker() != target
        assert not app.ask("[each for each in messages if 'worker' in each]")
        app.quit()
    else:
        app.end(-signal.SIGKILL)


def _assert_migrated_wholly_or_not(folder, monkeypatch):
    for path in (folder / "library.db", *folder.glob("backups/*.db")):
        ((found,),) = query(path, "PRAGMA user_version")
        made = found - len(MIGRATIONS)
        assert query(path, "SELECT DISTINCT story FROM items") == [(made,)]
        assert query(path, "SELECT count(*) FROM sqlite_master WHERE name LIKE 'made%'") == [(made,)]
    ((found,),) = query(folder / "library.db", "PRAGMA user_version")
    assert all((folder / f"backups/format-{each}.db").exists() for each in range(len(MIGRATIONS), found))
    monkeypatch.setattr("pim.store.database.MIGRATIONS", [""] * found + ["UPDATE items SET story = 0;"])


def _assert_kept(library, before, ledger):
    now = {each.id: each for each in items(library)}
    assert all(now[each.id].text == each.text and set(each.tags) <= set(now[each.id].tags) for each in before)
    assert all(now[id].starred for id in ledger.starred)
    assert {id: set(now[id].tags) for id in ledger.tags} == ledger.tags
    assert all(each.tags in ((), (subject_of(each),)) for each in now.values() if each.url)
    assert ledger.imported <= {each.url for each in now.values()}
    text = "".join(each.text for each in now.values() if each.kind == "note")
    assert text.startswith(ledger.saved)
    assert ledger.typed.startswith(text)


def _assert_resumes(library, before, ledger):
    """Doing the work again completes it, and makes no copies."""
    import_paths(library, ledger.files)
    assert not refresh.refresh(library, everything=True).failures
    wanted = ledger.served.union((each.url for each in before), *ledger.files.values())
    assert Counter(each.url for each in items(library) if each.url) == Counter(wanted)
