"""Tells what a mail says from what it quotes. Inline answers and forwarded text are its own.

The libraries for this keep only what is above the first quote, which loses both.
"""

import re
from typing import NamedTuple

from teamlore.sources.formats.mail_words import FORWARD_SUBJECT, FORWARDED, HEADERS_BY_LABEL, WROTE

# For example: "From: Ana", "*Von:* Ana" or "De : Ana". A comma follows the cell of a table.
_LABELLED = re.compile(r"\*?(?P<label>[^:：*]{1,20})[:：][*,]?(?P<value>.*)")
_MOST_HEADER_LINES = 40
# For example: "-----Original Message-----", or Outlook's line of underscores.
_RULE = re.compile(r"-{2,} ?[^-]{2,40}-{2,}|[-_]{10,}")
# Phones run the headers on after it.
_ORIGINAL_MESSAGE = re.compile(r"(?i)-+ ?Original Message ?-+(?:From:.*)?")
# Zoho writes "---- On 2 March 2026 16:22 Ana wrote ---".
_BETWEEN_DASHES = re.compile(r"-{3,} (.+) -{3,}")
_SIGNATURE_MARK = "-- "
# Outlook writes the sender, the date, the recipients and the subject.
_OUTLOOK_HEADER_LINES = 4
# Windows puts marks of direction between the parts of a time.
_TIME = re.compile(r"\d\u200e?[:.h]\u200e?\d\d\b")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.-]\d\d?[/.-]\d\d")
_ADDRESS = re.compile(r"\w@\w")
_LONGEST_INTRODUCTION = 300
_MOST_INTRODUCTION_LINES = 3
_LONGEST_FORWARD_MARK = 60
# Forwards within forwards are followed this deep. What is deeper is kept whole.
_MOST_FORWARDS = 20


class _Headers(NamedTuple):
    """These are the lines, such as "From:" and "Subject:", that head an earlier mail."""

    start: int
    end: int
    subject: str


class Part(NamedTuple):
    """These are one writer's lines: the sender's, or those of a mail that is forwarded."""

    lines: list[str]
    is_forwarded: bool


def own_parts(lines: list[str], subject: str, sender: str) -> list[Part]:
    """Return the lines that the mail itself says, and then those of each mail that it forwards."""
    parts: list[Part] = []
    while len(parts) < _MOST_FORWARDS:
        is_forwarded = bool(parts)
        is_a_forward = bool(FORWARD_SUBJECT.match(subject))
        lines = _with_a_forward_unquoted(lines, is_a_forward)
        headers = _first_headers(lines)
        if not headers:
            return [*parts, Part(_without_quotes(lines, is_a_forward), is_forwarded)]
        above, mark = _split_off_the_mark(lines[: headers.start])
        below = lines[headers.end :]
        own = _without_quotes(above, is_a_forward)
        if not is_a_forward and not _marks_a_forward(mark):
            own += _inline_answers(below, "" if is_forwarded else sender)
            return [*parts, Part(own, is_forwarded)]
        parts.append(Part(own, is_forwarded))
        lines = below
        subject = headers.subject
    return [*parts, Part(lines, is_forwarded=True)]


def _with_a_forward_unquoted(lines: list[str], is_a_forward: bool) -> list[str]:
    """Take the marks off the first quote if it is a forwarded mail, as Apple Mail writes one."""
    start = next((number for number, line in enumerate(lines) if _is_quoted(line)), None)
    if start is None or _first_headers(lines[:start]):
        return lines
    if WROTE.search(_first_words(lines[:start][::-1])):
        return lines  # This is a reply to a forward.
    unquoted = [line.removeprefix(">").removeprefix(" ") for line in lines[start:]]
    headers = _first_headers(unquoted[:_MOST_HEADER_LINES])
    if not headers:
        return lines
    before_the_headers, _ = _split_off_the_mark(unquoted[: headers.start])
    _, mark = _split_off_the_mark(lines[:start] + unquoted[: headers.start])
    if not any(map(str.strip, before_the_headers)) and (is_a_forward or _marks_a_forward(mark)):
        return lines[:start] + unquoted
    return lines


def _first_headers(lines: list[str]) -> _Headers | None:
    for start, line in enumerate(lines):
        # Thunderbird starts with the subject, Hotmail with the date, others with the sender.
        if _header_in(line)[0] in ("from", "subject", "date"):
            if headers := _headers_at(lines, start):
                return headers
        if headers := _headers_in_another_language(lines, start):
            return headers
    return None


def _headers_in_another_language(lines: list[str], start: int) -> _Headers | None:
    """Know Outlook's headers by their shape: an address, a time and more, each with a label."""
    if "@" not in lines[start]:
        return None
    values = []
    for line in lines[start : start + _MOST_HEADER_LINES]:
        labelled = _LABELLED.match(line.strip())
        if not labelled:
            break
        values.append(labelled["value"])
        # An HTML mail has no empty line after the subject, which is the first without an address.
        if len(values) >= _OUTLOOK_HEADER_LINES and "@" not in line:
            break
    if len(values) < _OUTLOOK_HEADER_LINES or not values[0].endswith((">", "]")):
        return None
    if not _is_dated(values[1]):
        return None
    return _Headers(start, start + len(values), values[-1])


def _headers_at(lines: list[str], start: int) -> _Headers | None:
    values: dict[str, str] = {}
    end = start
    for number, line in enumerate(lines[start : start + _MOST_HEADER_LINES], start):
        header, value = _header_in(line)
        if header in values:
            break
        if header:
            values[header] = value
            end = number + 1
        elif not line.strip():
            if "from" in values and "subject" in values:
                break
        elif "@" not in line and ";" not in line:  # A list of recipients may be wrapped.
            break
    if "from" in values and "subject" in values and len(values) > 2:
        return _Headers(start, end, values["subject"])
    # An empty subject may have no line.
    if list(values)[:3] == ["from", "date", "to"] and _is_dated(values["date"]):
        return _Headers(start, end, "")
    return None


def _header_in(line: str) -> tuple[str, str]:
    """Return the English name of the header on this line and its value, or two empty texts."""
    labelled = _LABELLED.match(line.strip())
    if not labelled:
        return "", ""
    return HEADERS_BY_LABEL.get(labelled["label"].strip().lower(), ""), labelled["value"]


def _split_off_the_mark(lines: list[str]) -> tuple[list[str], str]:
    """Return the lines without the last one, and that one, if it only announces an earlier mail."""
    for number in reversed(range(len(lines))):
        line = lines[number].strip()
        if _RULE.fullmatch(line) or _marks_a_forward(line):
            return lines[:number], line
        if line:
            break
    return lines, ""


def _marks_a_forward(line: str) -> bool:
    is_a_mark = len(line) < _LONGEST_FORWARD_MARK and line.endswith(("--", ":", "："))
    return is_a_mark and bool(FORWARDED.search(line))


def _inline_answers(earlier_mail: list[str], sender: str) -> list[str]:
    """Return the answers inside an earlier mail that follows its headers.

    Where no ">" marks the quote, as in Outlook, an answer starts with its writer's name or
    initials in brackets.
    """
    if _is_quoted(_first_words(earlier_mail)):
        return _without_quotes(earlier_mail, is_a_forward=False)
    names = sender.lower().split()
    if not names:
        return []
    initials = "".join(name[0] for name in names)
    tags = tuple(f"[{name}]" for name in (sender.lower(), names[0], initials))
    answers = []
    for line in map(str.strip, earlier_mail):
        if _header_in(line)[0] == "from":
            break  # The tags from here on are answers of an earlier round.
        if line.lower().startswith(tags):
            answers += ["", line.partition("]")[2].lstrip(": ")]
    return answers


def _without_quotes(lines: list[str], is_a_forward: bool) -> list[str]:
    """Return the lines without those that are quoted, or that say who wrote a quote."""
    own: list[str] = []
    is_indented_quote = False
    is_a_signature = False
    for number, line in enumerate(lines):
        is_a_signature = line == _SIGNATURE_MARK or (is_a_signature and bool(line.strip()))
        is_indented = line.startswith((" ", "\t"))
        if _is_quoted(line) or is_a_signature or (is_indented_quote and is_indented):
            own.append("")
            continue
        below = lines[number + 1 : number + _MOST_HEADER_LINES]
        if _marks_the_earlier_mail(line) and not is_a_forward:
            # Only where the quote is marked can there be answers within it.
            if any(map(_is_quoted, below[:_MOST_INTRODUCTION_LINES])):
                continue
            break
        own.append(line)
        if not line.rstrip().endswith((":", "：")):
            continue
        length = _introduction_length(own)
        introduction = " ".join(own[-length:])
        following = _first_words(below)
        if _is_quoted(following) and _introduces_a_quote(introduction):
            del own[-length:]
        elif _is_dated(introduction) and WROTE.search(introduction):
            # Some programs only indent the earlier mail, and some do not mark it at all.
            del own[-length:]
            # Yahoo indents this line too, and then only the quote's first line.
            is_indented_quote = following.startswith((" ", "\t")) and not is_indented
            if not is_indented_quote and not is_a_forward and _ADDRESS.search(introduction):
                break
    return own


def _marks_the_earlier_mail(line: str) -> bool:
    if _ORIGINAL_MESSAGE.fullmatch(line.strip()):
        return True
    is_between_dashes = _BETWEEN_DASHES.fullmatch(line.strip())
    return bool(is_between_dashes and _is_dated(line) and WROTE.search(line))


def _introduction_length(lines: list[str]) -> int:
    """Return over how many of the last lines one such as "On 2 March, Ana wrote:" is wrapped."""
    for length, line in enumerate(reversed(lines[-_MOST_INTRODUCTION_LINES:]), start=1):
        if not line.strip() or line.rstrip().endswith((".", "?", "!")):
            break
        if _is_dated(line):
            return length
    return 1


def _introduces_a_quote(text: str) -> bool:
    if len(text) > _LONGEST_INTRODUCTION:
        return False
    return _is_dated(text) or bool(_ADDRESS.search(text) or WROTE.search(text))


def _is_dated(text: str) -> bool:
    return len(text) <= _LONGEST_INTRODUCTION and bool(_TIME.search(text) and _YEAR.search(text))


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _first_words(lines: list[str]) -> str:
    return next((line for line in lines if line.strip()), "")
