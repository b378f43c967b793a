"""A record's claim about code, and the verdict on it."""

import re
from typing import NamedTuple


class Citation(NamedTuple):
    """A whole file, one `symbol` in it, or its `lines` as `FIRST-LAST`."""

    path: str
    symbol: str = ""
    lines: str = ""
    fingerprint: str = ""

    def __str__(self) -> str:
        return self.path + (
            f"#{self.symbol}" if self.symbol else f":{self.lines}" if self.lines else ""
        )

    @property
    def span(self) -> tuple[int, int]:
        first, _, last = self.lines.partition("-")
        return int(first), int(last or first)


class Verdict(NamedTuple):
    """`now` is where the code is today, written like a citation. `line` is where it starts there, if known."""

    state: str
    now: str | None = None
    reason: str = ""
    line: int | None = None

    @property
    def path(self) -> str:
        return parse(self.now).path if self.now else ""


def parse(text: str) -> Citation:
    """Reads `PATH`, `PATH#SYMBOL` and `PATH:FIRST-LAST`, and the forges' and pytest's spellings of them."""
    if found := re.fullmatch(r"(.+?)(?::|#(?=L\d))L?(\d{1,9})(?:[-–]L?(\d{1,9}))?", text):
        return Citation(found[1], lines=f"{int(found[2])}-{int(found[3] or found[2])}")
    # The mark after a file's extension comes first, since a folder may be called `C#`.
    if found := re.fullmatch(
        r"(.+?\.\w+)(?:#|::)([^/]+(?:(?<=operator)/=?)?)", text
    ) or re.fullmatch(r"(.+?)#([^/]+)", text):
        return Citation(found[1], symbol=found[2])
    return Citation(text)


def to_replace(record: str, kept: list[str]) -> str:
    """The command that swaps a record's lost citations for another, and keeps the rest."""
    import shlex

    flags = "".join(f" --cite {shlex.quote(cited)}" for cited in kept)
    return f"teamlore edit {shlex.quote(record)} --clear cites{flags} --cite PATH#SYMBOL"
