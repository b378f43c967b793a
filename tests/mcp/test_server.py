import json
import os
import subprocess

import pytest

from teamlore.briefs.wording import tokens

OLD, NEW = "2025-06-18", "2026-07-28"


class Client:
    """Speaks JSON-RPC to the real server. Any line on its stdout that is not JSON fails the test."""

    def __init__(self, repo, version=OLD, forms=False, env=None, flags=()):
        self.process = subprocess.Popen(
            ["teamlore", "mcp", *flags],
            cwd=repo.root,
            env=os.environ | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.answers, self.meta = [], {}
        about = {"protocolVersion": version, "clientInfo": {"name": "an agent", "version": "1.2"}}
        capabilities = {"elicitation": {}} if forms else {}
        if version == NEW:
            about["clientCapabilities"] = capabilities
            self.meta = {
                "_meta": {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}
            }
        else:
            self.request("initialize", capabilities=capabilities, **about)
            self.send(method="notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.communicate(timeout=30)
        assert self.process.returncode == 0

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method, **parameters):
        self.send(id=os.urandom(4).hex(), method=method, params=parameters | self.meta)
        while "method" in (message := json.loads(self.process.stdout.readline())):
            self.send(id=message["id"], **self.answers.pop(0))
        return message["result"]

    def call(self, name, is_error=False, **arguments):
        result = self.request("tools/call", name=name, arguments=arguments)
        assert result.get("isError", False) == is_error and "structuredContent" not in result, (
            result
        )
        return result["content"][0]["text"]


@pytest.mark.parametrize("version", [OLD, NEW])
def test_the_tools(repo, tmp_path, version):
    repo.write("a.py", "x = 1\n")
    repo.record(
        "otters",
        "Otters guard the queue",
        "Line one.\n\n" + "Filler words.\n" * 9000,
        paths="[a.py]",
    )
    repo.commit()
    tree = repo.worktree(tmp_path / "other")
    with Client(repo, version) as client:
        tools = client.request("tools/list")["tools"]
        assert {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools} == {
            "search": True,
            "get": True,
            "why": True,
            "propose": False,
        }
        assert not any(
            tool["annotations"]["destructiveHint"] or tool["annotations"]["openWorldHint"]
            for tool in tools
        )
        assert tokens(json.dumps(tools)) <= 1000
        for text in (client.call("search", query="otter"), client.call("why", path="a.py")):
            assert (
                len(text.splitlines()) == 2
                and "[otters] (fact, undated, unreviewed, uncited)" in text
            )
        whole = client.call("get", ids=["otters", "nothing"])
        assert (
            "> Line one." in whole
            and "Cut here" in whole
            and "No record is named" in whole
            and len(whole) < 24_000
        )
        assert "needs `query`" in client.call("search", True)
        assert "FAKEPASS" not in client.call(
            "propose", True, title="A", body="x://u:{}@h".format("FAKEPASS")
        )
        assert str(tree.root) in client.call(
            "propose", title="Seals", cites="a.py#x", checkout=str(tree.root)
        )
        for arguments in (
            {"edit": "otters", "tags": ["x"]},
            {"retire": "otters"},
            {"title": "B", "supersedes": ["otters"]},
        ):
            assert "is pending" in client.call("propose", **arguments)
        (repo.state / "index/main.sqlite").write_bytes(b"rubbish" * 999)
        assert "[otters]" in client.call("search", query="otter")
    assert [(pending.title, pending.by) for pending in tree.memory.inbox()] == [
        ("Seals", "an-agent/1.2")
    ]
    assert [pending.kind for pending in repo.memory.inbox()] == ["edit", "retire", "add"]


def test_only_a_filled_in_save_is_a_yes(repo):
    with Client(repo, forms=True) as client:
        for answer in (
            {"result": {"action": "accept"}},
            {"result": {"action": "accept", "content": {}}},
            {"result": {"action": "decline", "content": {"decision": "save"}}},
            {"error": {"code": -32603, "message": "timed out"}},
        ):
            client.answers = [answer]
            assert "is pending" in client.call("propose", title="Otters") and client.answers == []
        assert "is pending" in client.call("propose", title="Too long to show", body="word " * 3000)
        assert repo.ids() == []
        client.answers = [{"result": {"action": "accept", "content": {"decision": "save"}}}]
        assert "Saved" in client.call("propose", title="Otters")
    assert repo.memory.get("otters").review == "approved"


def test_an_answer_counts_only_for_the_form_that_was_sent_and_only_once(repo):
    save = {"form": {"action": "accept", "content": {"decision": "save"}}}
    with Client(repo, NEW, forms=True) as client:

        def propose(**more):
            return client.request(
                "tools/call", name="propose", arguments={"title": "Otters"}, **more
            )

        form = propose(inputResponses=save, requestState="made up")
        assert form["resultType"] == "input_required" and repo.ids() == []
        assert (
            "Saved"
            in propose(inputResponses=save, requestState=form["requestState"])["content"][0]["text"]
        )
        repo.run("undo", "--yes")
        assert (
            propose(inputResponses=save, requestState=form["requestState"])["resultType"]
            == "input_required"
        )
    assert repo.ids() == []


def test_a_dependency_that_prints_on_import_does_not_corrupt_the_protocol(repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'anyio' and os.write(1, b'noise\\n'))"
    )
    with Client(repo, env={"PYTHONPATH": str(tmp_path)}) as client:
        assert client.call("search", query="x").startswith("No matches")


def test_serena_s_tools_read_at_once_and_write_through_the_gate(repo, tmp_path):
    index = "|auth: [web/auth](web/auth.md) (3)\n"
    repo.write(".serena/memories/web/auth.md", "# Auth\n\nTokens last 5 minutes. Tokens rotate.\n")
    repo.write(".serena/memories/memory-index.md", index)
    repo.record("otters", "Otters", "They guard.")
    repo.commit()

    def accepted(name, **arguments):
        before = repo.files()
        assert "is pending" in client.call(name, **arguments) and repo.files() == before
        repo.run("accept", repo.memory.inbox()[0].id, "--yes")

    with Client(repo, flags=["--tools", "serena"]) as client:
        assert len(client.request("tools/list")["tools"]) == 8
        assert (
            str(repo.root)
            in client.request("tools/call", name="initial_instructions")["content"][0]["text"]
        )
        assert json.loads(client.call("list_memories"))["memories"] == [
            "memory-index",
            "web/auth",
            "lore:otters",
        ]
        assert json.loads(client.call("list_memories", topic="web"))["memories"] == ["web/auth"]
        assert client.call("read_memory", memory_name="lore:otters").endswith("They guard.")
        accepted("write_memory", memory_name="web/cors", content="See `mem:web/auth`.")
        assert "(web/cors.md) (0)" in client.call("read_memory", memory_name="memory-index")
        edit = {"memory_name": "web/auth.md", "repl": "$!1 hours \\n", "mode": "regex"}
        assert "matches 2 times" in client.call("edit_memory", True, **edit, needle="Tokens")
        assert "regular expression" in client.call("edit_memory", True, **edit, needle="(")
        accepted("edit_memory", **edit, needle=r"(\d) minutes")
        accepted(
            "edit_memory",
            memory_name="memory-index",
            needle="|auth:",
            repl="|login:",
            mode="literal",
        )
        accepted("rename_memory", old_name="web/auth", new_name="auth")
        assert "last 5 hours \\n." in client.call("read_memory", memory_name="auth")
        assert client.call("read_memory", memory_name="web/cors").endswith("\n\nSee `mem:auth`.\n")
        assert repo.memory.get("web/cors").review == "approved"
        accepted("delete_memory", memory_name="web/cors")
        assert repo.read(".serena/memories/memory-index.md") == "|login: [auth](auth.md) (3)\n"
        for name in ("../x", "global/x", "/tmp/x"):
            client.call("write_memory", True, memory_name=name, content="X")
        other = repo.worktree(tmp_path / "other")
        client.call("activate_project", True, project=str(tmp_path))
        client.call("activate_project", project=str(other.root))
        assert str(other.root) in client.call("write_memory", memory_name="new", content="X")
