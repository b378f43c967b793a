"""Stops an agent from writing records itself, and from saying yes for the person."""

import os

from teamlore.hook.shell import Effects
from teamlore.layouts.shelves import shelf_named
from teamlore.system.project import Project

_PROPOSE = (
    "Use teamlore's `propose` tool, or `teamlore propose`, `edit` or `retire`."
    " A person then decides with `teamlore review`."
)
_ALWAYS_A_VERDICT = ("accept", "review", "reject", "undo", "_capture")
_A_VERDICT_WITH_YES = ("add", "init", "uninstall")


def refusal(project: Project, writes: list[str], effects: Effects) -> str:
    """`writes` are real locations."""
    shelf = shelf_named(project, None)
    for location in writes:
        if shelf.holds(f"{project.relative(location)}/".lower()):
            return f"Records in {shelf.folder}/ change only through review, so teamlore stopped this. {_PROPOSE}"
        if os.path.join(location, "").startswith(os.path.join(project.state, "")):
            return f"That is teamlore's inbox and local settings, which are the person's to change. {_PROPOSE}"
    if any(map(_is_a_verdict, effects.calls)) or (effects.calls and effects.sets_teamlore_variable):
        return f"That command would decide for the person, so teamlore stopped it. {_PROPOSE}"
    return ""


def verb(call: list[str]) -> str:
    """The subcommand, past `-C DIR` and the other common options."""
    pairs = zip(call, call[1:], strict=False)  # noqa: RUF007
    return next((word for previous, word in pairs if word[:1] != "-" and previous not in ("-C", "--format")), "")


def _is_a_verdict(call: list[str]) -> bool:
    if call[0] == "teamlore-hook":
        return "prompt" in call
    if call[-1] in ("--help", "-h") and len(call) <= 3:
        return False
    says_yes = "--yes" in call or "-y" in call
    return verb(call) in _ALWAYS_A_VERDICT or (
        verb(call) in _A_VERDICT_WITH_YES and says_yes and "--dry-run" not in call
    )
