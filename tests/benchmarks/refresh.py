"""Time `pim refresh` beside newsboat: python -m tests.benchmarks.refresh FOLDER_OF_FEEDS [--rounds N]

Makes 300 feeds from the real RSS and Atom files under the folder, and serves each from one of 100 loopback
addresses with 50 ms of latency. Linux only, since elsewhere loopback has one address.
"""

import argparse
import asyncio
import multiprocessing
import os
import re
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from pim.errors import FeedError
from pim.feeds.parse import parse_feed

FEEDS, HOSTS, LATENCY = 300, 100, 0.05
LEAST_BYTES, MOST_ITEMS = 30_000, 200
PIM = [sys.executable, "-m", "pim"]


def real_feeds(folder):
    """The feeds of ordinary length: neither short excerpts, nor a podcast's whole archive."""
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".xml", ".rss", ".atom", ".rdf"):
            try:
                count = len(parse_feed(path.read_bytes(), "http://127.0.0.1/").items)
            except FeedError:
                continue
            if path.stat().st_size > LEAST_BYTES and count <= MOST_ITEMS:
                yield path.read_bytes()


def distinct(body, number):
    """A copy with guids of its own, which newsboat would otherwise share among feeds."""
    return re.sub(rb"(?=</(?:guid|id)>)|(?<=rdf:about=\")", b"%d" % number, body)


def host_of(number):
    return f"127.0.1.{1 + number % HOSTS}"


def serve(bodies, validators, ports):
    async def answer(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        number = int(head.split()[1][1:])
        await asyncio.sleep(LATENCY)
        etag = b'ETag: "%d"\r\n' % number if validators else b""
        if validators and b"if-none-match" in head.lower():
            writer.write(b"HTTP/1.1 304 Not Modified\r\nConnection: close\r\n\r\n")
        else:
            writer.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\n" + etag)
            writer.write(b"Content-Length: %d\r\n\r\n" % len(bodies[number]) + bodies[number])
        await writer.drain()
        writer.close()

    async def main():
        servers = [await asyncio.start_server(answer, host_of(host), 0) for host in range(HOSTS)]
        ports.put([server.sockets[0].getsockname()[1] for server in servers])
        await asyncio.Event().wait()

    asyncio.run(main())


def timed(command, home):
    """Seconds on the clock, and of the processors."""
    variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    variables |= {"HOME": str(home), "PIM_LOOPBACK_ONLY": "1", "PIM_ENCODER": "none"}
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([*map(str, command)], check=True, capture_output=True, env=variables)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def count(database, table):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def run_pim(urls, home):
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in urls)
    (home / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    command = [*PIM, "--library", home / "library"]
    timed([*command, "import", home / "feeds.opml"], home)
    times = [timed([*command, "refresh", "--all"], home) for _ in range(2)]
    return times, count(home / "library" / "library.db", "items")


def run_newsboat(urls, home):
    (home / "urls").write_text("\n".join(urls) + "\n")
    (home / "config").write_text("reload-threads 16\n")
    command = [
        "newsboat",
        "-u",
        home / "urls",
        "-C",
        home / "config",
        "-c",
        home / "cache.db",
        "-x",
        "reload",
    ]
    return [timed(command, home) for _ in range(2)], count(home / "cache.db", "rss_item")


def compare(bodies, validators, rounds):
    ports = multiprocessing.SimpleQueue()
    server = multiprocessing.Process(target=serve, args=(bodies, validators, ports), daemon=True)
    server.start()
    port = ports.get()
    urls = [f"http://{host_of(number)}:{port[number % HOSTS]}/{number}" for number in range(FEEDS)]
    results = {"Eigentag": [], "newsboat": []}
    for _ in range(rounds):
        for name, run in zip(results, (run_pim, run_newsboat), strict=True):
            with tempfile.TemporaryDirectory() as home:
                results[name].append(run(urls, Path(home)))
    server.kill()
    for name, runs in results.items():
        medians = [
            [statistics.median(times[step][clock] for times, _ in runs) for clock in (0, 1)]
            for step in (0, 1)
        ]
        cells = " | ".join(f"{wall:.2f} s ({cpu:.2f} s)" for wall, cpu in medians)
        print(
            f"| {'ETags' if validators else 'no validators'} | {name} | {runs[0][1]:,} | {cells} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    sources = islice(cycle(real_feeds(arguments.folder)), FEEDS)
    bodies = [distinct(body, number) for number, body in enumerate(sources)]
    print(f"{FEEDS} feeds, {sum(map(len, bodies)) / 1e6:.1f} MB; the median of {arguments.rounds} rounds\n")
    print("| server | reader | items | first refresh (CPU) | nothing new (CPU) |\n|---|---|---|---|---|")
    for validators in (True, False):
        compare(bodies, validators, arguments.rounds)


if __name__ == "__main__":
    main()
