"""When to fetch a feed again. Everything is in seconds."""

from collections.abc import Sequence

MINUTE, HOUR, DAY = 60, 3600, 86_400
SLOWEST_PACE = 6 * HOUR
LONGEST_WISH = DAY
LONGEST_BACKOFF = DAY
WHILE_OFFLINE = 5 * MINUTE
VALIDATORS_LAST = 3 * DAY
"""Some servers answer 304 for ever, so after this long a feed is asked for outright."""


def after_success(now: int, dates: Sequence[int], wish: int, shortest: int) -> int:
    """Four fetches for each post, by the `dates` of the latest. `wish` is the publisher's ttl or max-age."""
    gaps = [(now - date) // count for count, date in enumerate(sorted(dates, reverse=True), 1)]
    pace = min(gaps[2:] or gaps, default=4 * HOUR) // 4
    return now + max(shortest, min(pace, SLOWEST_PACE), min(wish, LONGEST_WISH))


def after_failure(now: int, failures: int, wait: int, shortest: int) -> int:
    """Twice as long after each failure in a row, and never sooner than the server asked."""
    return now + max(wait, shortest, min(shortest << min(failures - 1, 20), LONGEST_BACKOFF))
