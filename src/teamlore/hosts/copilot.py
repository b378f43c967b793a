"""GitHub Copilot CLI, which takes Claude Code's keys at the top level.

VS Code runs the same hook files, and takes those keys nested as Claude Code does.
"""

from teamlore.hosts import claude
from teamlore.hosts.contract import Call, Payload, Reply, flattened


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    call.output = flattened([call.output, payload.get("toolResult"), payload.get("tool_result")])
    if "trigger" in payload:
        call.start = "compacting"
    return call


def answer(call: Call, reply: Reply) -> Payload:
    flat = claude.event_fields(reply) | claude.follow_up_fields(reply)
    # Only the payloads that the CLI shares with VS Code name their event.
    if call.native_event:
        return claude.answer(call, reply) | flat
    return flat
