"""The hook's entry point. Whatever happens, it ends in time and with status 0, since any other blocks some host."""

import _thread
import json
import os
import sys
import time

from teamlore.hook.turn import Turn
from teamlore.hosts import contract
from teamlore.model import visible
from teamlore.model.errors import TeamloreError
from teamlore.store import events
from teamlore.system.project import Project

_DEADLINE_SECONDS = 5.0
_HANDLERS = {
    "start": "start",
    "prompt": "prompt",
    "before-tool": "tools",
    "after-tool": "tools",
    "stop": "stop",
    "end": "end",
}


def main() -> None:
    host, event = (*sys.argv[1:], "", "")[:2]
    if host not in contract.HOSTS or event not in contract.EVENTS:
        hosts, known = "|".join(contract.HOSTS), "|".join(contract.EVENTS)
        sys.stderr.write(
            f"usage: teamlore-hook {hosts} {known}\nA coding agent runs this; see: teamlore init\n"
        )
        return
    place = ["."]
    _thread.start_new_thread(_watch, (host, event, place))
    try:
        if answer := _answer(host, event, place):
            sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n")
            sys.stdout.flush()
    except Exception as error:  # noqa: BLE001
        _log_error(host, event, place[0], error)
    # Everything is written. Tearing down the interpreter would take a tenth of the hook's time.
    os._exit(0)


def _answer(host: str, event: str, place: list[str]) -> contract.Payload:
    try:
        payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace") or "{}")
    except (ValueError, RecursionError):
        raise TeamloreError(
            "bad-payload", "The host sent something that cannot be read as JSON."
        ) from None
    if not isinstance(payload, dict):
        raise TeamloreError("bad-payload", "The host sent JSON that is not an object.")
    if host == "claude":
        from teamlore.hosts import claude

        host = claude.real_host(payload)
    # `__import__` spares loading importlib.
    adapter = __import__(f"teamlore.hosts.{host}", fromlist=["read"])
    call = adapter.read(payload, event)
    place[0] = call.directory if os.path.isdir(call.directory) else "."
    handler = __import__(f"teamlore.hook.{_HANDLERS[event]}", fromlist=["handle"])
    try:
        reply = handler.handle(Turn(Project(place[0]), host, call))
    except TeamloreError as error:
        _log_error(host, event, place[0], error)
        # Once is enough to tell the person that memory is not arriving.
        reply = contract.Reply(
            message=f"teamlore: {visible.one_line(str(error))}" if event == "start" else ""
        )
    return dict(adapter.answer(call, reply))


def _watch(host: str, event: str, place: list[str]) -> None:
    time.sleep(_DEADLINE_SECONDS)
    _log_error(
        host,
        event,
        place[0],
        TeamloreError("deadline", f"It gave up after {_DEADLINE_SECONDS:g} seconds."),
    )
    os._exit(0)


def _log_error(host: str, event: str, directory: str, error: Exception) -> None:
    """A foreign error's text may quote the prompt, so only its kind and place are kept."""
    trace, where = error.__traceback__, ""
    while trace:
        where, trace = (
            f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}",
            trace.tb_next,
        )
    message = (
        str(error) if isinstance(error, TeamloreError) else f"{type(error).__name__} at {where}"
    )
    try:
        project = Project(directory)
        if project.keeps_state:
            events.log(project, "error", host=host, hook=event, message=message)
    except (OSError, TeamloreError):
        pass
