"""The numbers, dates and versions in a sentence, in a form in which equal ones are equal."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index import terms

MONTHS = "January February March April May June July August September October November December"
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: n for n, word in enumerate(_SMALL.split())} | {
    w: n * 10 for n, w in enumerate(_TENS.split(), 2)
}
_TIMES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "dozen": 12}
_WORD = "|".join(sorted((*_SPELLED, *_TIMES), key=len, reverse=True))
_SPELLED_RUN = re.compile(
    rf"(?ai)\b(?:a (?=hundred|thousand|million|dozen))?(?:{_WORD})(?:(?:[ -]|(?<=d) and )(?:{_WORD}))*\b"
)
_SECONDS = {
    "ms": 0.001,
    "millisecond": 0.001,
    "s": 1,
    "sec": 1,
    "second": 1,
    "min": 60,
    "minute": 60,
    "h": 3600,
}
_SECONDS |= {
    "hr": 3600,
    "hour": 3600,
    "day": 86400,
    "night": 86400,
    "week": 604800,
    "fortnight": 1209600,
}
_SECONDS |= {"month": 2592000, "quarter": 7776000, "year": 31104000}
_BYTES = {
    f"{p}{end}": 1000.0**n
    for n, pair in enumerate(("k kilo", "m mega", "g giga", "t tera"), 1)
    for p, end in zip((pair[0], pair[0], pair[2:]), ("b", "ib", "byte"), strict=True)
}
_PHRASES = (
    (r"\btwice[ -](?:yearly|a year)\b", "every 6 months"),
    (r"\bhalf an hour\b", "30 minutes"),
    (r"\b(?:a )?quarter of an hour\b", "15 minutes"),
    (r"\bhalf a (second|minute|day|year)\b", r"0.5 \1"),
    (r"\b(?:every|each) other (day|week|month)\b", r"every 2 \1s"),
    (
        r"\b(?:every|each|once an?) (?=(?:second|minute|hour|day|night|week|fortnight|month|quarter|year)\b)",
        "every 1 ",
    ),
    (r"\b(hour|night|week|fortnight|month|quarter|year)ly\b", r"every 1 \1"),
    (r"\bdaily\b", "every 1 day"),
    (r"\bannual(?:ly)?\b", "every 1 year"),
    (r"(?-i:(?<=[A-Z][A-Za-z]{2})|(?<=[A-Z][A-Za-z]{3}))(?=\d+\b)", " "),
    (
        r"\b(for|within|after|to|of|is|has|have|get|gets) an? (?:full |whole )?(?=(?:minute|hour|day|week"
        r"|fortnight|month|year)\b)",
        r"\1 1 ",
    ),
    (r"\ba single\b", "1"),
    (r"\btwice\b", "2 times"),
    (r"\bper ?cent\b", "%"),
    (r"\b(?:noon|midday)\b", "12:00"),
    (r"\bmidnight\b", "0:00"),
)
_MONTH = "|".join(f"{name}|{name[:3]}(?=\\.? \\d)|(?<=\\d ){name[:3]}" for name in MONTHS.split())
_DATE = re.compile(
    r"\b(?P<iso>\d{4}-\d\d-\d\d)\b|\b(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{_MONTH})\b(?:\.? (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?P<year>\d{{4}})\b)?"
    r"|\bQ(?P<quarter>[1-4])\b(?: (?P<of>\d{4}))?"
)
_WEEKDAY = re.compile(rf"(?ai)\b({'|'.join(DAYS.split())})s?\b")
_CLOCK = re.compile(r"(?i)\b(\d\d?)(?::(\d\d) ?([ap]m)?| ?([ap]m)| o'clock)\b")
_NUMBER = re.compile(
    r"(?P<money>[$€£])?(?<![\w#./:])(?<!\w-)(?P<v>v)?(?P<n>\d{1,3}(?:,\d{3}){1,6}(?:\.\d+)?|\d{1,15}(?:\.\d{1,9})*)"
    r"(?P<k>k\b)?(?![\d/]|(?:st|nd|rd|th)\b)(?=[ -]?(?P<unit>%|°|[A-Za-z]+(?:[ /][A-Za-z]+){0,3})?)"
)
_OLD = re.compile(
    r"(?i)\b(?:from|was|were|not|instead of|rather than|than the|old|no longer|replac\w+)(?: the| on| at| in| every)? $"
)
_MONEY = ("dollar", "euro", "pound", "usd", "eur", "gbp")
_NOT_UNITS = terms.STOP_WORDS | {
    "now",
    "per",
    "since",
    "today",
    "instead",
    "rather",
    "each",
    "every",
    "only",
    "until",
    "still",
}


class Value(NamedTuple):
    """Only values of one `kind` compare. A part of `amount` that is None agrees with anything.

    `about` has the words that it counts, or the one that it follows. `is_old` is the 30 in `from 30 to 60`.
    """

    kind: str
    amount: tuple[float | None, ...]
    about: frozenset[str] = frozenset()
    is_old: bool = False

    def agrees(self, other: "Value") -> bool:
        pairs = zip(self.amount, other.amount, strict=False)
        slack = (
            0.02 if self.kind in ("duration", "interval", "rate") else 0
        )  # A year is 12 months, and 365 days.
        return all(a is None or b is None or abs(a - b) <= slack * a for a, b in pairs)


def in_digits(text: str) -> str:
    for pattern, replacement in _PHRASES:
        text = re.sub(pattern, replacement, text, flags=re.I)
    return _SPELLED_RUN.sub(_number, text)


def _number(run: re.Match[str]) -> str:
    total = group = 0
    words = re.findall(_WORD, run[0].lower())
    if words[0] in _TIMES and re.search(r"\d $", run.string[max(0, run.start() - 2) : run.start()]):
        return run[0]
    for word in words:
        if word in _SPELLED:
            group += _SPELLED[word]
        elif _TIMES.get(word, 0) < 1000:
            group = min(group or 1, 1000) * _TIMES[word]
        else:
            total, group = total + (group or 1) * _TIMES[word], 0
    return str(total + group)


def found_in(text: str) -> list[Value]:
    text = in_digits(text)
    found: list[Value] = []
    for pattern, read in (
        (_DATE, _date),
        (_WEEKDAY, _weekday),
        (_CLOCK, _clock),
        (_NUMBER, _quantity),
    ):
        for match in pattern.finditer(text):
            old = _OLD.search(text[max(0, match.start() - 30) : match.start()])
            # `From May` starts something, unless a `to` follows.
            is_old = old and (not old[0].lower().startswith("from") or " to " in text)
            found += (value._replace(is_old=bool(is_old)) for value in read(match))
        text = pattern.sub("~", text)
    return found


def _date(match: re.Match[str]) -> Iterator[Value]:
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        yield Value("date", (year, (month + 2) // 3, month, day))
    elif match["quarter"]:
        yield Value("date", (int(match["of"] or 0) or None, int(match["quarter"])))
    elif match.start() or match[0] != "May":
        month = [name[:3] for name in MONTHS.split()].index(match["month"][:3]) + 1
        day = int(match["before"] or match["after"] or 0)
        yield Value("date", (int(match["year"] or 0) or None, (month + 2) // 3, month, day or None))


def _weekday(match: re.Match[str]) -> Iterator[Value]:
    yield Value("weekday", (DAYS.lower().split().index(match[1].casefold()),))


def _clock(match: re.Match[str]) -> Iterator[Value]:
    half = (match[3] or match[4] or "pm" * (int(match[1]) > 12)).lower()
    yield Value("time", (int(match[1]) % 12, int(match[2] or 0), {"am": 0, "pm": 1}.get(half)))


def _quantity(match: re.Match[str]) -> Iterator[Value]:
    digits, words = (
        match["n"].replace(",", ""),
        (match["unit"] or "").lower().replace("/", " per ").split(),
    )
    before = re.findall(r"[\w.+#]+", match.string[max(0, match.start() - 30) : match.start()])[-1:]
    amount = float(".".join(digits.split(".")[:2])) * (1000 if match["k"] else 1)
    if words and words[0] in _TIMES:
        amount *= _TIMES[words.pop(0)]
    words = words[words[:1] in (["business"], ["working"], ["calendar"], ["full"], ["more"]) :]
    unit = (words[0] if words[0] in ("s", "ms") else words[0].removesuffix("s")) if words else ""
    counted = words[: next((at for at, word in enumerate(words) if word in _NOT_UNITS), 2)][:2]
    period = re.search(r" (?:per|an?|each|every) (\w+)", " ".join(words))
    name = frozenset(
        terms.stem(word.lower())[:7] for word in before if word.lower() not in _NOT_UNITS
    )
    is_named = name and (before[0][0].isupper() or before[0].lower() in ("version", "release"))
    if match["money"] or unit in _MONEY:
        yield Value("money", (amount,))
    elif unit in ("%", "°", "degree"):
        yield Value("percent" if unit == "%" else "degrees", (amount,))
    elif unit in _SECONDS or unit in _BYTES:
        kind = (
            "size"
            if unit in _BYTES
            else "interval"
            if before[-1:] in (["every"], ["Every"])
            else "duration"
        )
        yield Value(kind, (amount * (_SECONDS | _BYTES)[unit],))
    elif match["v"] or digits.count(".") > 1 or ("." in digits and (is_named or not counted)):
        yield Value("version", tuple(map(float, digits.split("."))), name)
    elif period and period[1] in _SECONDS:
        yield Value("rate", (amount / _SECONDS[period[1]],), frozenset(map(terms.stem, counted)))
    elif re.fullmatch(r"20\d\d", match["n"]) and not counted:
        yield Value("date", (amount,))
    else:
        yield from [Value("version", (amount,), name)] * bool(is_named)
        yield from [Value("count", (amount,), frozenset(map(terms.stem, counted)) or name)] * bool(
            counted or not is_named
        )
