"""Cursor. It takes context at the start and after a tool, but not with a prompt.

It shows the person a message only when a prompt or a tool is stopped.
"""

from teamlore.hosts.contract import Call, Payload, Reply, flattened, table

# Cursor names an MCP tool without its server, so teamlore's are known by their own names.
_OUR_TOOLS = ("search", "get", "why", "propose", "write_memory", "edit_memory", "delete_memory")


def read(payload: Payload, event: str) -> Call:
    call = Call(payload, event)
    call.session = flattened(payload.get("conversation_id")) or call.session
    if not call.directory:
        roots = flattened(payload.get("workspace_roots"))
        call.directory = roots.partition("\n")[0]
    if call.tool.startswith("MCP:"):
        name = call.tool.removeprefix("MCP:")
        server = "teamlore" if name in _OUR_TOOLS else "unknown"
        call.tool = f"mcp__{server}__{name}"
    tool_output = table(payload, "tool_output") or payload.get("tool_output")
    exit_code = table(payload, "tool_output").get("exitCode")
    call.has_error = bool(exit_code or payload.get("error_message"))
    call.shows_messages = False
    call.output = flattened([call.output, tool_output, payload.get("error_message")])
    # `loop_count` would not do: it counts the follow-ups of the whole conversation.
    if payload.get("status", "completed") != "completed":
        call.is_continuing = True
    call.takes_context = event in ("start", "after-tool") and "error_message" not in payload
    if "trigger" in payload:
        call.start = "compacting"
    return call


def answer(call: Call, reply: Reply) -> Payload:
    if call.event == "prompt":
        if not reply.refusal:
            return {}
        return {"continue": False, "user_message": reply.refusal}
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
