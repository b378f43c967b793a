"""Which commits were made in this checkout since the conversation began. git's reflog has them."""

from teamlore.hook.turn import Turn
from teamlore.system import reflog

_BEGINNING = "\0the length of the reflog when the conversation came to"


def note_the_beginning(turn: Turn) -> None:
    """Count the commits from now on as the conversation's own, unless it has been here before."""
    name = f"{_BEGINNING} {turn.project.root}"
    if not turn.project.git_dir or turn.conversation.has(name):
        return
    try:
        turn.conversation.add_note(name, {"reflog": reflog.length(turn.project)})
    except OSError:
        return  # The state is read-only.


def of_the_conversation(turn: Turn) -> list[str]:
    notes = turn.conversation.notes(f"{_BEGINNING} {turn.project.root}")
    if not notes:
        return []
    return [new for _, new in reflog.commits_since(turn.project, notes[0]["reflog"])]
