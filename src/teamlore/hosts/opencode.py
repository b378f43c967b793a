"""OpenCode, whose hooks are JavaScript: opencode.js passes each handler's two arguments on, and applies the answer."""

from teamlore.hosts.contract import Call, Payload, Reply, flattened, table, text, without_empty


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    given, result = table(payload, "input"), table(payload, "output")
    call.session = text(given, "sessionID")
    call.tool = text(given, "tool")
    call.arguments = table(given, "args") or table(result, "args")
    call.output = flattened([result.get("output"), result.get("content")])
    parts = result.get("parts")
    typed = (
        [part for part in parts if isinstance(part, dict) and not part.get("synthetic")]
        if isinstance(parts, list)
        else []
    )
    call.prompt = flattened([part.get("text") for part in typed])
    # `opencode run` wraps its argument in quotes.
    if call.prompt.startswith('"') and call.prompt.endswith('"'):
        call.prompt = call.prompt[1:-1].replace('\\"', '"')
    if payload.get("child"):
        call.author = "machine"
    return call


def answer(call: Call, reply: Reply) -> Payload:
    return without_empty(context=reply.context, message=reply.message, refusal=reply.refusal)
