"""The process that looks into the history of some edits, and leaves a note for each fence."""

import contextlib
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from teamlore.history import commits, fence
from teamlore.history.fence import Fence
from teamlore.history.losses import Edit
from teamlore.hook import marks
from teamlore.hook.marks import Marks
from teamlore.model.errors import TeamloreError
from teamlore.store import events
from teamlore.system import detached, git
from teamlore.system.project import Project

# On a slow machine this process takes most of the hook's wait to start. Git still gets this long.
_LEAST_SECONDS = 0.08
# A note that comes any later would be about an edit that the agent has forgotten.
_MOST_SECONDS = 30
_LONGEST_LINE = 160


def main() -> None:
    question = json.load(sys.stdin)
    project = Project(".")
    _after(_MOST_SECONDS, _give_up)
    try:
        _look(project, question)
    except (OSError, TeamloreError):
        pass  # The state has become read-only, or the checkout is gone.
    except Exception as error:  # noqa: BLE001
        # A foreign error's text may quote the code, so only its kind is kept.
        message = type(error).__name__
        events.log(project, "error", host=question["host"], hook="fence", message=message)
    _let_the_hook_go()
    os._exit(0)


def _look(project: Project, question: dict[str, Any]) -> None:
    context = Marks(project, question["context"])
    edits = [Edit(*edit) for edit in question["edits"]]
    seconds_left = max(question["wait_until"] - time.time(), _LEAST_SECONDS)
    impatience = _after(seconds_left, _let_the_hook_go)
    head = git.commit_of(project) or "HEAD"
    found: dict[str, Fence] = {}
    for edit in edits:
        others = [other for other in edits if other is not edit]
        for crossed in fence.crossed_by(project, edit, others):
            if not context.has(marks.told_of(crossed.commit.id)):
                found.setdefault(crossed.commit.id, crossed)
    impatience.cancel()
    if not found:
        return
    # A rebase gives a commit another id, but keeps its time and subject.
    own = {(one.time, one.subject) for one in commits.by_ids(project, question["own_commits"])}
    fences = [one for one in found.values() if (one.commit.time, one.commit.subject) not in own]
    emptied = {edit.path for edit in edits if not edit.after}
    # All are kept, since some may turn out to have moved before they are told.
    for crossed in fences:
        circumstances = {
            "call": question["wait_until"],
            "head": head,
            "is_deleted": crossed.path in emptied,
        }
        context.add_note(marks.FENCES, _note(crossed) | circumstances)


def _note(crossed: Fence) -> dict[str, Any]:
    from teamlore.history import quoting

    subject, quote, line = quoting.without_secrets(crossed.commit, crossed.quote, crossed.line)
    return {
        "commit": crossed.commit.id,
        "date": crossed.commit.date,
        "subject": subject,
        "quote": quote,
        "place": f"{crossed.path}:{crossed.number}",
        "line": line[:_LONGEST_LINE],
        "path": crossed.path,
        "traces": crossed.traces,
    }


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.start()
    return timer


def _give_up() -> None:
    """End this process and the git that it waits for."""
    with contextlib.suppress(OSError):
        detached.end_with_children()
    os._exit(0)


def _let_the_hook_go() -> None:
    with contextlib.suppress(OSError):
        os.write(sys.stdout.fileno(), b"\n")


if __name__ == "__main__":
    main()
