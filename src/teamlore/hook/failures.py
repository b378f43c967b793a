"""Brings what is known about an error, once a tool or a background command has really met it."""

import os
import re

from teamlore.briefs import earlier
from teamlore.hook.turn import Turn
from teamlore.hosts.contract import Call, flattened
from teamlore.hosts.shell import Effects
from teamlore.hosts.shell.programs import LOG_ENDINGS

# An error is looked for in this many characters at each end of a tool's output.
_OUTPUT_EDGE = 30_000
# What these tools return is somebody's text about an error, and never the error itself.
# Their names are in small letters, without underscores.
_QUOTING_TOOLS_TEXT = """
grep glob grepsearch searchfilecontent rg codebasesearch semanticsearch toolsearch
websearch webfetch googlewebsearch
agent task spawnagent waitagent readagent invokeagent runsubagent sendmessage
skill activateskill
todowrite todoread writetodos updateplan taskcreate taskupdate taskget tasklist
askuserquestion askuser exitplanmode
"""
_QUOTING_TOOLS = _QUOTING_TOOLS_TEXT.split()
# A sub-agent's file holds its whole conversation, so that is left out.
_FAILED_COMMAND = (
    r"<output-file>([^<]+\.output)</output-file>\s*<status>failed</status>(?!\s*<summary>Agent)"
)
# A tool whose name starts so looks something up, unless that is what a command has printed.
_LOOKING_UP = ("get", "list", "search", "find", "read", "fetch", "view")
_FETCHING_OUTPUT = ("output", "log", "bash", "shell", "terminal")


def explain_result(turn: Turn, effects: Effects) -> str:
    """Return what is known about the error in a tool's result, if it holds one."""
    call = turn.call
    if not _may_report_an_error(call, effects):
        return ""
    output = _both_ends(call.output)
    if call.may_have_failed:
        return _explain(turn, "error", output)
    # A call that succeeded may repeat its input, as a commit does with its message.
    echoed = "" if effects.reads else _both_ends(flattened(call.arguments))
    return _explain(turn, "possible-error", output, echoed)


def explain_notification(turn: Turn) -> str:
    """Return what is known about the errors of background commands, for which no hook fires."""
    outputs = [_end_of(location) for location in re.findall(_FAILED_COMMAND, turn.call.prompt)]
    if not any(outputs):
        return ""
    return _explain(turn, "error", _both_ends("\n".join(outputs)))


def _end_of(location: str) -> str:
    if not os.path.isfile(location):
        return ""
    try:
        with open(location, "rb") as file:
            file.seek(max(0, os.path.getsize(location) - _OUTPUT_EDGE))
            return file.read(_OUTPUT_EDGE).decode(errors="replace")
    except OSError:
        return ""


def _may_report_an_error(call: Call, effects: Effects) -> bool:
    """Say whether the output may be an error, rather than a file or record that quotes one."""
    if not call.output or "teamlore" in call.tool:
        return False
    if call.action == "shell":
        if effects.calls and not call.has_error:
            return False
        return not effects.only_quotes
    if call.action == "read":
        return any(path.endswith(LOG_ENDINGS) for path in call.paths)
    if call.action == "edit":
        return False
    if call.has_error:
        return True
    name = call.tool.lower().rpartition("__")[2]
    if any(word in name for word in _FETCHING_OUTPUT):
        return True
    return name.replace("_", "") not in _QUOTING_TOOLS and not name.startswith(_LOOKING_UP)


def _explain(turn: Turn, kind: str, output: str, echoed: str = "") -> str:
    """Return the records about an error, or failing that an episode in which it was met."""
    request = turn.request(kind, output)
    request.echoed = echoed
    if records := turn.deliver(request):
        return records
    episode = earlier.met_before(turn.project, output, echoed)
    if not episode or turn.knows_the_error(output):
        return ""
    error_form, line = episode
    if not turn.context.claim(f"\0met {error_form}"):
        return ""
    turn.log("error", [], line)
    return line


def _both_ends(output: str) -> str:
    if len(output) < 2 * _OUTPUT_EDGE:
        return output
    return f"{output[:_OUTPUT_EDGE]}\n{output[-_OUTPUT_EDGE:]}"
