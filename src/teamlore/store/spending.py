"""This month's tokens as last counted, so that the start hook can compare them with the limit without counting."""

import contextlib
import os

from teamlore.model import dates
from teamlore.system.project import Project


def note(project: Project, tokens: int) -> None:
    with (
        contextlib.suppress(OSError),
        open(os.path.join(project.make_state("usage"), "month"), "w", encoding="ascii") as file,
    ):
        file.write(f"{dates.now()[:7]} {tokens}\n")


def warning(project: Project) -> str:
    if not (limit := project.settings.monthly_tokens):
        return ""
    with (
        contextlib.suppress(OSError, ValueError),
        open(os.path.join(project.state, "usage", "month"), encoding="ascii") as file,
    ):
        month, tokens = file.read().split()
        if month == dates.now()[:7] and int(tokens) > limit:
            return f"teamlore: {int(tokens):,} tokens this month, past the limit of {limit:,}. See: teamlore budget"
    return ""
