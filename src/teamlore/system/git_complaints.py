"""Reads what git says when it dies. It has one exit status for a fault and for a mere absence."""

import os
import re

from teamlore.model.messages import Message
from teamlore.system.project import Project

_NOT_THERE = re.compile(
    # A commit: there is none yet, or the name is from another clone.
    rb"bad revision|unknown revision|unable to resolve revision|cannot find revision"
    rb"|bad object (?!HEAD|refs/)|unable to parse object|not a tree object"
    rb"|[Nn]ot a valid (?:object|commit) name|Invalid (?:revision range|symmetric difference)"
    rb"|does not have any commits|no such ref: HEAD|log for .* is empty"
    rb"|no merge base|no upstream configured"
    # A path that is not in the commit, or not this repository's.
    rb"|no such path|outside repository|beyond a symbolic link|is in submodule"
    # A name for the committer.
    rb"|identity unknown"
)
# In a partial clone this is an object that git may not fetch. In any other it is damage.
_NOT_FETCHED = re.compile(
    rb"(?i)promisor remote|transport '.*' not allowed"
    rb"|(?:unable to|cannot|could not) read|(?:bad|missing) (?:tree|blob)"
)


def is_absence(project: Project, stderr: bytes) -> bool:
    """Say whether git died only because it was asked about something that is not there."""
    # With `--quiet`, that is the one cause of which git says nothing.
    if not stderr or _NOT_THERE.search(stderr):
        return True
    return bool(_NOT_FETCHED.search(stderr)) and bool(promisor_packs(project))


def promisor_packs(project: Project) -> list[str]:
    """Only a partial clone has these. git puts whatever it fetches into a new one."""
    if project.common_dir is None:
        return []
    packs = os.path.join(project.common_dir, "objects", "pack")
    try:
        return sorted(name for name in os.listdir(packs) if name.endswith(".promisor"))
    except OSError:
        return []


def quoted(stderr: bytes) -> str:
    """Return a message with git's first complaint."""
    return Message("git says: {reason}.", reason=_first_complaint(stderr))


def _first_complaint(stderr: bytes) -> str:
    for text in stderr.decode(errors="replace").splitlines():
        complaint = text.strip()
        if complaint and not complaint.startswith(("warning:", "hint:")):
            return complaint.removeprefix("fatal: ").rstrip(".")
    return Message("it failed")
