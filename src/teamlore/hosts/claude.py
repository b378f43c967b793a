"""Claude Code's hook payloads. What `init` writes for a host is in `wiring.py`.

Copilot and Cursor also run Claude Code's hooks, with payloads of their own.
"""

import os

from teamlore.hosts.contract import Call, Payload, Reply, text

_NATIVE_EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "before-tool": "PreToolUse",
    "after-tool": "PostToolUse",
    "stop": "Stop",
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
        elif not _is_unattended_by_its_environment():
            call.prompt_id = text(payload, "prompt_id")
    call.is_unattended = _is_unattended_by_its_environment()
    if event == "stop":
        call.is_unattended = _is_unattended(call, text(payload, "prompt_id"))
    if call.native_event.endswith("Compact"):
        call.start = "none"  # SessionStart follows, and only that can add context.
    if event == "before-tool":
        call.takes_context = True
    return call


def _is_unattended(call: Call, prompt_id: str) -> bool:
    # The variables are not documented, so without them the transcript is asked.
    if "CLAUDE_CODE_SESSION_ATTENDED" in os.environ or "CLAUDE_CODE_ENTRYPOINT" in os.environ:
        return _is_unattended_by_its_environment()
    from teamlore.hosts import live_transcript

    line = live_transcript.prompt_line(call.transcript, prompt_id)
    return text(line, "entrypoint").startswith("sdk")


def _is_unattended_by_its_environment() -> bool:
    if attended := os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"):
        return attended == "0"
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


def answer(call: Call, reply: Reply) -> Payload:
    # Context at a stop asks for another turn as a block does, but is not shown as a problem.
    if reply.follow_up:
        reply = Reply(context=reply.follow_up, message=reply.message)
    return nested_answer(call, reply)


def nested_answer(call: Call, reply: Reply) -> Payload:
    """Return the answer in the shape that Codex and VS Code have taken from Claude Code."""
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
