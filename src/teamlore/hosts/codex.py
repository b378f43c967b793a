"""Codex CLI. It speaks Claude Code's shapes, but does not say who wrote a prompt."""

from teamlore.hosts import claude
from teamlore.hosts.contract import Call, Payload, table

answer = claude.nested_answer


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    if call.native_event.endswith("Compact"):
        call.start = "none"
    call.reports_failures = False
    if (
        event == "stop"
        or (event == "after-tool" and call.action == "edit")
        or "commit" in call.command
    ):
        call.is_unattended = _was_started_by_exec(call.transcript)
    return call


def _was_started_by_exec(transcript: str) -> bool:
    from teamlore.hosts import live_transcript

    line = live_transcript.first_line_with(transcript, "session_meta")
    return table(line, "payload").get("source") == "exec"
