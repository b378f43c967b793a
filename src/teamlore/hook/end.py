"""The end of a conversation: notes it, and leaves the reading to a process that the host does not wait for."""

import json
import os

from teamlore.briefs.compose import mark
from teamlore.briefs.earlier import QUEUE
from teamlore.hook import child
from teamlore.hook.turn import Turn
from teamlore.hosts.contract import Reply


def handle(turn: Turn) -> Reply:
    project, call = turn.project, turn.call
    is_ours = project.keeps_state
    if (
        is_ours
        and call.session
        and not call.agent
        and turn.host != "cursor"
        and project.settings.episodes
    ):
        entry = os.path.join(project.make_state(QUEUE), mark(f"{turn.host} {call.session}"))
        with open(draft := f"{entry}.{os.getpid()}", "w", encoding="utf-8") as file:
            json.dump(
                {"host": turn.host, "session": call.session, "transcript": call.transcript}, file
            )
        os.replace(draft, f"{entry}.json")
        child.start(project, "_reflect")
    return Reply()
