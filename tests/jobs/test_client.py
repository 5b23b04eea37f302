import os
import queue
import threading
import time
from functools import partial

import pytest

from pim.api.session import Session
from pim.errors import CancelledError, NotFoundError, PimError
from pim.jobs.client import TRIES, Client
from pim.jobs.messages import Advance, Done, Failed, Lane
from pim.library import notes


class Worker:
    def __init__(self, start):
        self.replies = queue.SimpleQueue()
        self.client = Client(start, self.replies.put)

    def next(self, kinds=Done | Failed):
        while not isinstance(reply := self.replies.get(timeout=120), kinds):
            pass
        return reply

    def call(self, function, *arguments, lane=Lane.QUICK):
        job, reply = self.client.submit(lane, function, *arguments), self.next()
        assert reply.job == job
        return reply.result if isinstance(reply, Done) else reply.error


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    worker = Worker(partial(Session, tmp_path_factory.mktemp("library")))
    yield worker
    worker.client.close()


def endless(library, progress):
    while True:
        progress("Going on", 1, 2)
        time.sleep(0.01)


def echo(library, value):
    return value


def raising(library, error):
    raise error


def dying(library, times):
    if len(list(library.folder.glob(f"death-{times}-*"))) < times:
        (library.folder / f"death-{times}-{os.getpid()}").touch()
        os._exit(1)
    return "survived"


def unsendable(library):
    return threading.Lock()


class Unreadable:
    def __reduce__(self):
        return int, ("not a number",)


def unreadable(library):
    return Unreadable()


def stillborn(log):
    with log.open("a") as file:
        file.write("start\n")
    os._exit(1)


def test_a_job_gets_the_library_and_large_values_pass_both_ways(worker):
    assert worker.call(notes.create, "Title") == 1
    assert worker.call(echo, large := os.urandom(5_000_000)) == large


def test_a_long_job_reports_leaves_other_lanes_free_and_can_be_cancelled(worker):
    job = worker.client.submit(Lane.LEARN, endless)
    waiting = worker.client.submit(Lane.LEARN, echo, "never")
    assert worker.next(Advance) == Advance(job, "Going on", 1, 2)
    assert worker.call(echo, "quick") == "quick"
    for each in (waiting, job):
        worker.client.cancel(each)
    ends = [worker.next(), worker.next()]
    assert [(each.job, type(each.error)) for each in ends] == [
        (job, CancelledError),
        (waiting, CancelledError),
    ]


def test_every_failure_is_put_into_words_and_the_worker_goes_on(worker):
    assert type(worker.call(raising, NotFoundError("No such."))) is NotFoundError
    process = worker.client.process
    for call, words in (
        ((raising, KeyError("odd")), "errors.log"),
        ((raising, SystemExit(1)), "unexpected"),
        ((unsendable,), "pickle"),
        ((unreadable,), "could not be read"),
        ((echo, Unreadable()), "not a number"),
    ):
        assert isinstance(error := worker.call(*call), PimError)
        assert words in str(error)
    assert worker.call(echo, 1) == 1
    assert worker.client.process is process


def test_a_job_outlives_one_worker_but_does_not_kill_them_for_ever(worker):
    assert worker.call(dying, 1) == "survived"
    assert "worker stopped" in str(worker.call(dying, 99))
    assert worker.call(echo, 1) == 1


def test_a_worker_that_dies_at_every_start_is_left_alone(tmp_path):
    worker = Worker(partial(stillborn, log := tmp_path / "starts"))
    assert "worker stopped" in str(worker.call(echo, 1))
    assert worker.client.process is None
    worker.client.close()
    assert log.read_text().count("start") == TRIES


def test_the_window_does_not_keep_starting_such_a_worker(library, open_window, tmp_path, monkeypatch):
    from tests.ui.driver import wait_for

    notes.create(library, "Title")
    monkeypatch.setattr("pim.ui.jobs.partial", lambda *_: partial(stillborn, tmp_path / "starts"))
    driver = open_window()
    wait_for(lambda: driver.messages)
    driver.settle()
    assert driver.window.desk.jobs.client.process is None
    assert driver.messages == ["The background worker stopped. Nothing was lost."]


def test_closing_ends_a_busy_worker(tmp_path):
    worker = Worker(partial(Session, tmp_path))
    worker.client.submit(Lane.LONG, endless)
    worker.next(Advance)
    process = worker.client.process
    worker.client.close()
    assert not process.is_alive()
    worker.client.submit(Lane.QUICK, echo, 1)
    assert worker.client.process is None
