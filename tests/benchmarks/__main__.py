"""Every benchmark, each with its peers, one after the other. It takes about an hour.

python -m tests.benchmarks NEWS.jsonl.gz FOLDER_OF_FEEDS LABELLED_SET.jsonl.gz...
"""

import subprocess
import sys


def main(news, feeds, *sets):
    runs = {
        "speed": [news, feeds],
        "search": [news],
        "refresh": [feeds],
        "tagging": sets,
        "tagging_speed": [news],
        "review": sets,
        "explore": ["--big", news, *sets],
        "topics": [news],
        "maps": [*sets, "--large", news],
    }
    for name, arguments in runs.items():
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
