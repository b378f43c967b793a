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
_FAILED_TASK = r"(?s)<output-file>([^<]+\.output)</output-file>\s*<status>failed</status>"


def explain_result(turn: Turn, effects: Effects) -> str:
    """Return what is known about the error in a tool's result, if it holds one."""
    call = turn.call
    if not _may_report_an_error(call, effects):
        return ""
    # A call that succeeded may repeat its input, as a commit does with its message.
    echoed = ""
    if not call.may_have_failed and not effects.reads:
        echoed = _both_ends(flattened(call.arguments))
    return _explain(turn, _both_ends(call.output), echoed)


def explain_notification(turn: Turn) -> str:
    """Return what is known about the error of a background command, for which no hook fires."""
    failed = re.search(_FAILED_TASK, turn.call.prompt)
    if failed is None or not os.path.isfile(failed[1]):
        return ""
    try:
        with open(failed[1], "rb") as file:
            file.seek(max(0, os.path.getsize(failed[1]) - 2 * _OUTPUT_EDGE))
            output = file.read(2 * _OUTPUT_EDGE).decode(errors="replace")
    except OSError:
        return ""
    return _explain(turn, output, echoed="")


def _may_report_an_error(call: Call, effects: Effects) -> bool:
    """Say whether the output may be an error, rather than a file or record that quotes one."""
    if not call.output or "teamlore" in call.tool or effects.calls:
        return False
    if call.action == "shell":
        return not effects.only_quotes
    if call.action == "read":
        return any(path.endswith(LOG_ENDINGS) for path in call.paths)
    if call.action == "edit":
        return False
    return call.has_error or call.tool.lower().replace("_", "") not in _QUOTING_TOOLS


def _explain(turn: Turn, output: str, echoed: str) -> str:
    """Return the records about an error, or failing that an episode in which it was met."""
    request = turn.request("error", output)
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
