"""Reads dates as people spell them, and writes them in one form."""

import re
from datetime import UTC, datetime, timedelta, timezone

from teamlore.model.messages import Message

MONTHS = "january february march april may june july august september october november december"

# The patterns read a text in lower case. They are compiled on use, since the hook needs only `now`.
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
_DAY_SPELLINGS = (
    # 2026-03-25, 2026/3/25, 2026年3月25日
    r"(?P<year>\d{4}) *[-/.年년] *(?P<month>\d{1,2}) *[-/.月월] *(?P<day>\d{1,2})[日일.]?",
    # 20260325
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    # 25 march 2026, 25-mar-2026
    r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?[- ](?P<month>[a-z]{3,9})\.?,?[- ](?P<year>\d{4})",
    # march 25th, 2026
    r"(?P<month>[a-z]{3,9})\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    # 25.03.2026
    r"(?P<day>\d{1,2})\.(?P<month>\d{1,2})\.(?P<year>\d{4})",
    # 25/03/2026, 3/25/2026
    r"(?P<first_number>\d{1,2})[-/](?P<second_number>\d{1,2})[-/](?P<year>\d{4})",
)
_TIME = (
    r"(?:t|,? +(?:at )?)"
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" *(?P<am_or_pm>[ap]m)? *(?:z|utc|gmt)?"
    r"(?:(?P<offset_sign>[+-])(?P<offset_hours>\d\d):?(?P<offset_minutes>\d\d)?)?"
)
_AGE = r"(?P<count>\d{1,4})(?P<unit>[dw])"
_DAYS_IN = {"d": 1, "w": 7}


class UnclearDate(ValueError):
    """The text may be a date, but not one that can be read without guessing."""


def parse(text: str) -> datetime:
    """Return the moment that the text names, in UTC unless it has an offset.

    Raise `UnclearDate` rather than guess. A day that does not exist is a plain ValueError.
    """
    normalised = " ".join(text.lower().split())
    for day_spelling in _DAY_SPELLINGS:
        if match := re.fullmatch(f"{_WEEKDAY}{day_spelling}(?:{_TIME})?", normalised):
            return _moment(text, match.groupdict())
    raise UnclearDate(Message("`{text}` is not a date in a known spelling", text=text))


def _moment(text: str, parts: dict[str, str]) -> datetime:
    month, day = _month_and_day(text, parts)
    try:
        moment = datetime(
            year=int(parts["year"]),
            month=month,
            day=day,
            hour=_hour(parts),
            minute=int(parts["minute"] or 0),
            second=int(parts["second"] or 0),
            tzinfo=_time_zone(parts),
        )
        moment.astimezone(UTC)  # This overflows at the very ends of the calendar.
    except (ValueError, OverflowError):
        raise ValueError(Message("`{text}` is not on the calendar", text=text)) from None
    return moment


def _month_and_day(text: str, parts: dict[str, str]) -> tuple[int, int]:
    if "month" in parts:
        return _month(text, parts["month"]), int(parts["day"])
    smaller, larger = sorted([int(parts["first_number"]), int(parts["second_number"])])
    both_may_be_months = larger <= 12
    if both_may_be_months and smaller != larger:
        raise UnclearDate(Message("`{text}` could be day-first or month-first", text=text))
    return smaller, larger


def _month(text: str, name: str) -> int:
    if name.isdigit():
        return int(name)
    for number, month in enumerate(MONTHS.split(), 1):
        if month.startswith(name):
            return number
    raise UnclearDate(Message("`{text}` has no English month name", text=text))


def _hour(parts: dict[str, str]) -> int:
    hour = int(parts["hour"] or 0)
    if parts["am_or_pm"] == "am":
        return hour % 12
    if parts["am_or_pm"] == "pm":
        return hour % 12 + 12
    return hour


def _time_zone(parts: dict[str, str]) -> timezone:
    offset = timedelta(
        hours=int(parts["offset_hours"] or 0), minutes=int(parts["offset_minutes"] or 0)
    )
    if parts["offset_sign"] == "-":
        return timezone(-offset)
    return timezone(offset)


def stamp(moment: datetime) -> str:
    """Return the moment in UTC to the second, in a form that sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def now() -> str:
    return stamp(datetime.now(UTC))


def since(text: str) -> str:
    """Return the first day that a date, or an age such as `7d` or `2w`, includes."""
    if age := re.fullmatch(_AGE, text.strip().lower()):
        days = int(age["count"]) * _DAYS_IN[age["unit"]]
        start = datetime.now(UTC) - timedelta(days=days)
    else:
        start = parse(text)
    return start.date().isoformat()
