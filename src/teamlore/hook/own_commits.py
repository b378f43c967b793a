"""Which commits were made in this checkout since the conversation began. git's reflog has them."""

import os

from teamlore.hook.turn import Turn
from teamlore.system.project import Project

_BEGINNING = "\0the length of the reflog when the conversation came to"
# What the reflog calls a commit that was made here, unlike one that was pulled or switched to.
_OWN_COMMITS = ("commit:", "commit (amend):", "commit (initial):", "revert:")


def note_the_beginning(turn: Turn) -> None:
    """Count the commits from now on as the conversation's own, unless it has been here before."""
    name = f"{_BEGINNING} {turn.project.root}"
    if not turn.project.git_dir or turn.conversation.has(name):
        return
    try:
        turn.conversation.add_note(name, {"reflog": reflog_size(turn.project)})
    except OSError:
        return  # The state is read-only.


def of_the_conversation(turn: Turn) -> list[str]:
    notes = turn.conversation.notes(f"{_BEGINNING} {turn.project.root}")
    if not notes:
        return []
    return [new for _, new in since(turn.project, notes[0]["reflog"])]


def since(project: Project, size: int) -> list[list[str]]:
    """Return HEAD before and after each commit that was made here since the reflog was so long."""
    try:
        with open(_reflog(project), "rb") as file:
            file.seek(size)
            entries = file.read().decode(errors="replace").split("\n")
    except OSError:
        return []
    own = [entry for entry in entries if entry.partition("\t")[2].startswith(_OWN_COMMITS)]
    return [entry.split(" ")[:2] for entry in own if entry.count(" ") > 2]


def reflog_size(project: Project) -> int:
    try:
        return os.path.getsize(_reflog(project))
    except OSError:
        return 0


def _reflog(project: Project) -> str:
    return os.path.join(project.git_dir or "", "logs", "HEAD")
