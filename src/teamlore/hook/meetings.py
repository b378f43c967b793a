"""Tells minutes, mails and transcripts from code and ordinary documentation."""

import os

from teamlore.layouts.rules import places

# These are mails or captions, whatever they are called.
_SURE_ENDINGS = (".eml", ".mbox", ".mbx", ".vtt", ".srt", ".sbv")
_CODE_FOLDERS = {"test", "tests", "__tests__", "testdata", "fixtures", "node_modules", "templates"}
_DOCUMENTATION_FOLDERS = {"doc", "docs", "documentation", "src"}
_DOCUMENTATION_WORDS = {"readme", "index", "template", "templates", "changelog", "release"}
_MEETING_WORDS = {"minutes", "meeting", "standup", "transcript", "retro", "retrospective"}
_MEETING_FOLDERS = {"minutes", *(f"{word}s" for word in _MEETING_WORDS)}
# These name a meeting or a mail only beside a date.
_DATED_WORDS = {"notes", "sync", "call", "weekly", "kickoff", "mail", "email", *_MEETING_FOLDERS}
_DATED_TITLE_WORDS = {"weekly", "kickoff", *_MEETING_WORDS}
_ATTENDANCE = {"attendees", "attendance", "attending", "present", "participants", "in attendance"}
_MEETING_TITLES = ("meeting notes", "meeting minutes", "minutes of ")
_HEAD_BYTES = 2000
# A text is a transcript if this many of its first lines start with a time and have a speaker.
_LEAST_TURNS = 3


def is_one(path: str, location: str) -> bool:
    """Say whether a file is minutes, a mail or a transcript, by its path and its first lines."""
    *folders, file_name = path.lower().split("/")
    name, ending = os.path.splitext(file_name)
    if places.of(path) or _CODE_FOLDERS.intersection(folders):
        return False
    if ending in _SURE_ENDINGS:
        return True
    if _DOCUMENTATION_WORDS & _words(" ".join([*folders[-1:], name])):
        return False
    # A Word file is never code, and its first lines are too costly to look at here.
    if ending == ".docx":
        return True
    is_dated = _has_a_year(path)
    if is_dated and (_MEETING_WORDS | _DATED_WORDS) & _words(" ".join([*folders[-2:], name])):
        return True
    # Hidden folders hold tools' prompts and forms.
    if any(folder.startswith(".") for folder in folders):
        return False
    # A manual may well have a page about meetings, or an example of a mail.
    if not is_dated and _DOCUMENTATION_FOLDERS.intersection(folders):
        return "minutes" in folders or _lists_attendance(_first_lines(location))
    if _MEETING_FOLDERS.intersection(folders) or _is_named_for_a_meeting(name):
        return True
    return _reads_like_one(_first_lines(location), is_dated)


def _words(text: str) -> set[str]:
    return set("".join(letter if letter.isalpha() else " " for letter in text).split())


def _has_a_year(path: str) -> bool:
    numbers = "".join(digit if digit.isdigit() else " " for digit in path).split()
    return any(len(number) in (4, 8) and number.startswith("20") for number in numbers)


def _is_named_for_a_meeting(name: str) -> bool:
    # A number before "minutes" makes it a duration, as in "start-in-5-minutes".
    before_minutes = name.partition("minutes")[0].rstrip("-_ ")
    if "minutes" in name and before_minutes[-1:].isdigit():
        return False
    return bool(_MEETING_WORDS & _words(name))


def _first_lines(location: str) -> list[str]:
    with open(location, "rb") as file:
        head = file.read(_HEAD_BYTES)
    encoding = "utf-16" if head.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return [line for line in head.decode(encoding, "replace").lower().splitlines() if line.strip()]


def _reads_like_one(lines: list[str], is_dated: bool) -> bool:
    if not lines:
        return False
    title = lines[0].strip("#* ")
    if title.startswith(("webvtt", *_MEETING_TITLES)) or title.endswith(_MEETING_TITLES):
        return True
    is_dated = is_dated or _has_a_year(title)
    if is_dated and _DATED_TITLE_WORDS & _words(title):
        return True
    is_a_mail = ":" in lines[0] and {"from", "subject"} <= set(map(_label, lines))
    return is_a_mail or _lists_attendance(lines) or sum(map(_is_a_turn, lines)) >= _LEAST_TURNS


def _lists_attendance(lines: list[str]) -> bool:
    # A bullet of that name is more likely a field in a reference.
    unlisted = [line for line in lines if not line.startswith((" ", "\t", "- ", "* "))]
    headed = [line for line in unlisted if ":" in line or line.startswith(("#", "**"))]
    return bool(_ATTENDANCE.intersection(map(_label, headed)))


def _label(line: str) -> str:
    return line.partition(":")[0].strip("#*_ ")


def _is_a_turn(line: str) -> bool:
    """Say whether a line is like "[10:02] Ana: Yes", "10:02 Ana: Yes" or "[Ana] 10:02:11"."""
    if not line.startswith("["):
        start, _, rest = line.expandtabs().partition(" ")
        return _is_a_time(start) and ": " in rest
    inside, _, rest = line[1:].partition("] ")
    return _is_a_time(rest.strip()) or (_is_a_time(inside) and ": " in rest)


def _is_a_time(text: str) -> bool:
    return ":" in text and text.replace(":", "").isdigit()
