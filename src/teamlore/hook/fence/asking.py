"""Works out the edits of a tool call, and has another process look into their history."""

import json
import os
import subprocess
import sys
import time

from teamlore.hook import marks, own_commits
from teamlore.hook.enforce import planned
from teamlore.hook.turn import Turn
from teamlore.hosts.edits import removes_lines
from teamlore.hosts.shell import Effects
from teamlore.system import detached, files
from teamlore.system.text import decode_loosely

_LOOK = (sys.executable, "-P", "-m", "teamlore.hook.fence.looking")
# A call that writes more files than this is a sweep, of which the first files are looked into.
_MOST_FILES = 20
# The hook waits for the history this long. What is found later is told by a later hook.
_WAIT_SECONDS = 0.2


def before_an_edit(turn: Turn, effects: Effects, paths: list[str]) -> None:
    """Ask about the edits whose result is plain, and keep a copy of the other files."""
    known, unknown = planned.changes(turn.project, effects, paths[:_MOST_FILES])
    edits = [[path, decode_loosely(old), decode_loosely(new)] for path, (old, new) in known.items()]
    if not unknown:
        _ask(turn, edits)
        return
    # A line may be moving between a file of each kind, so all wait until the tool has run.
    copies = {}
    for path in [*known, *unknown]:
        copies[path] = decode_loosely(files.read_code(turn.project, path))
    turn.context.add_note(marks.copies_for(turn.project, turn.call), copies)


def after_an_edit(turn: Turn) -> None:
    """Ask about the files that were copied before this call."""
    # Any earlier copies are from a call that was never run.
    for copies in turn.context.take_notes(marks.copies_for(turn.project, turn.call))[-1:]:
        edits = []
        for path, before in copies.items():
            now = files.read_code(turn.project, path)
            if now is not None or not os.path.lexists(turn.project.at(path)):
                edits.append([path, before, decode_loosely(now)])
        _ask(turn, edits)


def _ask(turn: Turn, edits: list[list[str]]) -> None:
    """Wait until the process has left its notes, or has said that git is slow."""
    if not any(removes_lines(old, new) for _, old, new in edits):
        return
    question = {
        "host": turn.host,
        "context": turn.context.name,
        "edits": edits,
        "wait_until": time.time() + _WAIT_SECONDS,
        "own_commits": own_commits.of_the_conversation(turn),
    }
    child = detached.start(_LOOK, turn.project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdin and child.stdout
    with child.stdin:
        child.stdin.write(json.dumps(question).encode())
    child.stdout.read(1)
