"""The end of a conversation: queue it, for a process that the host does not wait for to read."""

import json
import os

from teamlore.briefs.earlier import QUEUE
from teamlore.briefs.request import mark
from teamlore.hook import capture, changed_files, child
from teamlore.hook.turn import Turn
from teamlore.hosts.contract import Reply
from teamlore.system import patient


def handle(turn: Turn) -> Reply:
    capture.settle(turn)
    if not turn.call.agent:
        changed_files.forget(turn)
    if _should_be_read(turn):
        _enqueue(turn)
        child.start(turn.project, "_reflect")
    return Reply()


def _should_be_read(turn: Turn) -> bool:
    if not turn.project.keeps_state or not turn.call.session:
        return False
    # teamlore has no reader for Cursor's transcripts.
    if turn.call.agent or turn.host == "cursor":
        return False
    return turn.project.settings.episodes


def _enqueue(turn: Turn) -> None:
    call = turn.call
    entry = {"host": turn.host, "session": call.session, "transcript": call.transcript}
    stem = os.path.join(turn.project.make_state(QUEUE), mark(f"{turn.host} {call.session}"))
    # The entry gets its `.json` name only when it is whole.
    draft = f"{stem}.{os.getpid()}"
    with open(draft, "w", encoding="utf-8") as file:
        json.dump(entry, file)
    patient.replace(draft, f"{stem}.json")
