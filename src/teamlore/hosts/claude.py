"""Claude Code. Copilot and Cursor also run the hooks in its settings file, with payloads of their own."""

from teamlore.hosts.contract import Call, Payload, Reply, text, without_empty

_NATIVE = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "before-tool": "PreToolUse",
    "after-tool": "PostToolUse",
}


def real_host(payload: Payload) -> str:
    return (
        "cursor"
        if "conversation_id" in payload
        else "copilot"
        if "timestamp" in payload
        else "claude"
    )


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    if event == "prompt" and not call.agent and (source := text(payload, "source")):
        call.author = "person" if source == "user" else "machine"
    if call.native_event.endswith("Compact"):
        call.start = "none"  # SessionStart follows, and only that can add context.
    call.takes_context |= event == "before-tool"
    return call


def answer(call: Call, reply: Reply) -> Payload:
    specific = without_empty(
        additionalContext=reply.context,
        permissionDecision=reply.refusal and "deny",
        permissionDecisionReason=reply.refusal,
    )
    return without_empty(
        hookSpecificOutput=specific
        and {"hookEventName": call.native_event or _NATIVE[call.event], **specific},
        systemMessage=reply.message,
        decision=reply.follow_up and "block",
        reason=reply.follow_up,
    )
