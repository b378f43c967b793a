import json
import os
import subprocess

import pytest

from teamlore.briefs.wording import tokens

# The old protocol starts with a handshake. In the new one, each request describes the client.
OLD = "2025-06-18"
NEW = "2026-07-28"
PRINTS_ON_IMPORT = """
import os, sys

def print_noise(event, arguments):
    if event == "import" and arguments[0] == "anyio":
        os.write(1, b"noise\\n")

sys.addaudithook(print_noise)
"""


class Client:
    """Speaks JSON-RPC to the real server. A line of output that is not JSON fails the test."""

    def __init__(self, repo, version=OLD, forms=False, env=None, flags=()):
        self.process = subprocess.Popen(
            ["teamlore", "mcp", *flags],
            cwd=repo.root,
            env=os.environ | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        # What the client will answer to the server's next requests.
        self.answers = []
        self.asked = []
        self.meta = {}
        about = {"protocolVersion": version, "clientInfo": {"name": "an agent", "version": "1.2"}}
        capabilities = {}
        if forms:
            capabilities["elicitation"] = {}
        if version == NEW:
            about["clientCapabilities"] = capabilities
            meta = {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}
            self.meta = {"_meta": meta}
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
        """Return the result of a request, answering what the server asks in the meantime."""
        self.send(id=os.urandom(4).hex(), method=method, params=parameters | self.meta)
        while True:
            message = json.loads(self.process.stdout.readline())
            if "method" not in message:
                return message["result"]
            self.asked.append(message)
            self.send(id=message["id"], **self.answers.pop(0))

    def call(self, name, is_error=False, **arguments):
        """Call a tool, and return the text of its result."""
        result = self.request("tools/call", name=name, arguments=arguments)
        assert result.get("isError", False) == is_error, result
        assert "structuredContent" not in result
        return text_of(result)


def text_of(result):
    return result["content"][0]["text"]


@pytest.mark.parametrize("version", [OLD, NEW])
def test_the_tools(repo, tmp_path, version):
    repo.write("a.py", "x = 1\n")
    body = "Line one.\n\n" + "Filler words.\n" * 9000
    repo.record("otters", "Otters guard the queue", body, paths="[a.py]")
    repo.commit()
    tree = repo.worktree(tmp_path / "other")
    with Client(repo, version) as client:
        tools = client.request("tools/list")["tools"]
        read_only = {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools}
        assert read_only == {"search": True, "get": True, "why": True, "propose": False}
        for tool in tools:
            assert not tool["annotations"]["destructiveHint"]
            assert not tool["annotations"]["openWorldHint"]
        assert tokens(json.dumps(tools)) <= 1200

        records, _, history = client.call("why", path="a.py").partition("Unreviewed history")
        assert history.endswith(") Work")
        for text in (client.call("search", query="otter"), records):
            assert len(text.splitlines()) == 2
            assert "[otters] (fact, undated, unreviewed, uncited)" in text
        whole = client.call("get", ids=["otters", "nothing"])
        assert "> Line one." in whole
        assert "Cut here" in whole
        assert "No record is named" in whole
        assert len(whole) < 24_000

        assert "needs `query`" in client.call("search", is_error=True)
        secret = "x://u:{}@h".format("FAKEPASS")
        assert "FAKEPASS" not in client.call("propose", is_error=True, title="A", body=secret)

        reply = client.call("propose", title="Seals", cites="a.py#x", checkout=str(tree.root))
        assert str(tree.root) in reply
        for arguments in (
            {"edit": "otters", "tags": ["x"]},
            {"retire": "otters"},
            {"title": "B", "supersedes": ["otters"]},
        ):
            assert "is pending" in client.call("propose", **arguments)

        (repo.state / "index/main.sqlite").write_bytes(b"rubbish" * 999)
        assert "[otters]" in client.call("search", query="otter")
    (in_worktree,) = tree.memory.inbox()
    assert (in_worktree.title, in_worktree.by) == ("Seals", "an-agent/1.2")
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
            assert "is pending" in client.call("propose", title="Otters")
            assert client.answers == []
        assert "is pending" in client.call("propose", title="Too long to show", body="word " * 3000)
        assert repo.ids() == []
        client.answers = [{"result": {"action": "accept", "content": {"decision": "save"}}}]
        assert "Saved" in client.call("propose", title="Otters")
    assert repo.memory.get("otters").review == "approved"


@pytest.mark.parametrize("version", [OLD, "2025-11-25", NEW])
def test_translated_choices_are_labelled_as_the_client_s_revision_says(repo, version):
    repo.write(".teamlore.toml", 'language = "es"')
    with Client(repo, version, forms=True) as client:
        client.answers = [{"result": {"action": "accept", "content": {"decision": "save"}}}]
        result = client.request("tools/call", name="propose", arguments={"title": "Otters"})
    if version == NEW:
        request = result["inputRequests"]["form"]
    else:
        (request,) = client.asked
        assert "Saved" in text_of(result)

    field = request["params"]["requestedSchema"]["properties"]["decision"]
    spelling = field.keys() - {"type", "title", "description"}
    if version == OLD:
        assert spelling == {"enum", "enumNames"}
        labels = dict(zip(field["enum"], field["enumNames"], strict=True))
    else:
        assert spelling == {"oneOf"}
        labels = {choice["const"]: choice["title"] for choice in field["oneOf"]}
    assert list(labels) == ["save", "edit", "skip"]
    assert labels["save"] == "guardar"


def test_an_answer_counts_only_for_the_form_that_was_sent_and_only_once(repo):
    save = {"form": {"action": "accept", "content": {"decision": "save"}}}
    with Client(repo, NEW, forms=True) as client:

        def answer(state):
            return client.request(
                "tools/call",
                name="propose",
                arguments={"title": "Otters"},
                inputResponses=save,
                requestState=state,
            )

        form = answer("made up")
        assert form["resultType"] == "input_required"
        assert repo.ids() == []
        assert "Saved" in text_of(answer(form["requestState"]))
        repo.run("undo", "--yes")
        assert answer(form["requestState"])["resultType"] == "input_required"
    assert repo.ids() == []


def test_a_dependency_that_prints_on_import_does_not_corrupt_the_protocol(repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(PRINTS_ON_IMPORT)
    with Client(repo, env={"PYTHONPATH": str(tmp_path)}) as client:
        assert client.call("search", query="x").startswith("No matches")


def test_serena_s_tools_read_at_once_and_write_through_the_gate(repo, tmp_path):
    index = "|auth: [web/auth](web/auth.md) (3)\n"
    repo.write(".serena/memories/web/auth.md", "# Auth\n\nTokens last 5 minutes. Tokens rotate.\n")
    repo.write(".serena/memories/memory-index.md", index)
    repo.record("otters", "Otters", "They guard.")
    repo.commit()

    def call_and_accept(name, **arguments):
        before = repo.files()
        assert "is pending" in client.call(name, **arguments)
        assert repo.files() == before
        repo.run("accept", repo.memory.inbox()[0].id, "--yes")

    with Client(repo, flags=["--tools", "serena"]) as client:
        assert len(client.request("tools/list")["tools"]) == 8
        instructions = client.request("tools/call", name="initial_instructions")
        assert str(repo.root) in text_of(instructions)
        names = json.loads(client.call("list_memories"))["memories"]
        assert names == ["memory-index", "web/auth", "lore:otters"]
        assert json.loads(client.call("list_memories", topic="web"))["memories"] == ["web/auth"]
        assert client.call("read_memory", memory_name="lore:otters").endswith("They guard.")
        call_and_accept("write_memory", memory_name="web/cors", content="See `mem:web/auth`.")
        assert "(web/cors.md) (0)" in client.call("read_memory", memory_name="memory-index")

        edit = {"memory_name": "web/auth.md", "repl": "$!1 hours \\n", "mode": "regex"}
        error = client.call("edit_memory", is_error=True, **edit, needle="Tokens")
        assert "matches 2 times" in error
        error = client.call("edit_memory", is_error=True, **edit, needle="(")
        assert "regular expression" in error
        call_and_accept("edit_memory", **edit, needle=r"(\d) minutes")
        call_and_accept(
            "edit_memory",
            memory_name="memory-index",
            needle="|auth:",
            repl="|login:",
            mode="literal",
        )
        call_and_accept("rename_memory", old_name="web/auth", new_name="auth")
        assert "last 5 hours \\n." in client.call("read_memory", memory_name="auth")
        assert client.call("read_memory", memory_name="web/cors").endswith("\n\nSee `mem:auth`.\n")
        assert repo.memory.get("web/cors").review == "approved"
        call_and_accept("delete_memory", memory_name="web/cors")
        assert repo.read(".serena/memories/memory-index.md") == "|login: [auth](auth.md) (3)\n"

        for name in ("../x", "global/x", "/tmp/x"):
            client.call("write_memory", is_error=True, memory_name=name, content="X")
        other = repo.worktree(tmp_path / "other")
        client.call("activate_project", is_error=True, project=str(tmp_path))
        client.call("activate_project", project=str(other.root))
        assert str(other.root) in client.call("write_memory", memory_name="new", content="X")


def test_arguments_that_come_as_json_text(repo):
    repo.record("otters", "Otters guard the queue")
    repo.record("herons", "Herons guard the queue")
    repo.record("seals", "Seals guard the queue", status="deprecated")
    with Client(repo) as client:
        assert client.call("search", query="queue", limit="1.0", type="null").count("\n- ") == 1
        assert "[seals]" in client.call("search", query="seals", all="true")
        assert "[seals]" not in client.call("search", query="seals", all="false")
        assert "No record is named" not in client.call("get", ids='["otters", "herons"]')
        lists = {"tags": '["cache", "tenant"]', "paths": '["src/**"]', "cites": "[]"}
        client.call("propose", title="[API] Cache is per tenant", edit="null", **lists)
    (pending,) = repo.memory.inbox()
    repo.run("accept", pending.id, "--yes")
    (record,) = repo.memory.records(tags=["tenant"])
    assert record.title == "[API] Cache is per tenant"
    assert record.tags == ["cache", "tenant"]
    assert record.title in repo.run("why", "src/a.py").stdout


def test_an_agent_proposes_reads_and_clears_constraints(repo):
    name = repo.add("Use pnpm", "--forbid", "old()")["id"]
    with Client(repo) as client:
        assert "cites no code" in client.call("propose", is_error=True, title="A", require=["a()"])
        client.call("propose", edit=name, clear=["forbid"], forbid_command=["npm install"])
        (pending,) = repo.memory.inbox()
        repo.run("accept", pending.id, "--yes")
        answer = client.call("get", ids=[name])
    assert "\nforbid_command: npm install" in answer
    assert "old()" not in answer


def test_an_agent_drops_a_citation(repo):
    repo.write("a.py", "LIMIT = 3\n")
    name = repo.add("Mind the limit", "--cite", "a.py#LIMIT")["id"]
    with Client(repo) as client:
        assert "needs `edit`" in client.call("propose", is_error=True, title="A", uncites=["a.py"])
        client.call("propose", edit=name, uncite="a.py#LIMIT")
    (pending,) = repo.memory.inbox()
    repo.run("accept", pending.id, "--yes")
    assert repo.memory.get(name).citations == []
