"""Refusals, sub-agents, background commands and the person's own commands, host by host."""

import json
import os
from pathlib import Path

import pytest

BLOCKED = "error: push blocked by branch protection"


def at(second):
    return f"2026-03-02T10:00:{second:02}.000Z"


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    timed = [{"timestamp": at(n), "id": f"l{n}"} | line for n, line in enumerate(lines)]
    path.write_text("".join(json.dumps(line) + "\n" for line in timed))
    return path


@pytest.fixture
def told(repo, tmp_path):
    """Return a function that gives the outcome and the events of a transcript with these lines."""

    def tell(*lines):
        episode = repo.json("reflect", str(write(tmp_path / "s.jsonl", lines)))["episode"]
        return episode["outcome"], [event["content"] for event in episode["events"]]

    return tell


def copilot(kind, agent=None, **data):
    return {"type": kind, "data": data, "agentId": agent}


def copilot_call(tool, arguments, output, agent=None, **data):
    result = {"success": True, "result": {"content": output}} | data
    return [
        copilot("tool.execution_start", agent, toolCallId="c", toolName=tool, arguments=arguments),
        copilot("tool.execution_complete", agent, toolCallId="c", **result),
    ]


def test_a_copilot_sub_agent(told):
    push = {"command": "git push"}
    assert told(
        copilot("user.message", content="Go"),
        copilot("user.message", "inner", content="Try a push"),
        *copilot_call("bash", push, BLOCKED, "inner", shellExecution={"exitCode": 1}),
    ) == ("success", ["Asked: Go", f"`git push` failed for a sub-agent: {BLOCKED}"])


def test_a_copilot_background_command(told):
    started = "<command started in background with shellId: 7>"
    ended = {"type": "shell_completed", "shellId": "7", "exitCode": 1}
    output = f"{BLOCKED}\n<shellId: 7 completed with exit code 1>"
    assert told(
        *copilot_call("bash", {"command": "git push"}, started),
        {"type": "system.notification", "data": {"kind": ended}},
        *copilot_call("read_bash", {"shellId": "7"}, output),
    ) == ("failure", [f"`git push` failed: {BLOCKED}"])


def codex(kind, **item):
    payload = {"type": "item_completed", "item": {"type": kind, **item}}
    return {"type": "event_msg", "payload": payload}


def test_codex_refusals_and_the_persons_own_command(told):
    assert told(
        codex("CommandExecution", command="rm -r x", status="declined"),
        codex("CommandExecution", command="pytest", exit_code=1, source="user_shell"),
        codex("CommandExecution", command="git push", exit_code=1, aggregated_output=BLOCKED),
    ) == ("failure", [f"`git push` failed: {BLOCKED}"])


def test_the_latest_conversation_is_not_a_sub_agents(repo):
    for time, source in enumerate(("user", "subagent"), 1):
        meta = {"id": source, "cwd": str(repo.root), "thread_source": source}
        lines = [{"type": "session_meta", "payload": meta}, codex("UserMessage", content=source)]
        path = write(Path.home() / f".codex/sessions/{source}.jsonl", lines)
        os.utime(path, (time, time))
    assert repo.json("reflect")["episode"]["task"] == "user"


def gemini(command, status, output):
    call = {
        "id": command,
        "name": "run_shell_command",
        "args": {"command": command},
        "status": status,
        "result": [{"functionResponse": {"response": {"output": output}}}],
    }
    return {"type": "gemini", "toolCalls": [call]}


def test_gemini_refusals_background_and_the_persons_own_command(told):
    assert told(
        {"type": "user", "content": "I ran the following shell command:\n```sh\nls\n```"},
        gemini("rm -r x", "error", "Tool execution blocked: no"),
        gemini("git push", "success", f"Output: {BLOCKED}\nExit Code: 1"),
        gemini("git push -v", "success", "Command moved to background (PID: 7)."),
    ) == ("failure", [f"`git push` failed: {BLOCKED}"])


def opencode(**data):
    return {"table": "part", "session_id": "s", "time_created": 1000, "data": data}


def opencode_call(command, **state):
    return opencode(type="tool", tool="bash", state={"input": {"command": command}, **state})


def test_opencode_refusals_and_the_persons_own_command(told):
    assert told(
        opencode_call("rm -r x", status="error", error="The user rejected permission to use this"),
        opencode(type="text", synthetic=True, text="The following tool was executed by the user"),
        opencode_call("pytest", status="completed", metadata={"exit": 1}),
        opencode_call("git push", status="completed", metadata={"exit": 1, "output": BLOCKED}),
    ) == ("failure", [f"`git push` failed: {BLOCKED}"])
