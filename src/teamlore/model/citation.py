"""A record's claim about code, and the verdict on it."""

import re
from typing import NamedTuple

# `a.py:10`, `a.py:10-20` or `a.py#L10-L20`.
_WITH_LINES = r"(?P<path>.+?)(?::|#(?=L\d))L?(?P<first>\d{1,9})(?:[-–]L?(?P<last>\d{1,9}))?"
_WITH_SYMBOL = (
    # `a.py#name` or `a.py::name`. The mark after a file's extension is tried first, since a folder
    # may be called `C#`. The only symbols with a slash are C++'s `operator/` and `operator/=`.
    r"(?P<path>.+?\.\w+)(?:#|::)(?P<symbol>[^/]+(?:(?<=operator)/=?)?)",
    # `Makefile#name`.
    r"(?P<path>.+?)#(?P<symbol>[^/]+)",
)


class Citation(NamedTuple):
    """A whole file, one `symbol` in it, or its `lines` as `FIRST-LAST`.

    `owner` stands for the function or section that the lines were in.
    """

    path: str
    symbol: str = ""
    lines: str = ""
    fingerprint: str = ""
    owner: str = ""

    def __str__(self) -> str:
        if self.symbol:
            return f"{self.path}#{self.symbol}"
        if self.lines:
            return f"{self.path}:{self.lines}"
        return self.path

    @property
    def span(self) -> tuple[int, int]:
        """The numbers of the first and the last line."""
        first, _, last = self.lines.partition("-")
        return int(first), int(last or first)


class Verdict(NamedTuple):
    """How cited code compares with what the record saw.

    `now` is where the code is today, written like a citation, and `line` is where it starts there.
    A symbol that only got another name is `missing`, and `renamed_to` is its new citation.
    """

    state: str
    now: str | None = None
    reason: str = ""
    line: int | None = None
    renamed_to: str | None = None

    @property
    def path(self) -> str:
        """The file that has the code today, or an empty string."""
        if not self.now:
            return ""
        return parse(self.now).path


def parse(text: str) -> Citation:
    """Read `PATH`, `PATH#SYMBOL` or `PATH:FIRST-LAST`, also as GitHub and pytest spell them."""
    if match := re.fullmatch(_WITH_LINES, text):
        first = int(match["first"])
        last = int(match["last"] or match["first"])
        return Citation(match["path"], lines=f"{first}-{last}")
    for spelling in _WITH_SYMBOL:
        if match := re.fullmatch(spelling, text):
            return Citation(match["path"], symbol=match["symbol"])
    return Citation(text)


def to_replace(record: str, lost: Citation) -> str:
    """Return the command that swaps a record's lost citation for another."""
    import shlex

    place = shlex.quote(str(lost))
    return f"teamlore edit {shlex.quote(record)} --uncite {place} --cite PATH#SYMBOL"
