"""Hostile sizes and shapes, each in a process with a cap on memory and on the processor's time."""

import json
import subprocess
import sys
import zlib
from itertools import repeat

import pytest

from tests.server import Reply, Server, item, rss

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

CAPPED = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from pim.app import main
main()
"""


def gzip_bomb():
    packer = zlib.compressobj(1, wbits=31)
    start = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    return [start, *repeat(packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH), 2000)]


def with_entities(declarations, text):
    return f"<!DOCTYPE rss [{declarations}]>".encode() + rss(f"<item><title>{text}</title></item>")


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
STYLES = "".join(f"<b id={n}>" for n in range(3000))
REFUSED = {
    "/bomb": (lambda _: Reply(gzip_bomb(), headers={"Content-Encoding": "gzip"}), "limit of 50 MB"),
    "/endless": (lambda _: Reply(repeat(bytes(1 << 16))), "limit of 50 MB"),
    "/announced": (lambda _: Reply(headers={"Content-Length": str(1 << 40)}), "limit of 50 MB"),
    "/entities": (
        lambda _: with_entities(f'<!ENTITY e "{"a" * 50_000}">', "&e;" * 50_000),
        "entities expand",
    ),
    "/items": (lambda _: rss("<item/>" * 60_000), "more than 50,000 items"),
    "/json": (lambda _: '{"a":' * 100_000, "JSON is broken"),
}
ACCEPTED = {
    "/laughs": lambda _: with_entities(LAUGHS, "&e12;"),
    "/deep-xml": lambda _: rss(
        item("T", extra=f"<description>{'<div>' * 50_000}x{'</div>' * 50_000}</description>")
    ),
    "/deep-html": lambda _: rss(item("T", body="<div><span><ul><li>" * 30_000)),
    "/tables": lambda _: rss(item("T", body="<table><tr><td>" * 30_000)),
    "/styles": lambda _: rss(item("T", body=f"<p>{STYLES}" + "<p>x" * 20_000)),
    "/unclosed": lambda _: rss(
        item("<b>" * 50_000, body="<a href=" * 50_000), "<x " * 20_000, item("<" * 50_000)
    ),
    "/long": lambda _: rss(item("T", date="1 " * 50_000, extra=f"<author>{'a' * 200_000}</author>")),
    "/categories": lambda _: rss(item("T", categories=map(str, range(30_000)))),
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """Each feed's error, or None, after one capped refresh of them all."""
    folder = tmp_path_factory.mktemp("limits")
    command = [sys.executable, "-c", CAPPED, "--library", folder / "library"]
    with Server({path: page for path, (page, _) in REFUSED.items()} | ACCEPTED) as site:
        outlines = "".join(f'<outline text="{path[1:]}" xmlUrl="{site.url(path)}"/>' for path in site.pages)
        (folder / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        for arguments in (["import", folder / "feeds.opml"], ["refresh"], ["feeds", "--json"]):
            done = subprocess.run([*command, *arguments], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
    return {f"/{feed['title']}": feed["error"] for feed in map(json.loads, done.stdout.splitlines())}


@pytest.mark.parametrize("path", REFUSED)
def test_past_a_limit_the_error_names_it(errors, path):
    assert REFUSED[path][1] in errors[path]


@pytest.mark.parametrize("path", ACCEPTED)
def test_odd_shapes_within_the_limits_are_read(errors, path):
    assert errors[path] is None
