"""GitHub Copilot CLI, which takes Claude Code's keys at the top level.

VS Code runs the same hook files, and takes those keys nested as Claude Code does.
"""

import os

from teamlore.hosts import claude
from teamlore.hosts.contract import Call, Payload, Reply, flattened, table, text


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    call.output = flattened([call.output, payload.get("toolResult"), payload.get("tool_result")])
    if "trigger" in payload:
        call.start = "compacting"
    if text(payload, "source") == "resume":
        call.start = "resumed-without-brief"
    call.shows_messages = False
    is_after_an_edit = event == "after-tool" and call.action == "edit"
    if event == "stop" or is_after_an_edit or "commit" in call.command:
        call.is_unattended = _is_unattended(call.transcript or _transcript_of(call.session))
    return call


def _transcript_of(session: str) -> str:
    """Only the stop hook is told where the transcript is."""
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    return os.path.join(home, "session-state", os.path.basename(session), "events.jsonl")


def _is_unattended(transcript: str) -> bool:
    """Nothing but the system prompt tells a run with `-p` from one in a terminal."""
    from teamlore.hosts import live_transcript

    line = live_transcript.first_line_with(transcript, "system.message")
    introduction = text(table(line, "data"), "content").partition("\n")[0]
    return "non-interactive" in introduction


def answer(call: Call, reply: Reply) -> Payload:
    flat = claude.event_fields(reply) | claude.follow_up_fields(reply)
    # Only the payloads that the CLI shares with VS Code name their event.
    if call.native_event:
        return claude.nested_answer(call, reply) | flat
    return flat
