"""How records, hits, citations and diffs look on a terminal."""

import re
import shlex
from collections.abc import Iterator, Sequence

from teamlore.cli.styles import Styled, joined, styled
from teamlore.cli.words import _, translated
from teamlore.lookup.search import Explanation
from teamlore.lookup.views import Citation, Hit, Record
from teamlore.model import citation as citations

_ORDINARY = ("standard", "stable", "approved", "uncited", "current")
_ALARMING = ("deprecated", "edited", "expired", "disputed", "doubtful", "changed", "missing")
_DIFF_LOOKS = {"+": "good", "-": "bad", "@": "faint"}
_NEEDS_NO_QUOTES = r"\w[\w./:@+#-]*"


def marks(record: Record, *first: str | None) -> Styled:
    """Return the given facts, then whatever is out of the ordinary about the record."""
    states = [record.severity, record.status, record.review, record.freshness]
    if record.disputed:
        states.append("disputed")
    if record.doubt == "high":
        states.append("doubtful")
    words = [styled(fact, "faint") for fact in first if fact]
    words += [styled(state, _look_of(state)) for state in states if state not in _ORDINARY]
    return joined(*words, between=styled(" · ", "faint"))


def _look_of(state: str) -> str:
    if state in _ALARMING:
        return "warning"
    if state == "holds":
        return "good"
    return "faint"


def doubts(record: Record) -> list[Styled]:
    """Return a line for each piece of evidence against the record."""
    look = "warning" if record.doubt == "high" else "faint"
    return [styled(translated(doubt.reason), look) for doubt in record.doubts]


def hit(record: Hit, relation: str | None = None) -> Iterator[str]:
    """Yield the lines for one hit. `relation` says what it has to do with a file, for `why`."""
    yield styled(record.title, "strong")
    facts = marks(record, record.type, record.date, relation)
    yield joined("  ", styled(record.id, "name"), "  ", facts)
    if record.snippet != record.title:
        yield f"  {record.snippet}"
    if record.doubt == "high":
        yield joined("  ", doubts(record)[0])
    for cited in record.citations:
        if cited.state != "holds":
            yield joined("  ", citation(cited))
    for old in record.replaces:
        note = _("replaces “{title}” ({record})", title=old.title, record=old.record)
        yield styled(f"  {note}", "faint")
    if record.superseded_by:
        note = _("superseded by {records}", records=", ".join(record.superseded_by))
        yield styled(f"  {note}", "warning")


def how_to_read(record: Record) -> Styled:
    """Return the hint that ends a list of hits."""
    return styled(_("Read one with: teamlore show {id}", id=argument(record.id)), "faint")


def section(heading: str, lines: Sequence[str]) -> list[str]:
    """Return the lines under a blank line and a heading, or nothing if there are none."""
    if not lines:
        return []
    return ["", styled(heading, "strong"), *lines]


def explanation(why: Explanation) -> str:
    """Return a score's sum, its factors and the shared words, on one line."""
    parts = " + ".join(f"{name} {value:.2f}" for name, value in why.parts.items())
    factors = ""
    for name, value in why.factors.items():
        factors += _(", × {value} for {name}", value=value, name=name)
    words = ", ".join(why.words) or _("no word")
    return _("{parts}{factors}; shares {words}", parts=parts, factors=factors, words=words)


def citation(cited: Citation) -> Styled:
    """Return a citation's state and target, and what has happened to the code."""
    target = str(citations.Citation(cited.path, cited.symbol or "", cited.lines or ""))
    line = joined(styled(cited.state, _look_of(cited.state)), " ", target)
    reason = translated(cited.reason)
    if not reason and cited.now != target:
        reason = _("it is now {place}", place=cited.now)
    if reason:
        return joined(line, styled(f": {reason}", "faint"))
    return line


def diff(text: str, line_numbers: bool) -> Iterator[Styled]:
    """Yield a diff's lines in colour. Without line numbers, an ellipsis separates the hunks."""
    if not text:
        return
    for index, line in enumerate(text.split("\n")):
        if line_numbers or not line.startswith("@@"):
            yield styled(line, _DIFF_LOOKS.get(line[:1], "plain"))
        elif index > 0:
            yield styled(" …", "faint")


def argument(text: str) -> str:
    """Quote a text if needed, so that a suggested command is safe to paste whatever it holds."""
    if re.fullmatch(_NEEDS_NO_QUOTES, text):
        return text
    return shlex.quote(text)
