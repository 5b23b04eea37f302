"""Times the real window on a library, and prints the figures as JSON. `speed` runs this."""

import gc
import json
import multiprocessing
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from pim.__main__ import tune
from pim.api.session import Session
from pim.jobs.messages import Lane
from pim.library import rules, subscriptions
from pim.model import SavedSearch, Subscription
from pim.settings import Settings
from tests.benchmarks import corpus
from tests.server import Server, item, rss
from tests.ui.driver import Driver

PAINT_AND_EXIT = """
import os, sys
from pim.api.widgets.item_row import ItemRow
ItemRow.paint = lambda *given, paint=ItemRow.paint: (paint(*given), given[3].row() >= 5 and os._exit(0))
from pim.__main__ import main
main()
"""
FRAME_MS = 4


def run_until(condition, seconds=3600):
    """Qt's own event loop, as in the app."""
    loop, timer, deadline = QEventLoop(), QTimer(interval=FRAME_MS), time.monotonic() + seconds
    timer.timeout.connect(lambda: (condition() or time.monotonic() > deadline) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def settle(driver):
    run_until(lambda: False, 0.3)
    run_until(driver.window.background.is_idle)


def painted(driver, act):
    """Milliseconds from an action to the end of the painting that it causes."""
    start = time.perf_counter()
    act()
    QApplication.processEvents()
    elapsed = 1000 * (time.perf_counter() - start)
    run_until(lambda: False, 0.08)
    return elapsed


def p95(values):
    return float(np.percentile(list(values), 95))


@contextmanager
def longest_gap(figures, name):
    ticks, timer = [], QTimer(interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    timer.stop()
    figures[name] = 1000 * max(later - earlier for earlier, later in pairwise(ticks))


@contextmanager
def served(pages):
    """From another process, whose threads don't take the window's turn."""
    site = Server(pages)
    process = multiprocessing.get_context("fork").Process(target=site.serve_forever, daemon=True)
    process.start()
    yield site
    process.kill()
    site.server_close()


def start_time(folder):
    def once():
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", PAINT_AND_EXIT, "--library", folder], check=True, timeout=120)
        return 1000 * (time.perf_counter() - start)

    return float(np.median([once() for _ in range(5)]))


def reading(driver, figures, chance):
    window = driver.window
    entries = [entry for entry in window.sidebar.tree.entries.values() if entry.scope]
    entries = [entry for entry in entries if entry.key[0] != "feed" or chance.random() < 0.1]
    figures["switch to a feed, tag or search"] = p95(
        painted(driver, lambda e=e: window.go(e)) for e in entries
    )
    driver.press("Ctrl+6")
    figures["open an article"] = p95(painted(driver, lambda: driver.press("J")) for _ in range(60))
    ids = driver.reader.listing.ids
    titles = [each.title for each in driver.library.store.reader.load(chance.sample(ids.tolist(), 8))]
    times = []
    for title in titles:
        driver.press("/", "Backspace")
        typed = " ".join(word for word in title.split() if word.isascii())[:18]
        times += [painted(driver, lambda key=key: driver.type(key)) for key in typed]
    figures["a keystroke in the search box"] = p95(times)
    driver.press("Escape", "Ctrl+6")


def bulk(driver, figures):
    figures["mark all read"] = painted(driver, lambda: driver.press("Shift+A"))
    figures["undo that"] = painted(driver, lambda: driver.press("Ctrl+Z"))
    some = driver.reader.listing.ids[:10_000]
    figures["tag 10,000 items"] = painted(driver, lambda: driver.window.host.tag_items(some, "bulk"))
    figures["undo the tagging"] = painted(driver, lambda: driver.press("Ctrl+Z"))


def reviewing(driver, figures):
    page, jobs = driver.window.review, driver.window.desk.jobs
    driver.press("Ctrl+7")
    run_until(lambda: page.current)
    shown, ranked = [], []
    for _ in range(8):
        settle(driver)
        if page.current is None:  # The rest are copies of what has been answered.
            break
        start = time.perf_counter()
        driver.press("Return")
        shown.append(1000 * (time.perf_counter() - start))
        run_until(lambda: not jobs.is_running("review"))
        ranked.append(1000 * (time.perf_counter() - start))
    figures["a verdict, to the next item"] = float(np.median(shown))
    figures["a verdict, to a re-ranked queue"] = float(np.median(ranked))
    driver.press("Ctrl+6")


def background(driver, figures, source, scratch):
    window, library = driver.window, driver.library
    rows = [
        row | {"url": f"{row['url']}?new", "title": f"New {row['title']}"}
        for row in corpus.news(source, 16_000)
    ]
    path = corpus.write(Path(scratch, "more.jsonl.gz"), rows[:10_000])
    entries = (item(row["title"], link=row["url"], body=row["text"]) for row in rows[10_000:])
    pages = {f"/{number}": rss(*islice(entries, 20)) for number in range(corpus.FEEDS)}
    with longest_gap(figures, "longest frame gap: import, indexing, training"):
        window.transfer.bring([path])
        settle(driver)
    with served(pages) as site, longest_gap(figures, "longest frame gap: refresh"):
        feeds = [Subscription(site.url(page)) for page in pages]
        window.desk.jobs.run("add", Lane.LONG, subscriptions.add_subscriptions, feeds)
        run_until(lambda: window.desk.jobs.is_running("refresh"), 30)
        settle(driver)
    processes = [psutil.Process(), psutil.Process(window.desk.jobs.client.process.pid)]
    run_until(lambda: False, 3)
    settle(driver)
    before = sum(sum(each.cpu_times()[:2]) for each in processes)
    loop = QEventLoop()
    QTimer.singleShot(3000, loop.quit)
    loop.exec()
    figures["processor time in 3 idle seconds"] = 1000 * (
        sum(sum(p.cpu_times()[:2]) for p in processes) - before
    )
    figures["worker's peak memory, MB"] = peak_megabytes(processes[1].pid)
    with longest_gap(figures, "longest frame gap: encoding"):
        library.change_settings(encoder=Settings().encoder)
        run_until(lambda: False, 15)
        library.change_settings(encoder="none")


def peak_megabytes(pid):
    status = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def main(folder, source, scratch):
    figures = {"start, to a painted list": start_time(folder)}
    application, session = QApplication([]), Session(Path(folder))
    rules.save(session.library, SavedSearch("Saved", "government OR data"))
    tune()
    driver = Driver(session)
    gc.freeze()
    settle(driver)
    reading(driver, figures, random.Random(1))
    bulk(driver, figures)
    figures["window's peak memory, MB"] = peak_megabytes("self")
    reviewing(driver, figures)
    background(driver, figures, source, scratch)
    driver.close()
    application.quit()
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
