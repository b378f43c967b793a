"""Reads a file that git left with conflict markers as the two texts that it stands for."""

import re

from teamlore.markdown import lines, prose

_HUNK = re.compile(
    r"""(?mx)
    ^<{7} (?:[ ].*)? \n    (?P<ours>   (?: (?![<|=>]{7}) .*\n )* )
    (?: \|{7} .* \n        (?P<base>   (?: (?![<=>]{7})  .*\n )* ) )?
    ={7} [ ]* \n           (?P<theirs> (?: (?![<>]{7})   .*\n )* )
    >{7} (?:[ ].*)? (?:\n|\Z)
    """
)
# `- [2026-03-25] words`. An observation has its `[source]` after the date.
_CHANGELOG_LINE = re.compile(r"[-*] \[\d{4}-\d\d-\d\d\] [^\[]")
_DATED_ROW = re.compile(r"\| *\d{4}-\d\d-\d\d")
_LINK_TARGET = re.compile(r"\]\(([^)\s]+)\)")
# Approvals and counters change with every sighting, and are not what either side wrote.
_BOOKKEEPING = re.compile(
    r'\s*(?:verified:|- \{?by:|at:|digest:|<!-- teamlore:|"(?:frequency|lastSeen)":|[\[\]{},]*$)'
)


def has_markers(text: str) -> bool:
    return "<<<<<<<" in text and bool(_HUNK.search(text))


def side(text: str, which: str) -> str:
    """Return the text as `ours` or `theirs` has it.

    Each side gets all lines of a changelog, and all observations if nothing else is in conflict.
    """
    only_observations = all(prose.OBSERVATION.match(line) for line in _conflicting_lines(text))

    def resolve(hunk: re.Match[str]) -> str:
        both = _lines_of_both_sides(hunk)
        if only_observations:
            return "".join(sorted(both, key=_day_of_observation))
        if all(_CHANGELOG_LINE.match(line) for line in both):
            return "".join(both)
        return hunk[which]

    return _HUNK.sub(resolve, text)


def content(text: str) -> set[str]:
    """Return the lines that somebody wrote, without indentation or a comma at the end."""
    written = [line for line in text.split("\n") if not _BOOKKEEPING.match(line)]
    return {line.strip().removesuffix(",") for line in written}


def only_adds(text: str, base: str) -> bool:
    """Return False if one side changed or removed a line of `base` that the other side kept.

    `base` is the text before both. Where the markers show its lines too, both must have kept them.
    """
    ours = content(_HUNK.sub(r"\g<ours>", text))
    theirs = content(_HUNK.sub(r"\g<theirs>", text))
    on_one_side_only = ours ^ theirs
    if on_one_side_only & content(base):
        return False
    base_in_markers = "".join(hunk["base"] or "" for hunk in _HUNK.finditer(text))
    return content(base_in_markers) <= ours & theirs


def with_all_rows(text: str, base: str) -> str | None:
    """Return an index file with the rows of both sides.

    Return None if the sides disagree about one record, or about anything but rows.
    """
    if any(_disagrees_about_a_record(hunk) for hunk in _HUNK.finditer(text)):
        return None
    other_lines = [line for line in _conflicting_lines(text) if not _is_a_row(line)]
    if not other_lines:
        return _HUNK.sub(_rows_in_order, text)
    # A new section shares lines with the other side's new section, so only the common ancestor
    # shows where each begins.
    if base and all(_may_open_a_section(line) for line in other_lines):
        return lines.merged(base, side(text, "ours"), side(text, "theirs"), both_add=True)
    return None


def without_rival_rows(base: str, ours: str, theirs: str) -> str:
    """Return theirs, less the rows that it added for a file that ours adds a row for too."""
    base_lines = set(lines.split(base))

    def is_a_new_row(line: str) -> bool:
        return line not in base_lines and _is_a_row(line)

    our_targets = [_link_targets(line) for line in lines.split(ours) if is_a_new_row(line)]
    kept = []
    for line in lines.split(theirs):
        targets = _link_targets(line)
        is_a_rival = is_a_new_row(line) and targets and targets in our_targets
        if not is_a_rival:
            kept.append(line)
    return "".join(kept)


def _conflicting_lines(text: str) -> list[str]:
    conflicting = []
    for hunk in _HUNK.finditer(text):
        conflicting += _lines_of_both_sides(hunk)
    return conflicting


def _lines_of_both_sides(hunk: re.Match[str]) -> list[str]:
    """Return our lines and then theirs, each only once."""
    return list(dict.fromkeys(lines.split(hunk["ours"] + hunk["theirs"])))


def _disagrees_about_a_record(hunk: re.Match[str]) -> bool:
    """Return whether each side has a line of its own that links to the same file."""
    ours = set(lines.split(hunk["ours"]))
    theirs = set(lines.split(hunk["theirs"]))
    our_targets = _link_targets("".join(ours - theirs))
    their_targets = _link_targets("".join(theirs - ours))
    return bool(our_targets & their_targets)


def _rows_in_order(hunk: re.Match[str]) -> str:
    """Return the rows of both sides, newest first if they are dated."""
    rows = _lines_of_both_sides(hunk)
    if all(_DATED_ROW.match(row) for row in rows):
        rows.sort(key=_day_of_row, reverse=True)
    return "".join(rows)


def _is_a_row(line: str) -> bool:
    """Return whether the line is a row of a table, or a list item with a link."""
    if line.startswith("|"):
        return True
    return line.startswith(("- ", "* ")) and bool(_LINK_TARGET.search(line))


def _may_open_a_section(line: str) -> bool:
    """Return whether the line is blank, a heading, or starts with a link."""
    line = line.strip()
    return not line or line.startswith(("#", "["))


def _link_targets(text: str) -> set[str]:
    return set(_LINK_TARGET.findall(text))


def _day_of_observation(line: str) -> str:
    return line.lstrip("-* ")[: len("[YYYY-MM-DD]")]


def _day_of_row(row: str) -> str:
    return row.strip("| ")[: len("YYYY-MM-DD")]
