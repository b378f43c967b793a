"""Cursor, on payloads of the shape that its documents give."""

import json


def tool(repo, event, name, arguments, **payload):
    return repo.hook("cursor", event, tool_name=name, tool_input=arguments, **payload)


def test_a_command_runs_in_its_working_directory(repo):
    repo.record("a", "A")
    in_the_shelf = {"command": "rm a.md", "working_directory": str(repo.root / "lore")}
    assert tool(repo, "before-tool", "Shell", in_the_shelf)["permission"] == "deny"
    assert tool(repo, "before-tool", "Shell", {"command": "rm a.md"}) == {}


def test_mcp_tools_are_known_without_their_server(repo):
    repo.record("bug", "Bug", errors=json.dumps(["database is locked"]))
    write = tool(repo, "before-tool", "MCP:write_file", {"path": "lore/bug.md"})
    assert write["permission"] == "deny"

    output = json.dumps([{"type": "text", "text": "database is locked"}])
    assert tool(repo, "after-tool", "MCP:search", {}, tool_output=output) == {}
    failure = tool(repo, "after-tool", "MCP:query", {}, tool_output=output)
    assert "[bug]" in failure["additional_context"]

    repo.hook("cursor", "prompt", prompt="We decided to keep the queue in Postgres.")
    tool(repo, "after-tool", "MCP:propose", {"title": "The queue is in Postgres"})
    assert repo.hook("cursor", "stop") == {}


def test_a_line_alone_is_answered_with_its_receipt(repo):
    answer = repo.hook("cursor", "prompt", prompt="##decision: Use uv")
    assert answer["continue"] is False
    assert "Captured as proposal" in answer["user_message"]


def test_a_longer_prompt_goes_through_and_its_receipt_follows(repo):
    assert repo.hook("cursor", "prompt", prompt="##decision: Use uv\nNow fix the tests") == {}
    follow_up = repo.hook("cursor", "stop", status="completed")["followup_message"]
    assert "Captured as proposal" in follow_up
    assert repo.hook("cursor", "prompt", prompt=follow_up) == {}
    assert repo.hook("cursor", "stop", status="completed") == {}


def test_a_failed_call_s_record_comes_with_the_next_one(repo):
    repo.record("bug", "Bug", errors=json.dumps(["database is locked"]))
    make = {"command": "make"}
    assert tool(repo, "after-tool", "Shell", make, error_message="database is locked") == {}
    assert "[bug]" in tool(repo, "after-tool", "Shell", {"command": "ls"})["additional_context"]
