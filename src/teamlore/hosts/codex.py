"""Codex CLI. It speaks Claude Code's shapes, but does not say who wrote a prompt."""

from teamlore.hosts import claude
from teamlore.hosts.contract import Call, Payload

answer = claude.answer


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    if call.native_event.endswith("Compact"):
        call.start = "none"
    return call
