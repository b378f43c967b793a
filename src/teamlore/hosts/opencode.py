"""OpenCode, whose hooks are JavaScript.

opencode.js passes on each handler's two arguments, `input` and `output`, and applies the answer.
"""

from teamlore.hosts.contract import Call, Payload, Reply, flattened, table, text


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    handler_input = table(payload, "input")
    handler_output = table(payload, "output")
    call.session = text(handler_input, "sessionID")
    call.tool = text(handler_input, "tool")
    call.arguments = table(handler_input, "args") or table(handler_output, "args")
    call.output = flattened([handler_output.get("output"), handler_output.get("content")])
    call.prompt = _typed_prompt(handler_output.get("parts"))
    call.has_error = bool(table(handler_output, "metadata").get("exit"))
    call.is_unattended = True  # No turn can follow its end, whoever is there.
    call.has_a_stop = False
    if payload.get("child"):
        call.author = "machine"
    return call


def _typed_prompt(parts: object) -> str:
    """Return a message's text, without the parts that OpenCode or a plugin has added."""
    if not isinstance(parts, list):
        return ""
    texts = []
    for part in parts:
        if isinstance(part, dict) and not part.get("synthetic"):
            texts.append(part.get("text"))
    prompt = flattened(texts)
    # `opencode run` wraps its argument in quotes.
    if prompt.startswith('"') and prompt.endswith('"'):
        return prompt[1:-1].replace('\\"', '"')
    return prompt


def answer(call: Call, reply: Reply) -> Payload:
    fields = {"context": reply.context, "message": reply.message, "refusal": reply.refusal}
    return {name: value for name, value in fields.items() if value}
