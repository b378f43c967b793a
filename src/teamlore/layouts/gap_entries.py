"""Reads the entries of the queue of gaps, and joins the local ones with a keeper shelf's."""

import re
from typing import Any, NamedTuple

from teamlore.layouts import gap_lists
from teamlore.system.project import Project

Entry = dict[str, Any]
# In a local entry: the status that the keeper's file gave it when the entry was last written.
SHARED_STATUS = "shared_status"
_STATUSES = "|".join(gap_lists.STATUSES)
_LEADING = re.compile(rf"(?i)^(\s*[-*+] +\[)({_STATUSES})(?=\])")
_TICK = re.compile(r"(?i)^(\s*[-*+] +\[)x(?=\])")
_MARK = re.compile(
    rf"(?i)(\[|\(|\|\s*`?|\bstatus\W{{1,5}})({_STATUSES})"
    r"((?:, diff-pending)?(?:\]|\)|`?\s*(?=\||$)|`?(?=[,;.])|(?= [-–—] )))"
)
_LONGEST = 2000


class Listed(NamedTuple):
    """This is one file's lines, with its entries and their line numbers by key."""

    lines: list[str]
    entries: dict[str, Entry]
    places: dict[str, int]


def local(project: Project) -> Listed:
    """Return the queue in the local state."""
    lines = gap_lists.local_lines(project, gap_lists.GAPS)
    return _parsed(lines, gap_lists.location(project, gap_lists.GAPS))


def shared(project: Project) -> Listed:
    """Return the keeper shelf's queue, which is empty where there is none."""
    lines = gap_lists.shared_lines(project, gap_lists.GAPS)
    return _parsed(lines, gap_lists.shared_path(project, gap_lists.GAPS) or "")


def together(theirs: Listed, ours: Listed) -> dict[str, Entry]:
    """Return the whole queue, from the keeper shelf's entries and the local ones."""
    entries = dict(theirs.entries)
    for key, entry in ours.entries.items():
        if key in entries:
            entry = _joined(entries[key], entry)
        entries[key] = entry
    return entries


def _joined(theirs: Entry, ours: Entry) -> Entry:
    """Take the local words, and the status from whichever side changed it last."""
    if SHARED_STATUS not in ours:
        # Each side has found this gap by itself.
        is_theirs = ours["status"] not in gap_lists.CLOSED
    else:
        is_theirs = ours[SHARED_STATUS] != theirs["status"]
    if is_theirs:
        ours = ours | {"status": theirs["status"], "proposal": theirs.get("proposal")}
    return ours | {"skips": theirs.get("skips", 0)}


def with_status(line: str, status: str) -> str:
    """Return the line without its comment, and with this status wherever it had the old one."""
    line = gap_lists.COMMENT.sub("", line)
    if _LEADING.match(line):
        return _LEADING.sub(rf"\g<1>{status}", line)
    if _only_mark(line):
        line = _TICK.sub(r"\g<1> ", line)
        return _MARK.sub(rf"\g<1>{status}\g<3>", line, count=1)
    return _TICK.sub(rf"\g<1>{status}", line)


def _parsed(lines: list[str], where: str) -> Listed:
    listed = Listed(lines, {}, {})
    for number, line in enumerate(lines):
        entry: Entry = gap_lists.data_in(line, where) or _adopted(line)
        if not all(isinstance(entry.get(name), str) for name in ("key", "kind", "text")):
            continue
        entry["status"] = _typed_status(line) or str(entry.get("status", "pending"))
        listed.entries[entry["key"]] = entry
        listed.places[entry["key"]] = number
    return listed


def _typed_status(line: str) -> str | None:
    """Return the status that a person sees on the line, which counts for more than its comment."""
    line = gap_lists.COMMENT.sub("", line)
    if _TICK.match(line):
        return "muted"
    found = _LEADING.match(line) or _only_mark(line)
    return found[2].lower() if found else None


def _only_mark(line: str) -> re.Match[str] | None:
    marks = list(_MARK.finditer(line[:_LONGEST].replace("\xa0", " ")))
    return marks[0] if len(marks) == 1 else None


def _adopted(line: str) -> Entry:
    """Read a line by a person or by memory-keeper, which fixes no form. Its status is the sign."""
    if not line.lstrip().startswith(("- ", "* ", "|", "-\xa0", "*\xa0")):
        return {}
    line = _TICK.sub(r"\g<1> ", line[:_LONGEST].replace("\xa0", " "))
    mark = _only_mark(line)
    if not mark or "<!-- teamlore:" in line:
        return {}
    rest = re.sub(r"^\W*", "", f"{line[: mark.start()]}|{line[mark.end() :]}")
    cells = (cell.strip(" \t`*,;") for cell in re.split(r"\|| [-–—] ", rest))
    parts = [cell for cell in cells if cell]
    if not parts:
        return {}
    from teamlore.model.gap import key_for  # The start hook loads it only for such a line.

    return {
        "key": key_for(parts[0]),
        "kind": "note",
        "text": parts[0],
        "note": "; ".join(parts[1:]),
        "sources": [gap_lists.GAPS],
    }
