"""Dates as people spell them."""

import re
from datetime import UTC, datetime, timedelta, timezone

from teamlore.model.messages import Message

MONTHS = "january february march april may june july august september october november december"
_TIME = (
    r"(?:(?:t|,? +(?:at )?)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" *(?P<half>[ap]m)? *(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
_SPELLINGS = (
    r"(?P<year>\d{4}) *[-/.年년] *(?P<month>\d{1,2}) *[-/.月월] *(?P<day>\d{1,2})[日일.]?",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?[- ](?P<month>[a-z]{3,9})\.?,?[- ](?P<year>\d{4})",
    r"(?P<month>[a-z]{3,9})\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    r"(?P<day>\d{1,2})\.(?P<month>\d{1,2})\.(?P<year>\d{4})",
    r"(?P<one>\d{1,2})[-/](?P<other>\d{1,2})[-/](?P<year>\d{4})",
)


class UnclearDate(ValueError):
    """The text may be a date, but not one that can be read without guessing."""


def parse(text: str) -> datetime:
    """The moment named, in UTC unless it has an offset. A day that does not exist is a plain ValueError."""
    spelled = " ".join(text.lower().split())
    for spelling in _SPELLINGS:
        if found := re.fullmatch(_WEEKDAY + spelling + _TIME, spelled):
            return _moment(text, found.groupdict())
    raise UnclearDate(Message("`{text}` is not a date in a known spelling", text=text))


def _moment(text: str, parts: dict[str, str]) -> datetime:
    if "one" in parts:
        one, other = int(parts["one"]), int(parts["other"])
        if one != other and max(one, other) <= 12:
            raise UnclearDate(Message("`{text}` could be day-first or month-first", text=text))
        month, day = sorted((one, other))
    else:
        month, day = _month(text, parts["month"]), int(parts["day"])
    hour, minute, second, hours, minutes = (
        int(parts[name] or 0) for name in ("hour", "minute", "second", "hours", "minutes")
    )
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if parts["sign"] == "-" else 1)
    try:
        moment = datetime(
            int(parts["year"]), month, day, hour, minute, second, tzinfo=timezone(offset)
        )
        moment.astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError(Message("`{text}` is not on the calendar", text=text)) from None
    return moment


def _month(text: str, name: str) -> int:
    if name.isdigit():
        return int(name)
    for number, month in enumerate(MONTHS.split(), 1):
        if month.startswith(name):
            return number
    raise UnclearDate(Message("`{text}` has no English month name", text=text))


def stamp(moment: datetime) -> str:
    """UTC to the second, in a form that sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def now() -> str:
    return stamp(datetime.now(UTC))


def since(text: str) -> str:
    """The first day that a date, or an age such as `7d` or `2w`, includes."""
    if found := re.fullmatch(r"(\d{1,4})([dw])", text.strip().lower()):
        days = int(found[1]) * (7 if found[2] == "w" else 1)
        return (datetime.now(UTC) - timedelta(days=days)).date().isoformat()
    return parse(text).date().isoformat()
