"""One session as each host would write it down or send it to a hook, and a snapshot of it."""

import json
from typing import Any, NamedTuple

from seeds.records import AT, json_lines


class _Call(NamedTuple):
    tool: str
    arguments: dict[str, str]
    output: str


_PROMPT = "Make the uploads pass. We decided to retry instead of waiting."
_TEST = "cd src && pytest -q tests/test_upload.py 2>&1 | tail -5"
_ERROR = (
    'File "src/upload.py", line 2, in send\n'
    "OSError: connection reset by peer\n"
    "Exit Code: 1\n"
    "1 failed"
)
_SCRIPT = (
    "cat src/upload.py; X=1 sed -i 's/a/b/' \"$(pwd)/a\" > out <<EOF\nx\nEOF\n"
    "uv run teamlore show a"
)
_PATCH = "*** Begin Patch\n*** Update File: src/upload.py\n*** End Patch"
_FAILING_TEST = _Call("bash", {"command": _TEST}, _ERROR)
_EDIT = _Call("edit", {"file_path": "src/upload.py", "input": _PATCH}, "")
_PASSING_TEST = _Call("bash", {"command": _TEST}, "1 passed")
_COMMIT = _Call("bash", {"command": "git commit -qm Retry"}, "")
_FIX = (_FAILING_TEST, _EDIT, _PASSING_TEST)
_FIX_AND_COMMIT = (*_FIX, _COMMIT)
_MILLISECONDS = 1772445600000  # The same moment as AT.


def _claude() -> str:
    def line(kind: str, **message: Any) -> Any:
        return {
            "type": kind,
            "sessionId": "s",
            "cwd": "/p",
            "timestamp": AT,
            "costUSD": 0.1,
            "message": message,
        }

    usage = {
        "input_tokens": 5,
        "output_tokens": 7,
        "cache_creation": {"ephemeral_1h_input_tokens": 3},
        "iterations": [{"type": "advisor_message", "model": "m", "input_tokens": 1}],
    }
    lines = [line("user", content=_PROMPT)]
    for number, call in enumerate(_FIX_AND_COMMIT):
        use = {"type": "tool_use", "id": f"t{number}", "name": call.tool, "input": call.arguments}
        result = {
            "type": "tool_result",
            "tool_use_id": f"t{number}",
            "content": [{"text": call.output}],
            "is_error": call is _FAILING_TEST,
        }
        lines.append(line("assistant", id=f"m{number}", model="m", usage=usage, content=[use]))
        lines.append(line("user", content=[result]))
    return json_lines(lines)


def _codex() -> str:
    def line(kind: str, **payload: Any) -> Any:
        return {"type": kind, "timestamp": AT, "payload": payload}

    counts = {"input_tokens": 9, "output_tokens": 7, "cached_input_tokens": 2}
    usage = {"total_token_usage": counts, "last_token_usage": counts}
    run = {
        "type": "CommandExecution",
        "command": ["bash", "-lc", _TEST],
        "aggregated_output": _ERROR,
    }
    items = (
        {"type": "UserMessage", "content": [{"text": _PROMPT}]},
        run | {"exit_code": 1, "status": "failed"},
        {"type": "FileChange", "changes": {"src/upload.py": {}}, "stderr": ""},
        {"type": "McpToolCall", "server": "teamlore", "tool": "search"},
        run | {"command": ["pytest", "-q"], "aggregated_output": "1 passed"},
    )
    lines = [
        line("session_meta", id="s", cwd="/p"),
        line("turn_context", model="m"),
        line("event_msg", type="token_count", info=usage),
    ]
    for item in items:
        lines.append(line("event_msg", type="item_completed", item=item))
    return json_lines(lines)


def _gemini() -> str:
    tool_calls = []
    for number, call in enumerate(_FIX_AND_COMMIT):
        tool_call = {
            "id": f"t{number}",
            "name": call.tool,
            "args": call.arguments,
            "status": "success",
            "timestamp": AT,
            "result": [{"functionResponse": {"response": {"output": call.output}}}],
        }
        tool_calls.append(tool_call)
    response = {
        "type": "gemini",
        "id": "g",
        "timestamp": AT,
        "model": "m",
        "tokens": {"input": 9, "output": 7, "cached": 2, "thoughts": 1},
        "toolCalls": tool_calls,
    }
    lines = [
        {"sessionId": "s", "projectHash": "abc"},
        {"type": "user", "id": "u", "timestamp": AT, "content": [{"text": _PROMPT}]},
        response,
        {"$set": {"lastUpdated": AT}},
    ]
    return json_lines(lines)


def _copilot() -> str:
    def event(kind: str, data: Any) -> Any:
        return {"type": kind, "timestamp": AT, "data": data}

    usage = {"model": "m", "inputTokens": 9, "outputTokens": 7, "cacheReadTokens": 2}
    events = [
        event("session.start", {"sessionId": "s", "context": {"cwd": "/p"}}),
        event("user.message", {"content": _PROMPT}),
        event("session.shutdown", {"modelMetrics": {"m": {"usage": usage}}}),
    ]
    for call in _FIX:
        start = {"toolCallId": "t", "toolName": call.tool, "arguments": call.arguments}
        completion = {
            "toolCallId": "t",
            "success": call is not _FAILING_TEST,
            "result": {"content": call.output},
            "error": {"message": "no"},
            "shellExecution": {"exitCode": 0},
        }
        events.append(event("tool.execution_start", start))
        events.append(event("tool.execution_complete", completion))
    events.append(event("session.usage_record", {"usage": usage}))
    return json_lines(events)


def _opencode() -> str:
    """Return the rows of its database, one a line."""

    def row(table: str, **data: Any) -> Any:
        return {
            "table": table,
            "id": "a",
            "message_id": "a",
            "session_id": "s",
            "time_created": _MILLISECONDS,
            "data": data,
        }

    tokens = {"input": 9, "output": 7, "cache": {"read": 2}}
    rows = [
        row("message", role="user"),
        row("part", type="text", text=_PROMPT),
        row("message", role="assistant", path={"cwd": "/p"}, tokens=tokens, cost=0.1, modelID="m"),
    ]
    for call in _FIX:
        state = {
            "status": "completed",
            "input": call.arguments,
            "output": call.output,
            "time": {"end": _MILLISECONDS},
            "metadata": {"exit": call is _FAILING_TEST},
        }
        rows.append(row("part", type="tool", tool=call.tool, state=state))
    return json_lines(rows)


TRANSCRIPTS = {
    "claude": _claude(),
    "codex": _codex(),
    "gemini": _gemini(),
    "copilot": _copilot(),
    "opencode": _opencode(),
}

_META = {"created": AT, "category": "context", "summary": "work", "branch": "main"}
SNAPSHOT = json.dumps({"meta": _META, "content": {"notes": ["Retry"], "step": 2}})
RETENTION = json.dumps({"system": {"retention": {"memory_days": 5}}})


def hook_inputs(host: str, event: str) -> list[str]:
    """Return what a host may send to the hook for this event."""
    common: dict[str, Any] = {
        "session_id": "s",
        "cwd": ".",
        "hook_event_name": "Event",
        "transcript_path": "t.jsonl",
        "source": "user",
    }
    if host == "cursor":
        common |= {"conversation_id": "s", "workspace_roots": ["."]}
    return [json.dumps(common | payload) for payload in _event_payloads(host, event)]


def _event_payloads(host: str, event: str) -> list[dict[str, Any]]:
    if event == "prompt":
        prompts = (
            f"<hook_context>a</hook_context> {_PROMPT} Always ask first.",
            "##decision: Retry uploads twice",
        )
        return [{"prompt": text, "output": {"parts": [{"text": text}]}} for text in prompts]
    if event.endswith("tool"):
        script = _Call("bash", {"command": _SCRIPT, "workdir": "."}, "File: a.md")
        read = _Call("read", {"path": "a"}, "")
        return [_tool_payload(host, call) for call in (_FAILING_TEST, _EDIT, script, read)]
    end_of_turn = {
        "last_assistant_message": _PROMPT,
        "prompt_response": _PROMPT,
        "stop_hook_active": False,
    }
    return [end_of_turn]


def _tool_payload(host: str, call: _Call) -> dict[str, Any]:
    if host == "opencode":
        return {
            "input": {"tool": call.tool, "args": call.arguments},
            "output": {"output": call.output},
        }
    if host == "copilot":
        return {
            "toolName": call.tool,
            "toolArgs": json.dumps(call.arguments),
            "toolResult": call.output,
        }
    return {"tool_name": call.tool, "tool_input": call.arguments, "tool_response": [call.output]}
