"""Reads the entries of the queue of gaps, and joins the local ones with a keeper shelf's."""

import re
from typing import Any, NamedTuple

from teamlore.layouts import gap_lists
from teamlore.system.project import Project

Entry = dict[str, Any]
# In a local entry: the status that the keeper's file gave it when the entry was last written.
SHARED_STATUS = "shared_status"
_STATUSES = "|".join(gap_lists.STATUSES)
# `- [pending]`, which is how teamlore starts a line.
_LEADING_STATUS = re.compile(rf"(?i)^(?P<before>\s*[-*+] +\[)(?P<status>{_STATUSES})(?=\])")
# `- [x]`, which mutes a gap.
_TICK = re.compile(r"(?i)^(?P<before>\s*[-*+] +\[)x(?=\])")
# A status anywhere in a line: `[pending]`, `(pending)`, `| pending |` or `status: pending`.
_ANY_STATUS = re.compile(
    r"(?i)(?P<before>\[|\(|\|\s*`?|\bstatus\W{1,5})"
    rf"(?P<status>{_STATUSES})"
    r"(?P<after>(?:, diff-pending)?(?:\]|\)|`?\s*(?=\||$)|`?(?=[,;.])|(?= [-–—] )))"
)
_ITEM_OR_ROW_STARTS = ("- ", "* ", "|", "-\xa0", "*\xa0")
# How much of a person's line is read.
_LINE_CHARACTERS = 2000


class Listed(NamedTuple):
    """This is one file's lines, with its entries and their line numbers by key."""

    lines: list[str]
    entries: dict[str, Entry]
    places: dict[str, int]


def local(project: Project) -> Listed:
    """Return the queue in the local state."""
    lines = gap_lists.local_lines(project, gap_lists.GAPS)
    return _parse(lines, gap_lists.location(project, gap_lists.GAPS))


def shared(project: Project) -> Listed:
    """Return the keeper shelf's queue, which is empty where there is none."""
    lines = gap_lists.shared_lines(project, gap_lists.GAPS)
    return _parse(lines, gap_lists.shared_path(project, gap_lists.GAPS) or "")


def together(theirs: Listed, ours: Listed) -> dict[str, Entry]:
    """Return the whole queue, from the keeper shelf's entries and the local ones."""
    entries = dict(theirs.entries)
    for key, entry in ours.entries.items():
        if key in entries:
            entry = _joined(entries[key], entry)
        entries[key] = entry
    return entries


def _joined(theirs: Entry, ours: Entry) -> Entry:
    """Return the local entry, with the status from whichever side changed it last."""
    if SHARED_STATUS not in ours:
        # Each side has found this gap by itself.
        their_status_wins = ours["status"] not in gap_lists.CLOSED
    else:
        their_status_wins = ours[SHARED_STATUS] != theirs["status"]
    if their_status_wins:
        ours = ours | {"status": theirs["status"], "proposal": theirs.get("proposal")}
    traces = list(dict.fromkeys(traces_in(ours) + traces_in(theirs)))
    return ours | {"skips": theirs.get("skips", 0), "traces": traces}


def traces_in(entry: Entry) -> list[str]:
    """Return the hashes by which the entry's answer is recognised. Anyone may have edited them."""
    traces = entry.get("traces")
    if not isinstance(traces, list):
        return []
    return [trace for trace in traces if isinstance(trace, str)]


def with_status(line: str, status: str) -> str:
    """Return the line without its comment, and with this status wherever it had the old one."""
    line = gap_lists.COMMENT.sub("", line)
    if _LEADING_STATUS.match(line):
        return _LEADING_STATUS.sub(rf"\g<before>{status}", line)
    if _only_status(line):
        return _ANY_STATUS.sub(rf"\g<before>{status}\g<after>", _unticked(line), count=1)
    return _TICK.sub(rf"\g<before>{status}", line)


def _parse(lines: list[str], where: str) -> Listed:
    listed = Listed(lines, {}, {})
    for number, line in enumerate(lines):
        entry: Entry = gap_lists.data_in(line, where) or _handwritten_entry(line)
        if not all(isinstance(entry.get(name), str) for name in ("key", "kind", "text")):
            continue
        entry["status"] = _visible_status(line) or str(entry.get("status", "pending"))
        listed.entries[entry["key"]] = entry
        listed.places[entry["key"]] = number
    return listed


def _visible_status(line: str) -> str | None:
    """Return the status that a person sees on the line, which counts for more than its comment."""
    line = gap_lists.COMMENT.sub("", line)
    if _TICK.match(line):
        return "muted"
    match = _LEADING_STATUS.match(line) or _only_status(line)
    if match is None:
        return None
    return match["status"].lower()


def _only_status(line: str) -> re.Match[str] | None:
    """Return the status on the line, or None if it has none or several."""
    matches = list(_ANY_STATUS.finditer(_readable_part(line)))
    if len(matches) != 1:
        return None
    return matches[0]


def _readable_part(line: str) -> str:
    return line[:_LINE_CHARACTERS].replace("\xa0", " ")


def _unticked(line: str) -> str:
    return _TICK.sub(r"\g<before> ", line)


def _handwritten_entry(line: str) -> Entry:
    """Return the entry on a line by a person or by memory-keeper, which is empty if there is none.

    memory-keeper fixes no form, so any list item or table row with one status is an entry.
    """
    if not line.lstrip().startswith(_ITEM_OR_ROW_STARTS):
        return {}
    line = _unticked(_readable_part(line))
    status = _only_status(line)
    if status is None or "<!-- teamlore:" in line:
        return {}
    cells = _cells(f"{line[: status.start()]}|{line[status.end() :]}")
    if not cells:
        return {}
    from teamlore.model.gap import key_for  # The start hook loads it only for such a line.

    text, *remarks = cells
    return {
        "key": key_for(text),
        "kind": "note",
        "text": text,
        "note": "; ".join(remarks),
        "sources": [gap_lists.GAPS],
    }


def _cells(line: str) -> list[str]:
    """Return the parts of the line between its bars and dashes, apart from empty ones."""
    words = re.sub(r"^\W*", "", line)
    cells = [cell.strip(" \t`*,;") for cell in re.split(r"\|| [-–—] ", words)]
    return [cell for cell in cells if cell]
