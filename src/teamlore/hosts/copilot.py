"""GitHub Copilot CLI, which takes flat keys. VS Code runs the same hook files and takes nested ones."""

from teamlore.hosts import claude
from teamlore.hosts.contract import Call, Payload, Reply, flattened, without_empty


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    call.output = flattened([call.output, payload.get("toolResult"), payload.get("tool_result")])
    if "trigger" in payload:
        call.start = "compacting"
    return call


def answer(call: Call, reply: Reply) -> Payload:
    flat = without_empty(
        additionalContext=reply.context,
        permissionDecision=reply.refusal and "deny",
        permissionDecisionReason=reply.refusal,
        decision=reply.follow_up and "block",
        reason=reply.follow_up,
    )
    # Only the payloads that the two share name their event.
    return claude.answer(call, reply) | flat if call.native_event else flat
