"""Libraries of any size, made from real items."""

import gzip
import json
import zlib
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from pim.formats.reading import read
from pim.model import Item

FEEDS, TAGS = 300, 40
FULL_LENGTH = 3000


def news(source, count):
    """`count` rows of a JSON Lines file, repeated if need be, spread over 300 feeds and 40 tags."""
    with gzip.open(source) as lines:
        rows = [json.loads(line) for line in islice(lines, count)]
    counts = Counter(tag for row in rows for tag in row["tags"])
    halved = {tag for tag, _ in counts.most_common(max(0, TAGS - len(counts)))}
    feeds = {feed: number for number, feed in enumerate(dict.fromkeys(row["feed"] for row in rows))}
    parts = -(-FEEDS // len(feeds))
    for number, row in enumerate(islice(cycle(rows), count)):
        copy, chance = number // len(rows), zlib.crc32(row["title"].encode())
        feed = (feeds[row["feed"]] * parts + chance % parts) % FEEDS
        yield row | {
            "title": f"{row['title']} {copy}" if copy else row["title"],
            "url": f"{row['url']}?{copy}" if copy else row["url"],
            "feed": f"https://feeds.example/{feed}",
            "feed_title": f"Feed {feed}",
            "tags": [f"{tag}/more" if tag in halved and chance % 7 < 2 else tag for tag in row["tags"]],
        }


def articles(folder, count):
    """`count` rows, with their HTML, from the long articles in a folder of saved feeds."""
    files = sorted(path for path in Path(folder).glob("*/*") if path.is_file())
    long = [
        (number, item)
        for number, path in enumerate(files)
        for item in read(path)
        if isinstance(item, Item) and len(item.text) >= FULL_LENGTH
    ]
    for number, (feed, item) in enumerate(islice(cycle(long), count)):
        yield {
            "title": f"{item.title} {number}",
            "text": item.text,
            "html": item.html,
            "url": f"https://example.org/{number}",
            "feed": f"https://feeds.example/{feed}",
            "tags": [f"subject {feed % TAGS}"] if number % 7 == 0 else [],
        }


def write(path, rows):
    with gzip.open(path, "wt", 1, encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path
