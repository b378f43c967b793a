"""Notices when Claude Code saves a fact to its private notes, which no teammate will see."""

import re

from teamlore.hook import marks
from teamlore.hook.turn import Turn
from teamlore.hosts.contract import text

_SUGGESTED = "\0suggested to share a private note"
_SUGGESTION = (
    "That note is private to this machine, so the team and its other agents will not have it."
    " This repository keeps a team memory: if the note is a fact about the project, teamlore's"
    " `propose` tool or `teamlore propose` puts it before a person."
)
# `MEMORY.md` beside the notes is only their index.
_NOTE = r"/projects/[^/]+/memory/(?!MEMORY\.md$).+\.md$"
# A note of this type is about the person, and none of the team's business.
_ABOUT_THE_PERSON = r"(?m)^\s*type: [\"']?user\b"


def suggestion(turn: Turn, written: list[str]) -> str:
    """Return a suggestion to propose the note, once in a conversation, or else an empty text."""
    if turn.host != "claude" or turn.call.has_error:
        return ""
    outside = [location for location in written if turn.project.relative(location) is None]
    if not any(re.search(_NOTE, location.replace("\\", "/")) for location in outside):
        return ""
    if re.search(_ABOUT_THE_PERSON, text(turn.call.arguments, "content") or turn.call.output):
        return ""
    if not turn.has_records or not turn.project.settings.ask_at_stop:
        return ""
    if turn.conversation.has(marks.PROPOSED) or not turn.conversation.claim(_SUGGESTED):
        return ""
    # The stop hook need not ask about the same fact again.
    turn.conversation.claim(marks.ASKED)
    turn.log("stop", [], _SUGGESTION)
    return _SUGGESTION
