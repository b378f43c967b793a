"""Cursor. It takes context at the start and after a tool, but not with a prompt."""

from teamlore.hosts.contract import Call, Payload, Reply, flattened, table, without_empty


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    call.session = flattened(payload.get("conversation_id")) or call.session
    call.directory = call.directory or flattened(payload.get("workspace_roots")).partition("\n")[0]
    call.output = flattened(
        [call.output, table(payload, "tool_output"), payload.get("error_message")]
    )
    call.is_continuing |= (
        bool(payload.get("loop_count")) or payload.get("status", "completed") != "completed"
    )
    call.takes_context = event in ("start", "after-tool") and "error_message" not in payload
    if "trigger" in payload:
        call.start = "compacting"
    return call


def answer(call: Call, reply: Reply) -> Payload:
    if call.event == "prompt":
        return {"continue": True, "user_message": reply.message} if reply.message else {}
    return without_empty(
        additional_context=reply.context,
        permission=reply.refusal and "deny",
        agent_message=reply.refusal,
        user_message=reply.refusal,
        followup_message=reply.follow_up,
    )
