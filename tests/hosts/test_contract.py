"""Every host, on payloads shaped like its own."""

import json
import subprocess

import pytest
from hook import fixes

from teamlore.hosts.contract import EVENTS, HOSTS


def nested(answer):
    assert set(answer) <= {"hookSpecificOutput", "systemMessage"}
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


class Claude:
    name = "claude"
    tools = ("Read", "Edit", "Bash")
    path = "file_path"
    replacing = ("old_string", "new_string")
    context = staticmethod(nested)

    def prompt(self, text):
        return {"hook_event_name": "UserPromptSubmit", "prompt": text}

    def tool(self, name, arguments, output):
        payload = {"tool_name": name, "tool_input": arguments}
        if output:
            payload["error"] = f"Exit code 1\n{output}"
        return payload

    def read(self, path):
        return self.tool(self.tools[0], {self.path: path}, "")

    def edit(self, path):
        return self.tool(self.tools[1], {self.path: path}, "")

    def shell(self, command, output=""):
        return self.tool(self.tools[2], {"command": command}, output)

    def refusal(self, answer):
        specific = answer.get("hookSpecificOutput", {})
        return specific.get("permissionDecision") == "deny" and specific["permissionDecisionReason"]

    def replace(self, path, old, new):
        arguments = {self.path: path, self.replacing[0]: old, self.replacing[1]: new}
        return self.tool(self.tools[1], arguments, "")

    def follow_up(self, answer):
        return nested(answer)


def blocked(answer):
    return answer.get("decision") == "block" and answer["reason"]


class Codex(Claude):
    name = "codex"
    follow_up = staticmethod(blocked)

    def replace(self, path, old, new):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch"
        return self.tool("apply_patch", {"command": patch}, "")

    def tool(self, name, arguments, output):
        return {"tool_name": name, "tool_input": arguments, "tool_response": output}

    def read(self, path):
        return self.shell(f"sed -n '1,200p' {path}")

    def edit(self, path):
        return self.tool(
            "apply_patch",
            {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n*** End Patch"},
            "",
        )


class Gemini(Claude):
    name = "gemini"
    tools = ("read_file", "replace", "run_shell_command")

    def prompt(self, text):
        return {
            "hook_event_name": "BeforeAgent",
            "prompt": f"<hook_context>Said\nearlier</hook_context>\n\n{text}",
        }

    def tool(self, name, arguments, output):
        return {
            "tool_name": name,
            "tool_input": arguments,
            "tool_response": {"llmContent": f"Output: {output}"},
        }

    def refusal(self, answer):
        return answer.get("decision") == "deny" and answer["reason"]

    follow_up = refusal


class Copilot(Claude):
    name = "copilot"
    tools = ("view", "edit", "bash")
    path = "path"
    replacing = ("old_str", "new_str")
    follow_up = staticmethod(blocked)

    def prompt(self, text):
        return {"timestamp": 1, "prompt": text}

    def tool(self, name, arguments, output):
        return {
            "toolName": name,
            "toolArgs": json.dumps(arguments),
            "toolResult": {"textResultForLlm": output},
        }

    def context(self, answer):
        return answer.get("additionalContext", "")

    def refusal(self, answer):
        return answer.get("permissionDecision") == "deny" and answer["permissionDecisionReason"]


class CopilotThroughClaudeSettings(Copilot):
    name = "claude"
    tools = ("Read", "Write", "Bash")

    def tool(self, name, arguments, output):
        return {
            "tool_name": name,
            "tool_input": arguments,
            "tool_result": {"text_result_for_llm": output},
        }


class Cursor(Claude):
    name = "cursor"
    tools = ("Read", "Write", "Shell")

    def tool(self, name, arguments, output):
        return {
            "tool_name": name,
            "tool_input": arguments,
            "tool_output": json.dumps({"stdout": output}),
        }

    def context(self, answer):
        return answer.get("additional_context", "")

    def refusal(self, answer):
        return answer.get("permission") == "deny" and answer["agent_message"]

    def follow_up(self, answer):
        return answer.get("followup_message")


class OpenCode(Claude):
    name = "opencode"
    tools = ("read", "edit", "bash")
    path = "filePath"
    replacing = ("oldString", "newString")

    def prompt(self, text):
        return {"input": {}, "output": {"parts": [{"type": "text", "text": f'"{text}"'}]}}

    def tool(self, name, arguments, output):
        return {"input": {"tool": name}, "output": {"args": arguments, "output": output}}

    def context(self, answer):
        return answer.get("context", "")

    def refusal(self, answer):
        return answer.get("refusal")


@pytest.fixture(
    params=[Claude, Codex, Gemini, Copilot, CopilotThroughClaudeSettings, Cursor, OpenCode]
)
def host(request, repo):
    host = request.param()
    common = {}
    if isinstance(host, Copilot):
        common["timestamp"] = "2026-01-01T00:00:00Z"
    host.call = lambda event, payload: repo.hook(host.name, event, **common | payload)
    return host


def test_each_moment_brings_its_record_once(repo, host):
    repo.write("src/a.py", "x = 1\n")
    repo.record("rule", "Branches follow tickets", type="convention")
    repo.record("proxy", "Invoice exports time out")
    repo.record("file", "Reports are cached", paths="[src/*.py]")
    repo.record(
        "bug", "Ports are reused", errors='["bind: address /run/1.sock already in use (pid 12)"]'
    )
    repo.commit()
    moments = [
        ("start", {"source": "startup"}, "Branches follow tickets"),
        (
            "prompt",
            host.prompt("why do invoice exports time out?"),
            "" if host.name == "cursor" else "Invoice exports",
        ),
        ("after-tool", host.read(str(repo.root / "src/a.py")), "Reports are cached"),
        (
            "after-tool",
            host.shell("make", "bind: address /tmp/x/9.sock already in use (pid 4711)"),
            "Ports are reused",
        ),
    ]
    for event, payload, title in moments:
        context = host.context(host.call(event, payload))
        assert title in context and context.count("\n- ") == bool(title)
        assert host.call(event, payload) == {}


def test_the_gate_refuses_once_and_the_guard_always(repo, host):
    repo.write("src/a.py", "x = 1\n")
    repo.add(
        "Keep x at one",
        "--severity",
        "critical",
        "--cite",
        "src/a.py#x",
        "--body",
        "Two broke billing.",
    )
    assert "Two broke billing." in host.refusal(host.call("before-tool", host.edit("src/a.py")))
    assert host.call("before-tool", host.edit("src/a.py")) == {}
    for payload in (host.edit("lore/fact/x.md"), host.shell("teamlore accept 1a --yes")) * 2:
        assert "propose" in host.refusal(host.call("before-tool", payload))


def test_a_whole_conversation(repo, host):
    """A line in the start brief does not use a record up, and its body then comes once."""
    code = "def total(a):\n    return round(a, 2)\n\n\ndef label(a):\n    return str(a)\n"
    repo.write("src/money.py", code)
    repo.write("src/auth.py", "TTL = 60\n")
    critical = ("--severity", "critical")
    rounding = "Totals were a cent off.\n\nKeep half-even rounding."
    repo.add("Totals round evenly", *critical, "--cite", "src/money.py#total", "--body", rounding)
    tokens = "Tokens leaked once.\n\nNever raise their lifetime."
    repo.add("Tokens are short-lived", *critical, "--cite", "src/auth.py", "--body", tokens)
    locks = "Migrations wait on a lock.\n\nStop the worker first."
    repo.add("Migrations block", *critical, "--error", "could not obtain lock", "--body", locks)
    exports = "Exports are nightly. " * 40 + "\n\nThe proxy drops idle sockets, so we ping."
    repo.add("Invoice exports", "--body", exports)
    repo.commit()
    money = str(repo.root / "src/money.py")
    read = host.read(str(repo.root / "src/auth.py"))
    failure = host.shell("make migrate", "could not obtain lock")
    cited_edit = host.replace(money, "    return round(a, 2)", "    return round(a, 3)")

    def told(event, payload):
        return host.context(host.call(event, payload))

    start = told("start", {"source": "startup"})
    assert "Totals were a cent off." in start
    assert "half-even" not in start
    if host.name != "cursor":
        question = host.prompt("why does the proxy drop idle sockets of invoice exports?")
        assert "so we ping" in told("prompt", question)
    assert "Never raise their lifetime." in told("after-tool", read)

    other_edit = host.replace(money, "    return str(a)", "    return repr(a)")
    assert not host.refusal(host.call("before-tool", other_edit))
    assert "half-even" not in told("after-tool", other_edit)
    assert "Keep half-even rounding." in host.refusal(host.call("before-tool", cited_edit))
    assert host.call("before-tool", cited_edit) == {}

    assert "Stop the worker first." in told("after-tool", failure)
    for payload in (read, failure, host.read(money)):
        assert host.call("after-tool", payload) == {}

    host.call("start", {"source": "compact"})
    assert "Keep half-even rounding." in host.refusal(host.call("before-tool", cited_edit))
    assert host.call("end", {}) == {}
    assert repo.json("status")["hook_errors"] == 0


def test_without_proof_of_a_person_a_typed_line_waits(repo, host):
    host.call("prompt", host.prompt("##decision: Use uv"))
    assert [pending.title for pending in repo.memory.inbox()] == ["Use uv"] and repo.ids() == []


def test_stop_asks_once_for_each_new_fact_and_never_in_a_loop(repo, host):
    if host.name == "opencode":
        pytest.skip("OpenCode has no stop hook")
    repo.record("a", "A")

    def request_after(text):
        host.call("prompt", host.prompt(text))
        assert host.call("stop", {"stop_hook_active": True}) == {}
        return host.follow_up(host.call("stop", {}))

    request = request_after("From now on we deploy only from main.")
    assert "propose" in request
    assert not request_after(request)
    assert not request_after("from now on we deploy only from main")
    assert request_after("We decided to drop the mobile app.")


@pytest.mark.parametrize("name", HOSTS)
def test_no_input_fails_the_host(repo, name):
    repo.record("a", "A")
    odd = {
        key: [{}]
        for key in (
            "cwd",
            "prompt",
            "tool_name",
            "tool_input",
            "input",
            "output",
            "session_id",
            "source",
        )
    }
    for event, feed in zip(
        EVENTS * 2,
        [b"", b"\xff{", b"[]", b"[" * 100_000, b"", b"", *[json.dumps(odd).encode()] * 6],
        strict=True,
    ):
        done = subprocess.run(
            ["teamlore-hook", name, event], cwd=repo.root, input=feed, capture_output=True
        )
        assert (done.returncode, done.stderr) == (0, b"")
    assert repo.json("status")["hook_errors"] == 3
    assert subprocess.run(["teamlore-hook", name, "nonsense"], capture_output=True).returncode == 0


def test_undoing_a_fix_brings_its_reason_without_any_record(repo, host):
    fixes.commit_a_fix(repo)
    edit = host.replace(str(repo.root / "store.py"), fixes.GUARD.rstrip(), "    pass")
    before = host.call("before-tool", edit)
    assert not host.refusal(before)
    repo.write("store.py", fixes.CODE)
    fixes.wait_for_the_fence(repo)
    told = host.context(before) + host.context(host.call("after-tool", edit))
    assert told.count(fixes.REASON) == 1
