"""The hook's entry point.

Whatever happens, it ends in time and with status 0, since any other status blocks some host.
"""

import _thread
import gc
import json
import os
import sys
import time

from teamlore.hook import projects
from teamlore.hook.turn import Turn
from teamlore.hosts import contract
from teamlore.model import visible
from teamlore.model.errors import TeamloreError
from teamlore.store import events
from teamlore.system.project import Project

# The hook gives up after this long, well within the timeout that `init` gives the hosts.
_DEADLINE_SECONDS = 5.0
# The module of this package whose `handle(turn)` answers each event.
_HANDLERS = {
    "start": "start",
    "prompt": "prompt",
    "before-tool": "tools",
    "after-tool": "tools",
    "stop": "stop",
    "end": "end",
}


def main() -> None:
    arguments = sys.argv[1:]
    if len(arguments) < 2:
        _print_usage()
        return
    host, event = arguments[:2]
    if host not in contract.HOSTS or event not in contract.EVENTS:
        _print_usage()
        return
    # The process ends within moments, and makes no garbage that is worth looking for.
    gc.disable()
    # An error is logged in the project of the last of these. The payload may add one.
    directories = ["."]
    _thread.start_new_thread(_exit_at_the_deadline, (host, event, directories))
    try:
        if answer := _answer(host, event, directories):
            sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n")
            sys.stdout.flush()
    except Exception as error:  # noqa: BLE001
        _log_error(host, event, directories[-1], error)
    # Everything is written. Tearing down the interpreter would take a tenth of the hook's time.
    os._exit(0)


def _print_usage() -> None:
    hosts = "|".join(contract.HOSTS)
    event_names = "|".join(contract.EVENTS)
    sys.stderr.write(f"usage: teamlore-hook {hosts} {event_names}\n")
    sys.stderr.write("A coding agent runs this; see: teamlore init\n")


def _answer(host: str, event: str, directories: list[str]) -> contract.Payload:
    """Read the host's payload, handle the event, and return the answer in the host's terms."""
    payload = _read_payload()
    if host == "claude":
        from teamlore.hosts import claude

        host = claude.real_host(payload)
    # `__import__` spares loading importlib.
    adapter = __import__(f"teamlore.hosts.{host}", fromlist=["read"])
    call = adapter.read(payload, event)
    call.directory = contract.native_path(call.directory)
    if not os.path.isdir(call.directory):
        call.directory = "."
    call.directory = os.path.realpath(call.directory)
    project = projects.of_session(call.directory)
    directories.append(project.directory)
    reply = _handle(host, call, project)
    return dict(adapter.answer(call, reply))


def _read_payload() -> contract.Payload:
    try:
        text = contract.decoded(sys.stdin.buffer.read())
        payload = json.loads(text or "{}")
    except (ValueError, RecursionError):
        message = "The host sent something that cannot be read as JSON."
        raise TeamloreError("bad-payload", message) from None
    if not isinstance(payload, dict):
        raise TeamloreError("bad-payload", "The host sent JSON that is not an object.")
    return payload


def _handle(host: str, call: contract.Call, project: Project) -> contract.Reply:
    handler = __import__(f"teamlore.hook.{_HANDLERS[call.event]}", fromlist=["handle"])
    try:
        reply: contract.Reply = handler.handle(Turn(project, host, call))
    except TeamloreError as error:
        _log_error(host, call.event, project.directory, error)
        # Once is enough to tell the person that memory is not arriving.
        if call.event == "start":
            return contract.Reply(message=f"teamlore: {visible.one_line(str(error))}")
        return contract.Reply()
    if Project.git_has_failed_in_this_process:
        message = "git failed or is too old, so the hook may have missed something."
        _log_error(host, call.event, project.directory, TeamloreError("git-failed", message))
    return reply


def _exit_at_the_deadline(host: str, event: str, directories: list[str]) -> None:
    time.sleep(_DEADLINE_SECONDS)
    error = TeamloreError("deadline", f"It gave up after {_DEADLINE_SECONDS:g} seconds.")
    _log_error(host, event, directories[-1], error)
    os._exit(0)


def _log_error(host: str, event: str, directory: str, error: Exception) -> None:
    if isinstance(error, TeamloreError):
        message = str(error)
    else:
        # A foreign error's text may quote the prompt, so only its kind and place are kept.
        message = f"{type(error).__name__} at {_where_raised(error)}"
    try:
        project = Project(directory)
        if project.keeps_state:
            events.log(project, "error", host=host, hook=event, message=message)
    except (OSError, TeamloreError):
        pass


def _where_raised(error: Exception) -> str:
    """Return the file and line of the error's innermost frame."""
    trace = error.__traceback__
    if trace is None:
        return ""
    while trace.tb_next:
        trace = trace.tb_next
    file_name = os.path.basename(trace.tb_frame.f_code.co_filename)
    return f"{file_name}:{trace.tb_lineno}"
