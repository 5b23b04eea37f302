"""Import and export speed: python -m tests.benchmarks.transfer ITEMS.jsonl.gz [COPIES]

COPIES repeats the file under other addresses, to show how time grows. Indexing is not included.
"""

import gzip
import json
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from pim.library.exporting import export
from pim.library.importing import import_paths
from pim.library.library import Library

RETAGGED = 3700


def write(path, rows):
    with gzip.open(path, "wt", 1, encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def copies_of(source, copies):
    for copy in range(copies):
        with gzip.open(source) as lines:
            for row in map(json.loads, lines):
                yield (
                    row | {"url": f"{row['url']}?{copy}", "title": f"{row['title']} {copy}"} if copy else row
                )


def measure(step, work):
    wall, processor = time.perf_counter(), time.process_time()
    count = work()
    print(
        f"| {step} | {count:,} | {time.perf_counter() - wall:.1f} | {time.process_time() - processor:.1f} |"
    )


def main(source, copies="1"):
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        folder = Path(scratch)
        items = write(folder / "items.jsonl.gz", copies_of(source, int(copies)))
        some = (row | {"tags": ["new"]} for row in islice(copies_of(source, 1), RETAGGED))
        retagged = write(folder / "retagged.jsonl.gz", some)
        print("| step | rows | seconds | processor seconds |\n|---|---|---|---|")
        measure("import", lambda: import_paths(library, [items]).added)
        measure("import again", lambda: import_paths(library, [items]).merged)
        measure("import with a new tag", lambda: import_paths(library, [retagged]).merged)
        measure("export JSON Lines", lambda: export(library, folder / "out.jsonl"))


if __name__ == "__main__":
    main(*sys.argv[1:])
