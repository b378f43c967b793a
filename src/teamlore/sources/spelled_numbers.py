"""Rewrites the numbers and periods that a sentence spells out, such as "twice a year"."""

import re

_BELOW_TWENTY = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: number for number, word in enumerate(_BELOW_TWENTY.split())}
_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)}
MULTIPLIERS = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "dozen": 12}

# The longest come first, so that "sixty" is not read as "six".
_ANY_WORD = "|".join(sorted([*_NUMBERS, *MULTIPLIERS], key=len, reverse=True))
# For example: "eighty", "twenty-five" or "a hundred and ten".
_SPELLED_NUMBER = re.compile(
    r"(?ai)\b(?:a (?=hundred|thousand|million|dozen))?"
    rf"(?:{_ANY_WORD})(?:(?:[ -]|(?<=d) and )(?:{_ANY_WORD}))*\b"
)
# Each is a pattern and its replacement. They are applied in this order.
_PHRASES = (
    (r"\btwice[ -](?:yearly|a year)\b", "every 6 months"),
    (r"\bhalf an hour\b", "30 minutes"),
    (r"\b(?:a )?quarter of an hour\b", "15 minutes"),
    (r"\bhalf a (second|minute|day|year)\b", r"0.5 \1"),
    (r"\b(?:every|each) other (day|week|month)\b", r"every 2 \1s"),
    (
        r"\b(?:every|each|once an?) "
        r"(?=(?:second|minute|hour|day|night|week|fortnight|month|quarter|year)\b)",
        "every 1 ",
    ),
    (r"\b(hour|night|week|fortnight|month|quarter|year)ly\b", r"every 1 \1"),
    (r"\bdaily\b", "every 1 day"),
    (r"\bannual(?:ly)?\b", "every 1 year"),
    # "Java17" becomes "Java 17".
    (r"(?-i:(?<=[A-Z][A-Za-z]{2})|(?<=[A-Z][A-Za-z]{3}))(?=\d+\b)", " "),
    # "within a week" becomes "within 1 week".
    (
        r"\b(for|within|after|to|of|is|has|have|get|gets) an? (?:full |whole )?"
        r"(?=(?:minute|hour|day|week|fortnight|month|year)\b)",
        r"\1 1 ",
    ),
    (r"\ba single\b", "1"),
    (r"\btwice\b", "2 times"),
    (r"\bper ?cent\b", "%"),
    (r"\b(?:noon|midday)\b", "12:00"),
    (r"\bmidnight\b", "0:00"),
)


def in_digits(text: str) -> str:
    """Return the text with digits for its numbers: "every other week" is "every 2 weeks"."""
    for pattern, replacement in _PHRASES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return _SPELLED_NUMBER.sub(_digits_for, text)


def _digits_for(match: re.Match[str]) -> str:
    words = re.findall(_ANY_WORD, match[0].lower())
    just_before = match.string[max(0, match.start() - 2) : match.start()]
    if words[0] in MULTIPLIERS and re.search(r"\d $", just_before):
        return match[0]  # In "5 million", the word is read with the digits before it.
    total = 0
    group = 0  # What has been said since the last "thousand", "million" or "billion".
    for word in words:
        if word in _NUMBERS:
            group += _NUMBERS[word]
        elif MULTIPLIERS[word] < 1000:
            # The bound keeps "hundred hundred hundred ..." from growing without end.
            group = min(group or 1, 1000) * MULTIPLIERS[word]
        else:
            total += (group or 1) * MULTIPLIERS[word]
            group = 0
    return str(total + group)
