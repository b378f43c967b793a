"""A file that git left with conflict markers, as the two texts that it stands for."""

import re

from teamlore.markdown import lines, prose

_HUNK = re.compile(
    r"^<{7}(?: .*)?\n(?P<ours>(?:(?![<|=>]{7}).*\n)*)(?:\|{7}.*\n(?P<base>(?:(?![<=>]{7}).*\n)*))?"
    r"={7} *\n(?P<theirs>(?:(?![<>]{7}).*\n)*)>{7}(?: .*)?(?:\n|\Z)",
    re.M,
)
_DATED_LINE = re.compile(r"[-*] \[\d{4}-\d\d-\d\d\] [^\[]")
_TARGET = re.compile(r"\]\(([^)\s]+)\)")
# Approvals and counters change with every sighting, and are not what either side wrote.
_BOOKKEEPING = re.compile(
    r'\s*(?:verified:|- \{?by:|at:|digest:|<!-- teamlore:|"(?:frequency|lastSeen)":|[\[\]{},]*$)'
)


def has_markers(text: str) -> bool:
    return "<<<<<<<" in text and bool(_HUNK.search(text))


def side(text: str, which: str) -> str:
    """`ours` or `theirs`. Each gets all lines of a changelog, and all observations if nothing else is in conflict."""
    every = (
        line for hunk in _HUNK.finditer(text) for line in lines.split(hunk["ours"] + hunk["theirs"])
    )
    is_observations = all(map(prose.OBSERVATION.match, every))

    def chosen(hunk: re.Match[str]) -> str:
        both = lines.split(hunk["ours"] + hunk["theirs"])
        if is_observations or all(map(_DATED_LINE.match, both)):
            return "".join(
                sorted(
                    dict.fromkeys(both), key=lambda line: line.lstrip("-* ")[:12] * is_observations
                )
            )
        return hunk[which]

    return _HUNK.sub(chosen, text)


def content(text: str) -> set[str]:
    """Its lines that somebody wrote."""
    return {
        line.strip().removesuffix(",") for line in text.split("\n") if not _BOOKKEEPING.match(line)
    }


def only_adds(text: str, base: str) -> bool:
    """Not if one side kept a line of `base`, the text before both, that the other changed or removed."""
    mine, other = (content(_HUNK.sub(rf"\g<{which}>", text)) for which in ("ours", "theirs"))
    stated = content("".join(hunk["base"] or "" for hunk in _HUNK.finditer(text)))
    return not (mine ^ other) & content(base) and stated <= mine & other


def with_all_rows(text: str, base: str) -> str | None:
    """An index with both sides' rows. None where they disagree about one record, or about anything but rows."""
    hunks = [
        (lines.split(hunk["ours"]), lines.split(hunk["theirs"])) for hunk in _HUNK.finditer(text)
    ]
    for ours, theirs in hunks:
        mine, other = (
            {*_TARGET.findall("".join({*a} - {*b}))} for a, b in ((ours, theirs), (theirs, ours))
        )
        if mine & other:
            return None
    every = [line for hunk in hunks for one in hunk for line in one]
    if all(map(_is_a_row, every)):
        return _HUNK.sub(lambda hunk: _in_order(lines.split(hunk["ours"] + hunk["theirs"])), text)
    # A new section shares lines with the other side's, so only the common ancestor shows where each begins.
    if base and all(_is_a_row(line) or line.strip()[:1] in ("", "#", "[") for line in every):
        return lines.merged(base, side(text, "ours"), side(text, "theirs"), both_add=True)
    return None


def without_rival_rows(base: str, ours: str, theirs: str) -> str:
    """Theirs, less the rows that it added for a file that ours adds a row for too."""
    before = set(lines.split(base))
    added = (line for line in lines.split(ours) if line not in before and _is_a_row(line))
    listed = [set(_TARGET.findall(line)) for line in added if _TARGET.search(line)]
    rows = lines.split(theirs)
    return "".join(
        row
        for row in rows
        if row in before or not _is_a_row(row) or set(_TARGET.findall(row)) not in listed
    )


def _is_a_row(line: str) -> bool:
    return line.startswith("|") or (line.startswith(("- ", "* ")) and bool(_TARGET.search(line)))


def _in_order(rows: list[str]) -> str:
    """Dated rows stand newest first."""
    is_dated = all(re.match(r"\| *\d{4}-\d\d-\d\d", row) for row in rows)
    return "".join(
        sorted(dict.fromkeys(rows), key=lambda row: row.strip("| ")[:10] * is_dated, reverse=True)
    )
