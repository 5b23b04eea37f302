"""Each folder of `cases` holds one feed, or two fetches of one, and every item that must result."""

import json
from pathlib import Path

import pytest

from tests.server import Server

CASES = sorted((Path(__file__).parent / "cases").iterdir())
FIELDS = {"link": "url", "published": "date"}


def fits(wanted, item):
    item = item | {"tags": sorted(item["categories"])}
    return all(
        value in " ".join(item["text"].split())
        if key == "text_contains"
        else (sorted(value) if key == "tags" else value) == item[FIELDS.get(key, key)]
        for key, value in wanted.items()
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, run, rows):
    first, *later = sorted(path for path in case.iterdir() if path.name != "expected.json")
    with Server({"/feed": first.read_bytes()}) as site:
        run("add", site.url("/feed"))
        for path in later:
            site.pages["/feed"] = path.read_bytes()
            run("refresh", "--all", status=int(case.name.startswith("http-")))
    wanted, items = json.loads((case / "expected.json").read_bytes())["items"], rows("search")
    assert len(items) == len(wanted)
    assert [sum(fits(each, item) for item in items) for each in wanted] == [1] * len(wanted)
