"""Gemini CLI."""

from teamlore.hosts.contract import Call, Payload, Reply, text

_NATIVE_EVENTS = {"start": "SessionStart", "prompt": "BeforeAgent", "after-tool": "AfterTool"}


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    # When it runs headless, what the start hooks said is put in front of the prompt.
    call.is_unattended = call.prompt.startswith("<hook_context>")
    while call.prompt.startswith("<hook_context>") and "</hook_context>" in call.prompt:
        call.prompt = call.prompt.partition("</hook_context>")[2].lstrip()
    # This one fires before every model call, whether or not anything is compressed.
    if call.native_event == "PreCompress":
        call.start = "none"
    # A resumed conversation has lost its first message, with all that the hooks had put there.
    if text(payload, "source") == "resume":
        call.start = "cleared"
    call.last_message = text(payload, "prompt_response")
    return call


def answer(call: Call, reply: Reply) -> Payload:
    output: Payload = {}
    if reply.context:
        output["hookSpecificOutput"] = {
            "hookEventName": _NATIVE_EVENTS[call.event],
            "additionalContext": _as_text(call, reply.context),
        }
    if reply.message:
        output["systemMessage"] = reply.message
    if reason := reply.refusal or reply.follow_up:
        output["decision"] = "deny"
        output["reason"] = reason
    return output


def _as_text(call: Call, context: str) -> str:
    """Keep an `@NAME` from bringing in a file, a resource or a sub-agent.

    A headless run reads the start hook's words as part of the person's prompt, where only a
    backslash makes an `@` plain. The other hooks' words are not read so.
    """
    if call.event == "start":
        return context.replace("@", "\\@")
    return context
