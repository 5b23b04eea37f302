from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.feeds.dates import parse_date, puts_day_first


def utc(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    "raw",
    [
        "Tue, 11 Jun 2024 13:00:00 GMT",
        "  Tuesday,11 June 2024\n13:00 UT ",
        "Fri, 11 Jun 2024 15:00:00 +02:00",
        "Tue 11 Jun 2024 15:00:00 CEST",
        "Tue, 11 Jun 2024 18:30:00 IST",
        "Tue, 11 Jun 2024 23:00:00 AEST",
        "Tue, 11 Jun 2024 18:45:00 NPT",
        "Tue, 11 Jun 24 09:00:00 EDT",
        "Tuesday, 11-Jun-24 13:00:00 GMT",
        "Tue, 11 Jun 2024 01:00:00 PM +0000",
        "Tue, 11 Jun 2024 1:00 pm",
        "Tue, 11 Jun 2024 15:00:00 +0200 (CEST)",
        "Tue Jun 11 2024 15:00:00 GMT+0200 (Central European Summer Time)",
        "Tue Jun 11 15:00:00 CEST 2024",
        "June 11th, 2024 at 6:00 a.m. PDT",
        "6/11/2024 1:00:00 PM",
        "2024/6/11 13:00:00",
        "11.06.2024 15:00 MESZ",
        "2024-06-11T15:00:00.123+02:00",
        "2024-06-11t13:00:00z",
        "2024-06-11 21:00:00 +0800",
        "2024-06-11 13:00:00 UTC",
        "20240611T130000Z",
        "1718110800",
        "1718110800000",
        "mar., 11 juin 2024 15:00:00 +0200",
        "mar, 11 giu 2024 15:00:00 +0200",
        "terça-feira, 11 de junho de 2024 10:00:00 -0300",
        "Вт, 11 июн 2024 16:00:00 +0300",
        "wt., 11 cze 2024 15:00:00 +0200",
        "Sal, 11 Haz 2024 16:00:00 +0300",
        "2024年6月11日 13:00",
    ],
)
def test_spellings_of_one_moment(raw):
    assert parse_date(raw) == utc("2024-06-11T13:00")


@pytest.mark.parametrize(
    ("raw", "meant"),
    [
        ("2024/6/11", "2024-06-11"),
        ("25/06/2024", "2024-06-25"),
        ("11 Jun 99 12:05 AM", "1999-06-11T00:05"),
        ("11 Jun 2024 12:05 PM", "2024-06-11T12:05"),
        ("11 Jun 2024 24:00:00 GMT", "2024-06-12"),
        ("Mar 5, 2024", "2024-03-05"),
    ],
)
def test_other_moments(raw, meant):
    assert parse_date(raw) == utc(meant)


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "yesterday",
        "0001-01-01T00:00:00Z",
        "Mon, 01 Jan 0001 00:00:00 +0000",
        "0000-00-00 00:00:00",
        "Thu, 01 Jan 1970 00:00:00 +0100",
        "Wed, 30 Nov -0001 00:00:00 +0000",
        "9999-12-31T23:59:59Z",
        "31 Feb 2024",
        "11 Jun 2024 13:00:00 XQT",
    ],
)
def test_placeholders_and_nonsense_are_no_date(raw):
    assert parse_date(raw) is None


def test_one_date_of_a_publisher_settles_the_others():
    assert puts_day_first(["06/11/2024", "25/10/2024"])
    assert not puts_day_first(["06/11/2024", "2024-10-25", "10/25/2024"])
    assert parse_date("06/11/2024", day_first=True) == utc("2024-11-06")


@given(st.integers(10**8, 4 * 10**9), st.integers(-48, 56))
def test_standard_forms_come_back(seconds, quarters):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarters)))
    assert parse_date(moment.isoformat()) == parse_date(format_datetime(moment)) == seconds
