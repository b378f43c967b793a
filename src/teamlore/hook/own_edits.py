"""Asks the agent about the records that its own edits have put in doubt, each once.

It has just changed the code, so it can best say whether they still hold.
"""

import re
import time

from teamlore.hook import changed_files, marks, recall
from teamlore.hook.turn import Turn

CLOSING = (
    "For each, propose what is right, and a person will decide: `teamlore confirm ID` if it still"
    " holds, `teamlore edit ID --body TEXT` if it has changed, or `teamlore retire ID` if it no"
    " longer applies. If the record is right and the edit is a mistake, say so."
)
_OPENING = "Your edits have put these records of the team's memory (teamlore) in doubt."
_EDITED = "\0files edited since the last stop"
_COMMIT = r"\bgit\b[^\n;&|]{0,200}\bcommit\b"
# One request names no more than these.
_MOST_RECORDS = 5


def note(turn: Turn, paths: list[str]) -> str:
    """Remember the edited files. Where no stop can ask about them, return the request at once."""
    if not paths or not turn.has_records:
        return ""
    turn.conversation.add_note(_EDITED, {"paths": paths, "at": int(time.time())})
    if not _has_no_stop(turn) or not turn.call.takes_context:
        return ""
    # Looking takes a child process, which is too much after every edit.
    if set(paths).isdisjoint(recall.cited_paths(turn.project)):
        return ""
    return request(turn)


def before_a_commit(turn: Turn) -> str:
    """Return a reason to hold a commit back once, if no stop will ask about its edits."""
    if not _is_an_unattended_commit(turn):
        return ""
    text = request(turn)
    if not text:
        return ""
    return f"teamlore held this commit back once. The same command will now go through.\n{text}"


def after_a_commit(turn: Turn) -> str:
    """Return the request about what one command has both changed and committed."""
    if not _is_an_unattended_commit(turn) or not turn.call.takes_context:
        return ""
    return request(turn)


def _is_an_unattended_commit(turn: Turn) -> bool:
    return _has_no_stop(turn) and re.search(_COMMIT, turn.call.command) is not None


def _has_no_stop(turn: Turn) -> bool:
    return turn.call.is_unattended or turn.conversation.has(marks.UNATTENDED)


def request(turn: Turn) -> str:
    """Return the request about the edits since the last one, or "" if no record is in doubt."""
    lines = _lines_by_record(turn)
    named: dict[str, str] = {}
    for record_id, line in lines.items():
        if len(named) < _MOST_RECORDS and turn.conversation.claim(f"\0doubt {record_id}"):
            named[record_id] = line
    if not named:
        return ""
    parts = [_OPENING, *named.values()]
    if len(named) == _MOST_RECORDS and len(lines) > _MOST_RECORDS:
        parts.append("`teamlore list --doubtful` has the others.")
    text = "\n".join([*parts, CLOSING])
    turn.log("stop", list(named), text)
    return text


def _lines_by_record(turn: Turn) -> dict[str, str]:
    """Ask a child process about the files that tools have named, and those that git shows."""
    notes = turn.conversation.take_notes(_EDITED)
    changed = changed_files.since_the_prompt(turn)
    if not notes and not changed:
        return {}
    from teamlore.hook import child

    paths = {path for note in notes for path in note["paths"]} | set(changed)
    times = [note["at"] for note in notes]
    if began := changed_files.prompt_time(turn):
        times.append(int(began))
    uncommitted = {
        path: [_text(file.committed), _text(file.before)]
        for path, file in changed.items()
        if file.before != file.committed
    }
    question = {"paths": sorted(paths), "since": min(times), "uncommitted": uncommitted}
    lines: dict[str, str] = child.run(turn.project, "_doubts", question)["lines"]
    return lines


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")
