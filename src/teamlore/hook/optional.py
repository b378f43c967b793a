"""Runs the parts of the start hook that the brief can do without.

A part that fails or is slow is left out and logged, so that it never costs the brief.
"""

import _thread
import time
from collections.abc import Callable

from teamlore.hook.turn import Turn
from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

_SECONDS_FOR_A_PART = 1.0
# No part is waited for later than this into the call, since the hook itself gives up at five.
_LAST_SECOND = 4.2


def text(turn: Turn, name: str, part: Callable[[Project], str]) -> str:
    """Return the part's text, or an empty one if it does not come."""
    texts = [""]
    do(turn, name, lambda project: texts.append(part(project)))
    return texts[-1]


def do(turn: Turn, name: str, part: Callable[[Project], None]) -> None:
    """Run the part, and wait for it a little. One that takes longer ends with the process."""
    seconds = min(_SECONDS_FOR_A_PART, turn.began + _LAST_SECOND - time.monotonic())
    if seconds <= 0:
        turn.log_an_error("start", f"It left out {name}: there was no time.")
        return
    is_running = _thread.allocate_lock()

    def run() -> None:
        try:
            part(turn.project)
        except TeamloreError as error:
            turn.log_an_error("start", f"It left out {name}: {error}")
        except Exception as error:  # noqa: BLE001
            # A foreign error's text may quote private words.
            turn.log_an_error("start", f"It left out {name}: {type(error).__name__}.")
        finally:
            is_running.release()

    is_running.acquire()
    _thread.start_new_thread(run, ())
    if not is_running.acquire(timeout=seconds):
        turn.log_an_error("start", f"It left out {name}: that took too long.")
