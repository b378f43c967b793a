"""How a record looks in a list."""

import re
import shlex
from collections.abc import Iterator

from teamlore.cli.styles import Styled, joined, styled
from teamlore.cli.words import _, translated
from teamlore.lookup.search import Explanation
from teamlore.lookup.views import Citation, Hit, Record
from teamlore.model import citation as citations

_ORDINARY = ("standard", "stable", "approved", "uncited", "current")
_DIFF_LOOKS = {"+": "good", "-": "bad", "@": "faint"}
_ALARMING = ("deprecated", "edited", "expired", "disputed", "changed", "missing")


def marks(record: Record, *first: str | None) -> Styled:
    """The given facts, then whatever is out of the ordinary about the record."""
    states = (
        record.severity,
        record.status,
        record.review,
        record.freshness,
        "disputed" * record.disputed,
    )
    words = [styled(word, "faint") for word in first if word]
    words += [
        styled(word, "warning" if word in _ALARMING else "faint")
        for word in states
        if word not in _ORDINARY
    ]
    return joined(*words, between=styled(" · ", "faint"))


def hit(found: Hit, tie: str | None = None) -> Iterator[str]:
    yield styled(found.title, "strong")
    yield joined("  ", styled(found.id, "name"), "  ", marks(found, found.type, found.date, tie))
    if found.snippet != found.title:
        yield f"  {found.snippet}"
    for cited in found.citations:
        if cited.state != "holds":
            yield joined("  ", citation(cited))
    for old in found.replaces:
        yield styled(
            _("  replaces “{title}” ({record})", title=old.title, record=old.record), "faint"
        )
    if found.superseded_by:
        yield styled(
            _("  superseded by {superseded_by}", superseded_by=", ".join(found.superseded_by)),
            "warning",
        )


def explanation(why: Explanation) -> str:
    parts = " + ".join(f"{name} {value:.2f}" for name, value in why.parts.items())
    factors = "".join(
        _(", × {value} for {name}", value=value, name=name) for name, value in why.factors.items()
    )
    return _(
        "{parts}{factors}; shares {words}",
        parts=parts,
        factors=factors,
        words=", ".join(why.words) or _("no word"),
    )


def citation(cited: Citation) -> Styled:
    target = str(citations.Citation(cited.path, cited.symbol or "", cited.lines or ""))
    reason = translated(cited.reason) or (
        _("it is now {now}", now=cited.now) if cited.now != target else ""
    )
    state = styled(
        cited.state,
        "warning" if cited.state in _ALARMING else "good" if cited.state == "holds" else "faint",
    )
    return joined(state, " ", target, styled(reason and f": {reason}", "faint"))


def diff(text: str, line_numbers: bool) -> Iterator[Styled]:
    for number, line in enumerate(text.split("\n") if text else ()):
        if line_numbers or not line.startswith("@@"):
            yield styled(line, _DIFF_LOOKS.get(line[:1], "plain"))
        elif number:
            yield styled(" …", "faint")


def argument(text: str) -> str:
    """Quoted where needed, so that a suggested command is safe to paste whatever a file is called."""
    return text if re.fullmatch(r"\w[\w./:@+#-]*", text) else shlex.quote(text)
