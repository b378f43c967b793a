"""Notes this month's tokens, so that the start hook can check the limit without counting them."""

import contextlib
import os

from teamlore.model import dates
from teamlore.system.project import Project

_FOLDER = "usage"
# Its one line is a month and a count, as in `2026-03 120000`.
_FILE = "month"


def note(project: Project, tokens: int) -> None:
    """Save the count for this month, if the disk allows it."""
    with contextlib.suppress(OSError):
        location = os.path.join(project.make_state(_FOLDER), _FILE)
        with open(location, "w", encoding="ascii") as file:
            file.write(f"{_this_month()} {tokens}\n")


def warning(project: Project) -> str:
    """Return a warning if the last count was past the monthly limit, or else an empty string."""
    limit = project.settings.monthly_tokens
    if not limit:
        return ""
    tokens = _noted_tokens(project)
    if tokens is None or tokens <= limit:
        return ""
    return (
        f"teamlore: {tokens:,} tokens this month, past the limit of {limit:,}. See: teamlore budget"
    )


def _noted_tokens(project: Project) -> int | None:
    """Return the last count, or None if there is no readable one for this month."""
    with contextlib.suppress(OSError, ValueError):
        with open(os.path.join(project.state, _FOLDER, _FILE), encoding="ascii") as file:
            month, tokens = file.read().split()
        if month == _this_month():
            return int(tokens)
    return None


def _this_month() -> str:
    return dates.now()[: len("YYYY-MM")]
