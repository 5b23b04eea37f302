"""Install Eigentag outside the checkout and do its main job there.

python3 .ci/try_installed.py WHEEL_OR_URL
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import venv
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

CHECKOUT = Path(__file__).resolve().parents[1]
PACKAGES = ["pim", "plugins/pim_plugins", "resources/pim_resources"]
PIM = "venv/bin/pim"
PATIENCE = 180  # Seconds.
UNTAGGED = {
    "Stargazing from a city balcony": "astronomy",
    "The case for chilling cookie dough": "baking",
    "That ticking in the gears": "cycling",
    "Living with slugs": "gardening",
}


def main(source: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name in "PYTHONPATH", "PIM_LIBRARY", "PIM_RULE":
            os.environ.pop(name, None)
        venv.create("venv", with_pip=True, symlinks=True)
        subprocess.run(["venv/bin/python", "-m", "pip", "install", "--quiet", source], check=True)
        os.environ.update(PIM_ENCODER="none", PIM_LOOPBACK_ONLY="1", QT_QPA_PLATFORM="offscreen")
        os.environ.update(XDG_DATA_HOME=f"{scratch}/data", XDG_CONFIG_HOME=f"{scratch}/config")
        for check in check_files, check_main_job, check_plugins, check_window:
            check()
            print(f"{check.__name__}: ok", flush=True)


def check_files() -> None:
    site = next(Path("venv").glob("lib/*/site-packages"))
    for package in (CHECKOUT / name for name in PACKAGES):
        tracked = subprocess.check_output(["git", "ls-files"], cwd=package, text=True).splitlines()
        missing = [name for name in tracked if not (site / package.name / name).exists()]
        assert tracked and not missing, f"{package.name} lacks {missing}"


def check_main_job() -> None:
    with serving(sample_as_feed()) as url:
        pim("add", url, "--categories-as-tags")
    assert [(feed["url"], feed["error"]) for feed in rows("feeds")] == [(url, None)]
    pim("train")
    suggested = {row["title"]: row["suggestions"] for row in rows("suggest")}
    best = {title: suggested[title][0]["tag"] for title in UNTAGGED}
    assert best == UNTAGGED, best
    assert [item["title"] for item in rows("search", "stargazing")] == ["Stargazing from a city balcony"]


def check_plugins() -> None:
    item = str(rows("search", "stargazing")[0]["id"])
    for command in ["keywords", item], ["related", item], ["clusters"], ["topics"]:
        assert rows(*command), f"{command[0]} found nothing"


def check_window() -> None:
    vectors = Path("data/eigentag/sample/cache/space")  # The window's worker fills it.
    log = Path("window.log")
    with log.open("wb") as output, subprocess.Popen([PIM, "demo"], stdout=output, stderr=output) as window:
        try:
            deadline = time.monotonic() + PATIENCE
            while window.poll() is None and not any(vectors.glob("*/[!.]*")) and time.monotonic() < deadline:
                time.sleep(0.2)
            assert window.poll() is None, f"The window closed by itself.\n{log.read_text()}"
            assert any(vectors.glob("*/[!.]*")), f"The window built no vectors.\n{log.read_text()}"
            window.terminate()
            status = window.wait(PATIENCE)
        finally:
            window.kill()
    assert status == 0 and "Traceback" not in log.read_text(), f"Exit status {status}.\n{log.read_text()}"


def pim(*arguments: str) -> str:
    done = subprocess.run([PIM, *arguments], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0 and "Traceback" not in done.stderr, f"pim {arguments}:\n{done.stderr}"
    return done.stdout


def rows(*arguments: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in pim(*arguments, "--json").splitlines()]


def sample_as_feed() -> str:
    """The sample's articles as RSS, with their tags as categories."""
    lines = (CHECKOUT / "resources/pim_resources/sample.jsonl").read_bytes().splitlines()
    entries = [
        f"<item><title>{escape(item['title'])}</title><link>{escape(item['url'])}</link>"
        f"<description>{escape(item['text'])}</description>"
        + "".join(f"<category>{escape(tag)}</category>" for tag in item.get("tags", []))
        + "</item>"
        for item in map(json.loads, lines)
        if item["kind"] == "article"
    ]
    return f'<rss version="2.0"><channel><title>Sample</title>{"".join(entries)}</channel></rss>'


@contextmanager
def serving(feed: str) -> Iterator[str]:
    Path("site").mkdir()
    Path("site/feed.xml").write_text(feed, encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/feed.xml"
        finally:
            server.shutdown()


if __name__ == "__main__":
    (given,) = sys.argv[1:]
    main(given if "://" in given else str(Path(given).resolve()))
