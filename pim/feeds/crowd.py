"""Many requests at once, but few to any one host."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Sequence
from queue import Empty, SimpleQueue
from typing import TypeVar

from pim.errors import CancelledError
from pim.feeds.addresses import host_of

THREADS = 32
PER_HOST = 4
_GLANCE_SECONDS = 0.1

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_batches(
    work: Callable[[Job], Result], jobs: Sequence[tuple[str, Job]], stop: threading.Event
) -> Generator[list[Result], None, None]:
    """Do jobs, each given with its address, and yield what has finished: often, so perhaps nothing.

    Closing the generator sets `stop`. The threads are daemons, since a look-up can't be interrupted.
    """
    hosts: dict[str, deque[Job]] = defaultdict(deque)
    for url, job in jobs:
        hosts[host_of(url)].append(job)
    lanes = deque(queue for lane in range(PER_HOST) for queue in hosts.values() if len(queue) > lane)
    finished: SimpleQueue[tuple[Result] | Exception] = SimpleQueue()
    room = threading.Semaphore(2 * THREADS)  # Results wait for a slow caller, rather than fill the memory.

    def run() -> None:
        for queue in _drained(lanes):
            for job in _drained(queue):
                room.acquire()
                if stop.is_set():
                    return
                try:
                    finished.put((work(job),))
                except Exception as error:
                    finished.put(error)

    try:
        for _ in range(min(THREADS, len(lanes))):
            threading.Thread(target=run, daemon=True).start()
        left = len(jobs)
        while left:
            batch = _ready(finished)
            left -= len(batch)
            yield batch
            for _ in batch:
                room.release()
    finally:
        stop.set()
        room.release(THREADS)


def stopper(stop: threading.Event) -> Callable[[], None]:
    """A check for the jobs to call, which ends them once `stop` is set."""

    def check() -> None:
        if stop.is_set():
            raise CancelledError

    return check


def _drained(queue: deque[Job]) -> Generator[Job, None, None]:
    while True:
        try:
            yield queue.popleft()
        except IndexError:
            return


def _ready(finished: SimpleQueue[tuple[Result] | Exception]) -> list[Result]:
    batch: list[Result] = []
    try:
        while len(batch) < THREADS // 2:
            result = finished.get(block=not batch, timeout=_GLANCE_SECONDS)
            if isinstance(result, Exception):
                raise result
            batch += result
    except Empty:
        pass
    return batch
