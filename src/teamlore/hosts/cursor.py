"""Cursor. It takes context at the start and after a tool, but not with a prompt."""

from teamlore.hosts.contract import Call, Payload, Reply, flattened, table


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    call.session = flattened(payload.get("conversation_id")) or call.session
    if not call.directory:
        roots = flattened(payload.get("workspace_roots"))
        call.directory = roots.partition("\n")[0]
    tool_output = table(payload, "tool_output")
    call.output = flattened([call.output, tool_output, payload.get("error_message")])
    was_cut_short = payload.get("status", "completed") != "completed"
    if was_cut_short or payload.get("loop_count"):
        call.is_continuing = True
    call.takes_context = event in ("start", "after-tool") and "error_message" not in payload
    if "trigger" in payload:
        call.start = "compacting"
    return call


def answer(call: Call, reply: Reply) -> Payload:
    if call.event == "prompt":
        if not reply.message:
            return {}
        return {"continue": True, "user_message": reply.message}
    output: Payload = {}
    if reply.context:
        output["additional_context"] = reply.context
    if reply.refusal:
        output["permission"] = "deny"
        output["agent_message"] = reply.refusal
        output["user_message"] = reply.refusal
    if reply.follow_up:
        output["followup_message"] = reply.follow_up
    return output
