import pytest

from teamlore.model import dates


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-25",
        "2026/3/25",
        "2026.03.25",
        "20260325",
        "25.03.2026",
        "25/03/2026",
        "3/25/2026",
        "2026年3月25日",
        "25 March 2026",
        "25-Mar-2026",
        "March 25th, 2026",
        "Wed, 25 Mar 2026 00:00:00 GMT",
        "2026-03-25 12:00 AM",
        "2026-03-25T00:00:00.1234567Z",
        "2026-03-25T02:00:00+02:00",
        "2026-03-24 19:00 -0500",
    ],
)
def test_spellings(text):
    assert dates.stamp(dates.parse(text)) == "2026-03-25T00:00:00Z"


@pytest.mark.parametrize("text", ["01/02/2026", "last week", "3/4/26", "5 Foo 2026"])
def test_no_guessing(text):
    with pytest.raises(dates.UnclearDate):
        dates.parse(text)


@pytest.mark.parametrize(
    "text", ["2031-02-30", "2026-13-01", "0001-01-01T00:00+05:00", "2026-01-01T00:00+99:00"]
)
def test_impossible_days(text):
    with pytest.raises(ValueError, match="not on the calendar"):
        dates.parse(text)
