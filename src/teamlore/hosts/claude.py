"""Claude Code's hook payloads. What `init` writes for a host is in `wiring.py`.

Copilot and Cursor also run Claude Code's hooks, with payloads of their own.
"""

from teamlore.hosts.contract import Call, Payload, Reply, text

_NATIVE_EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "before-tool": "PreToolUse",
    "after-tool": "PostToolUse",
}


def real_host(payload: Payload) -> str:
    """Return the host that has run one of Claude Code's hooks, judging by its payload."""
    if "conversation_id" in payload:
        return "cursor"
    if "timestamp" in payload:
        return "copilot"
    return "claude"


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    if event == "prompt" and not call.agent:
        source = text(payload, "source")
        if source == "user":
            call.author = "person"
        elif source:
            call.author = "machine"
    if call.native_event.endswith("Compact"):
        call.start = "none"  # SessionStart follows, and only that can add context.
    if event == "before-tool":
        call.takes_context = True
    return call


def answer(call: Call, reply: Reply) -> Payload:
    output: Payload = {}
    if fields := event_fields(reply):
        event_name = call.native_event or _NATIVE_EVENTS[call.event]
        output["hookSpecificOutput"] = {"hookEventName": event_name, **fields}
    if reply.message:
        output["systemMessage"] = reply.message
    return output | follow_up_fields(reply)


def event_fields(reply: Reply) -> Payload:
    """Return the keys that add context and that refuse a tool."""
    fields: Payload = {}
    if reply.context:
        fields["additionalContext"] = reply.context
    if reply.refusal:
        fields["permissionDecision"] = "deny"
        fields["permissionDecisionReason"] = reply.refusal
    return fields


def follow_up_fields(reply: Reply) -> Payload:
    """Return the keys that keep the agent from stopping."""
    if not reply.follow_up:
        return {}
    return {"decision": "block", "reason": reply.follow_up}
