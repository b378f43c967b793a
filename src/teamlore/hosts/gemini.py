"""Gemini CLI."""

from teamlore.hosts.contract import Call, Payload, Reply, text, without_empty

_NATIVE = {"start": "SessionStart", "prompt": "BeforeAgent", "after-tool": "AfterTool"}


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    # Headless, what the start hooks said is put in front of the prompt.
    while call.prompt.startswith("<hook_context>") and "</hook_context>" in call.prompt:
        call.prompt = call.prompt.partition("</hook_context>")[2].lstrip()
    if call.native_event == "PreCompress":
        call.start = (
            "none"  # It fires before every model call, whether or not anything is compressed.
        )
    call.last_message = text(payload, "prompt_response")
    return call


def answer(call: Call, reply: Reply) -> Payload:
    reason = reply.refusal or reply.follow_up
    return without_empty(
        hookSpecificOutput=reply.context
        and {"hookEventName": _NATIVE[call.event], "additionalContext": reply.context},
        systemMessage=reply.message,
        decision=reason and "deny",
        reason=reason,
    )
