"""Reads and edits the lines of a watchlist, which teamlore, memory-keeper or a person wrote."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.layouts import gap_lists

# A person's bullet counts if it is in backticks, has a link, or is one word and maybe a remark.
_BULLET = re.compile(
    r"\s*[-*+] +(?:`(?P<quoted>[^`]+)`"
    r"|.*?(?P<url>https?://[^\s<>)]+)"
    r"|(?P<word>\S+)(?: +[-–—(].*)?\s*$)"
)
# Failing that, or in a table's row, a link or a document's path anywhere in it.
_URL_OR_PATH = re.compile(
    r"https?://[^\s<>)|]+"
    r"|(?<![^\s|`(])(?:[\w.~-]+(?:/[\w.-]*)+\.\w+|[\w-]+\.md)\b"
)
# A day after the word "swept", or at the start of a table's cell.
_DAY_SWEPT = re.compile(r"(?i)(?:swept\W{1,5}|\| *)(\d{4}-\d\d-\d\d)")
# Only this much of a line is searched.
_LINE_CHARACTERS = 5000
# A notice quotes this much of a bullet.
_QUOTED_CHARACTERS = 200


class Entry(NamedTuple):
    """This is a line that names a target. `data` is from its comment and its visible date."""

    line_number: int
    target: str
    data: dict[str, object]


def entries(lines: list[str]) -> Iterator[Entry]:
    for number, line in enumerate(lines):
        target = _target_in(line)
        if not target:
            continue
        data = gap_lists.data_in(line, f"{gap_lists.WATCHLIST}.md")
        visible_part = line[:_LINE_CHARACTERS].partition("<!--")[0]
        if day := _DAY_SWEPT.search(visible_part):
            data["swept"] = max(day[1], str(data.get("swept") or ""))
        yield Entry(number, target, data)


def _target_in(line: str) -> str | None:
    line = gap_lists.COMMENT.sub("", line[:_LINE_CHARACTERS])
    if bullet := _BULLET.match(line):
        return bullet["quoted"] or bullet["url"] or bullet["word"]
    if line.lstrip().startswith(("- ", "* ", "|")):
        if url_or_path := _URL_OR_PATH.search(line):
            return url_or_path[0]
    return None


def bullets_without_target(lines: list[str]) -> list[str]:
    """Return the words of each bullet that names nothing to open, such as a chat channel."""
    bullets = [line.strip() for line in lines if line.lstrip().startswith(("- ", "* "))]
    return [bullet[2:_QUOTED_CHARACTERS] for bullet in bullets if not _target_in(bullet)]


def has_target(lines: list[str], target: str) -> bool:
    return any(entry.target == target for entry in entries(lines))


def with_target(lines: list[str], target: str, days: int | None) -> list[str]:
    """Return the lines with a bullet for the target, or with new `days` on those that it has."""
    if not has_target(lines, target):
        comment = gap_lists.comment({"days": days})
        start = lines or ["# Watchlist", ""]
        return [*start, f"- `{target}`{comment}"]
    changed = list(lines)
    for entry in entries(lines):
        if entry.target == target and days:
            words = gap_lists.COMMENT.sub("", lines[entry.line_number])
            changed[entry.line_number] = words + gap_lists.comment(entry.data | {"days": days})
    return changed


def without_target(lines: list[str], target: str) -> list[str]:
    return [line for line in lines if _target_in(line) != target]
