"""The numbers, dates and versions in a sentence, in a form in which equal ones are equal."""

import re
from typing import NamedTuple

from teamlore.index import terms
from teamlore.sources.keywords import STEM_LETTERS
from teamlore.sources.spelled_numbers import MULTIPLIERS, in_digits

_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
MONTHS = _MONTHS.split()
WEEKDAYS = _WEEKDAYS.split()
_SHORT_MONTHS = [name[:3] for name in MONTHS]

_MINUTE = 60
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR
_MONTH = 30 * _DAY
_SECONDS_IN = {
    "ms": 0.001,
    "millisecond": 0.001,
    "s": 1,
    "sec": 1,
    "second": 1,
    "min": _MINUTE,
    "minute": _MINUTE,
    "h": _HOUR,
    "hr": _HOUR,
    "hour": _HOUR,
    "day": _DAY,
    "night": _DAY,
    "week": 7 * _DAY,
    "fortnight": 14 * _DAY,
    "month": _MONTH,
    "quarter": 3 * _MONTH,
    "year": 12 * _MONTH,
}
# Lengths of time may differ by this share and still agree: a year is 12 months, and 365 days.
_TIME_SLACK = 0.02
_BYTES_IN = {
    **dict.fromkeys(["kb", "kib", "kilobyte"], 1e3),
    **dict.fromkeys(["mb", "mib", "megabyte"], 1e6),
    **dict.fromkeys(["gb", "gib", "gigabyte"], 1e9),
    **dict.fromkeys(["tb", "tib", "terabyte"], 1e12),
}
_CURRENCIES = ("dollar", "euro", "pound", "usd", "eur", "gbp")
# These may stand between a number and its unit, as in "5 business days".
_UNIT_ADJECTIVES = ("business", "working", "calendar", "full", "more")
_ADVERBS = "now per since today instead rather each every only until still"
_NOT_UNITS = terms.STOP_WORDS | set(_ADVERBS.split())

# A month's short name counts only beside a number.
_ANY_MONTH = "|".join(rf"{name}|{name[:3]}(?=\.? \d)|(?<=\d ){name[:3]}" for name in MONTHS)
# For example: "2025-03-09", "9th of March", "Mar. 9, 2025" or "Q1 2025".
_DATE = re.compile(
    r"\b(?P<iso>\d{4}-\d\d-\d\d)\b"
    r"|\b(?:(?P<day_before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{_ANY_MONTH})\b"
    r"(?:\.? (?P<day_after>\d\d?)(?:st|nd|rd|th)?\b)?"
    r"(?:,? (?P<year>\d{4})\b)?"
    r"|\bQ(?P<quarter>[1-4])\b(?: (?P<quarter_year>\d{4}))?"
)
_WEEKDAY = re.compile(rf"(?ai)\b({'|'.join(WEEKDAYS)})s?\b")
# For example: "21:00", "9:30 pm", "9pm" or "9 o'clock".
_TIME_OF_DAY = re.compile(
    r"(?i)\b(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d) ?(?P<half_after_minute>[ap]m)?| ?(?P<half>[ap]m)| o'clock)\b"
)
_QUANTITY = re.compile(
    r"""
    (?P<currency>[$€£])?
    (?<![\w\#./:])(?<!\w-)                      # not within a name, a ticket or a path
    (?P<version_mark>v)?
    (?P<number>\d{1,3}(?:,\d{3}){1,6}(?:\.\d+)?|\d{1,15}(?:\.\d{1,9})*)
    (?P<thousands>k\b)?
    (?![\d/]|(?:st|nd|rd|th)\b)                 # neither a fraction nor an ordinal
    (?=[ -]?(?P<following>%|°|[A-Za-z]+(?:[ /][A-Za-z]+){0,3})?)
    """,
    re.VERBOSE,
)
_PER_PERIOD = re.compile(r" (?:per|an?|each|every) (\w+)")
_YEAR = re.compile(r"20\d\d")
# These words mark the value after them as one that no longer holds.
_BEFORE_AN_OLD_VALUE = re.compile(
    r"(?i)\b(?:from|was|were|not|instead of|rather than|than the|old|no longer|replac\w+)"
    r"(?: the| on| at| in| every)? $"
)
# This much of the text before a value is searched for the words that lead up to it.
_LEAD_IN_CHARACTERS = 30


class Value(NamedTuple):
    """This is a number, a date or a version. Only values of one `kind` compare.

    A part of `amount` that is None agrees with anything. A date's parts are its year, quarter,
    month and day. `about` has the words that it counts, or else the one that it follows.
    `is_old` marks the 30 in "from 30 to 60".
    """

    kind: str
    amount: tuple[float | None, ...]
    about: frozenset[str] = frozenset()
    is_old: bool = False

    def agrees(self, other: "Value") -> bool:
        slack = 0.0
        if self.kind in ("duration", "interval", "rate"):
            slack = _TIME_SLACK
        for ours, theirs in zip(self.amount, other.amount, strict=False):
            if ours is not None and theirs is not None and abs(ours - theirs) > slack * ours:
                return False
        return True


def values_in(text: str) -> list[Value]:
    text = in_digits(text)
    readers = (
        (_DATE, _read_date),
        (_WEEKDAY, _read_weekday),
        (_TIME_OF_DAY, _read_time_of_day),
        (_QUANTITY, _read_quantity),
    )
    values = []
    for pattern, read in readers:
        for match in pattern.finditer(text):
            is_old = _is_old(match)
            values += [value._replace(is_old=is_old) for value in read(match)]
        # A date's digits must not be read again as a quantity.
        text = pattern.sub("~", text)
    return values


def _lead_in(match: re.Match[str]) -> str:
    start = max(0, match.start() - _LEAD_IN_CHARACTERS)
    return match.string[start : match.start()]


def _is_old(match: re.Match[str]) -> bool:
    cue = _BEFORE_AN_OLD_VALUE.search(_lead_in(match))
    if not cue:
        return False
    if cue[0].lower().startswith("from"):
        # "From May" starts something, unless a "to" follows.
        return " to " in match.string
    return True


def _read_date(match: re.Match[str]) -> list[Value]:
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return [_date(year, month, day)]
    if match["quarter"]:
        return [Value("date", (_number_or_none(match["quarter_year"]), int(match["quarter"])))]
    if match.start() == 0 and match[0] == "May":
        return []  # As in "May we deploy".
    date = _date(
        year=_number_or_none(match["year"]),
        month=_SHORT_MONTHS.index(match["month"][:3]) + 1,
        day=_number_or_none(match["day_before"] or match["day_after"]),
    )
    return [date]


def _date(year: int | None, month: int, day: int | None) -> Value:
    quarter = (month + 2) // 3
    return Value("date", (year, quarter, month, day))


def _number_or_none(digits: str | None) -> int | None:
    if not digits or int(digits) == 0:
        return None
    return int(digits)


def _read_weekday(match: re.Match[str]) -> list[Value]:
    return [Value("weekday", (WEEKDAYS.index(match[1].capitalize()),))]


def _read_time_of_day(match: re.Match[str]) -> list[Value]:
    """Read the hour, the minute and the half of the day, which "9:00" leaves open."""
    hour = int(match["hour"])
    minute = int(match["minute"] or 0)
    half = match["half_after_minute"] or match["half"] or ""
    if not half and hour > 12:
        half = "pm"
    half_number = {"am": 0, "pm": 1}.get(half.lower())
    return [Value("time", (hour % 12, minute, half_number))]


def _read_quantity(match: re.Match[str]) -> list[Value]:
    amount, following = _amount_and_following_words(match)
    previous_word = _previous_word(match)
    unit = _unit(following)
    if match["currency"] or unit in _CURRENCIES:
        return [Value("money", (amount,))]
    if unit == "%":
        return [Value("percent", (amount,))]
    if unit in ("°", "degree"):
        return [Value("degrees", (amount,))]
    if unit in _BYTES_IN:
        return [Value("size", (amount * _BYTES_IN[unit],))]
    if unit in _SECONDS_IN:
        kind = "interval" if previous_word in ("every", "Every") else "duration"
        return [Value(kind, (amount * _SECONDS_IN[unit],))]
    return _read_without_unit(match, amount, previous_word, following)


def _read_without_unit(
    match: re.Match[str], amount: float, previous_word: str, following: list[str]
) -> list[Value]:
    """Read a version, a rate, a year or a count. "Postgres 15 replicas" may be two of those."""
    counted = _counted_things(following)
    name: frozenset[str] = frozenset()
    follows_a_name = False
    if previous_word and previous_word.lower() not in _NOT_UNITS:
        name = frozenset([terms.stem(previous_word.lower())[:STEM_LETTERS]])
        follows_a_name = _may_have_a_version(previous_word)

    parts = match["number"].replace(",", "").split(".")
    is_a_two_part_version = len(parts) == 2 and (follows_a_name or not counted)
    if match["version_mark"] or len(parts) > 2 or is_a_two_part_version:
        return [Value("version", tuple(map(float, parts)), name)]
    period = _PER_PERIOD.search(" ".join(following))
    if period and period[1] in _SECONDS_IN:
        return [Value("rate", (amount / _SECONDS_IN[period[1]],), counted)]
    if _YEAR.fullmatch(match["number"]) and not counted:
        return [Value("date", (amount,))]

    readings = []
    if follows_a_name:
        readings.append(Value("version", (amount,), name))
    if counted or not follows_a_name:
        readings.append(Value("count", (amount,), counted or name))
    return readings


def _may_have_a_version(word: str) -> bool:
    return word[0].isupper() or word.lower() in ("version", "release")


def _amount_and_following_words(match: re.Match[str]) -> tuple[float, list[str]]:
    """Return the amount, with any "k" or "million" in it, and the words from its unit on."""
    parts = match["number"].replace(",", "").split(".")
    amount = float(".".join(parts[:2]))
    if match["thousands"]:
        amount *= 1000
    words = (match["following"] or "").lower().replace("/", " per ").split()
    if words and words[0] in MULTIPLIERS:
        amount *= MULTIPLIERS[words.pop(0)]
    if words and words[0] in _UNIT_ADJECTIVES:
        words.pop(0)
    return amount, words


def _previous_word(match: re.Match[str]) -> str:
    words: list[str] = re.findall(r"[\w.+#]+", _lead_in(match))
    if not words:
        return ""
    return words[-1]


def _unit(following: list[str]) -> str:
    """Return the first of the words after a number, in the singular."""
    if not following:
        return ""
    if following[0] in ("s", "ms"):
        return following[0]
    return following[0].removesuffix("s")


def _counted_things(following: list[str]) -> frozenset[str]:
    """Return the stems of what a number counts, which is at most the next two words."""
    stems = set()
    for word in following[:2]:
        if word in _NOT_UNITS:
            break
        stems.add(terms.stem(word))
    return frozenset(stems)
