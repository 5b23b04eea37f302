from hypothesis import given
from hypothesis import strategies as st

from pim.feeds.schedule import DAY, HOUR, MINUTE, after_failure, after_success

NOW, SHORTEST = 10**9, 30 * MINUTE


def wait(gap, wish=0):
    return after_success(NOW, [NOW - gap * n for n in range(1, 21)], wish, SHORTEST) - NOW


def test_the_wait_follows_the_feeds_pace_within_bounds():
    assert [wait(gap) for gap in (MINUTE, 8 * HOUR, 90 * DAY)] == [SHORTEST, 2 * HOUR, 6 * HOUR]


def test_the_publishers_wish_counts_within_bounds():
    assert [wait(MINUTE, wish) for wish in (1, 3 * HOUR, 365 * DAY)] == [SHORTEST, 3 * HOUR, DAY]


def test_failures_back_off_up_to_a_day():
    waits = [after_failure(NOW, failures, 0, SHORTEST) - NOW for failures in (1, 2, 3, 10_000)]
    assert waits == [SHORTEST, HOUR, 2 * HOUR, DAY]
    assert after_failure(NOW, 1, 5 * HOUR, SHORTEST) == NOW + 5 * HOUR


@given(st.lists(st.integers(-(10**9), 10**10)), st.integers(0, 10**12))
def test_any_dates_give_a_sane_wait(dates, wish):
    assert SHORTEST <= after_success(NOW, dates, wish, SHORTEST) - NOW <= DAY
