import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim.errors import FormatError
from pim.formats.dates import AmbiguousDateError, Dates, iso


@pytest.mark.parametrize(
    "raw",
    [
        "2024-06-25T08:00:00Z",
        "2024-06-25 10:00:00+02:00",
        "20240625T080000Z",
        "202406250800",
        "2024/6/25 8:00",
        "25/06/2024 08:00",
        "6/25/24 8:00 AM",
        "25.06.2024, 08:00",
        "Tue, 25 Jun 2024 04:00:00 EDT",
        "June 25, 2024 8:00 AM",
        "1719302400",
        "1719302400000",
        "1719302400000000",
        "45468.333333",
    ],
)
def test_spellings(raw):
    assert iso(Dates().read(raw)) == "2024-06-25T08:00:00Z"


@pytest.mark.parametrize("raw", ["", " ", "0", "0001-01-01T00:00:00Z"])
def test_placeholders_are_no_date(raw):
    assert Dates().read(raw) is None


@pytest.mark.parametrize("raw", ["soon", "2024-13-45", "31/02/2024", "7"])
def test_nonsense_is_refused_by_value(raw):
    with pytest.raises(FormatError, match=raw):
        Dates().read(raw)


@pytest.mark.parametrize(
    ("dates", "day"),
    [
        (Dates(day_first=True), "2024-02-01"),
        (Dates(day_first=False), "2024-01-02"),
        (Dates(None, lambda: ["25/06/2024"]), "2024-02-01"),
        (Dates(None, lambda: ["06/25/2024", "2024-01-01"]), "2024-01-02"),
    ],
)
def test_the_order_comes_from_the_option_or_the_file(dates, day):
    assert iso(dates.read("01/02/2024")).startswith(day)


@pytest.mark.parametrize("others", [[], ["25/06/2024", "06/25/2024"]])
def test_the_order_is_never_guessed(others):
    with pytest.raises(AmbiguousDateError, match=r"01/02/2024.*--day-first"):
        Dates(None, lambda: others).read("01/02/2024")


@given(st.integers(-(10**10), 10**11))
def test_what_is_written_is_read(seconds):
    assert Dates().read(iso(seconds)) == seconds
