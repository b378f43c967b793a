"""How a record looks in a list."""

import re
import shlex
from collections.abc import Iterator

from teamlore.cli.output import Styled, joined, styled
from teamlore.ops.views import Hit, Record

_ORDINARY = ("standard", "stable", "approved", "uncited", "current")
_ALARMING = ("deprecated", "edited", "expired", "disputed", "changed", "missing")


def marks(record: Record, *first: str | None) -> Styled:
    """The given facts, then whatever is out of the ordinary about the record."""
    states = (record.severity, record.status, record.review, record.freshness, "disputed" * record.disputed)
    words = [styled(word, "faint") for word in first if word]
    words += [styled(word, "warning" if word in _ALARMING else "faint") for word in states if word not in _ORDINARY]
    return joined(*words, between=styled(" · ", "faint"))


def hit(found: Hit) -> Iterator[str]:
    yield styled(found.title, "strong")
    yield joined("  ", styled(found.id, "name"), "  ", marks(found, found.type, found.date))
    if found.snippet != found.title:
        yield f"  {found.snippet}"
    for old in found.replaces:
        yield styled(f"  replaces “{old.title}” ({old.record})", "faint")
    if found.superseded_by:
        yield styled(f"  superseded by {', '.join(found.superseded_by)}", "warning")


def argument(text: str) -> str:
    """Quoted where needed, so that a suggested command is safe to paste whatever a file is called."""
    return text if re.fullmatch(r"\w[\w./:@+-]*", text) else shlex.quote(text)
