"""A command's output brings the record that lists its error."""

import json

import pytest
from hook.answers import build_the_index, delivered, prompt, shell


@pytest.mark.parametrize(
    ("error", "output", "matches"),
    [
        ("database is locked", "sqlite3.OperationalError: \x1b[31mDatabase is locked\x1b[0m", True),
        (
            "cannot open /var/a/b.db: timeout after 30s",
            "cannot open C:\\x\\y.db: timeout after 1500ms",
            True,
        ),
        ("No module named 'yaml'", "ModuleNotFoundError: No module named 'yaml'", True),
        ("No module named 'yaml'", "ModuleNotFoundError: No module named 'toml'", False),
        (
            "app.py:12: object at 0x7f3a is stale",
            "src/main.py:340: object at 0x55d0c1 is stale",
            True,
        ),
        ("No module named 'ruamel.yaml'", "No module named 'scipy.stats'", False),
        ("Cannot find module '@acme/ui'", "Cannot find module './foo/bar'", False),
        ("exit code 137", "Process ended with exit code 0", False),
        ("error TS2345", "error TS2322: no", False),
        ("数据库已锁定", "错误：数据库已锁定。", True),
        ("/tmp/x 12", "anything at all 1", False),
    ],
)
def test_errors_match_whatever_the_paths_and_numbers(repo, error, output, matches):
    repo.record("bug", "Bug", errors=json.dumps([error], ensure_ascii=False))
    build_the_index(repo)
    response = {"stderr": output}
    # A command that only reads may print an error's text without having failed.
    for command in ("cat notes.txt", "git log"):
        assert shell(repo, "after-tool", command, tool_response=response) == {}
    answer = shell(repo, "after-tool", "make", tool_response=response)
    assert bool(answer) == matches


def test_an_error_matches_before_there_is_an_index(repo):
    repo.record("bug", "Bug", errors='["database is locked"]')
    answer = shell(repo, "after-tool", "make", tool_response={"stderr": "database is locked"})
    assert delivered(answer) == ["bug"]


LOCKED = "could not obtain lock on relation orders"


@pytest.fixture
def known_error(repo):
    repo.record("bug", "Bug", "Migrations wait.\n\nStop the worker.", errors=json.dumps([LOCKED]))
    build_the_index(repo)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Agent", {"prompt": f"Find out why we get: {LOCKED}"}),
        ("Task", {"prompt": "Read the old incident reports"}),
        ("TodoWrite", {"todos": [{"content": f"Fix {LOCKED}"}]}),
        ("WebFetch", {"url": "https://example.com/answers"}),
        ("mcp__tracker__create_issue", {"title": LOCKED}),
        ("Bash", {"command": f"git commit -m 'Fix {LOCKED}'"}),
    ],
)
def test_an_echo_of_an_error_does_not_use_its_record_up(repo, known_error, tool, arguments):
    echo = {"tool_name": tool, "tool_input": arguments, "tool_response": {"text": LOCKED}}
    assert repo.hook("claude", "after-tool", **echo) == {}
    assert delivered(shell(repo, "after-tool", "make", error=f"Exit code 3\n{LOCKED}")) == ["bug"]


def test_a_command_that_fails_with_words_of_its_own_is_no_echo(repo, known_error):
    command = f"python -c 'exit(\"{LOCKED}\")'"
    assert delivered(shell(repo, "after-tool", command, error=f"Exit code 1\n{LOCKED}")) == ["bug"]


def test_a_background_command_s_failure_brings_its_record(repo, known_error, tmp_path):
    output = tmp_path / "b1.output"
    output.write_text(f"Migrating\n{LOCKED}\n")

    def notification(status):
        inside = f"<output-file>{output}</output-file>\n<status>{status}</status>"
        return f"<task-notification>\n{inside}\n</task-notification>"

    assert prompt(repo, notification("completed")) == {}
    assert delivered(prompt(repo, notification("failed"))) == ["bug"]

    read = {"tool_name": "Read", "tool_input": {"file_path": str(output)}, "tool_response": LOCKED}
    assert delivered(repo.hook("claude", "after-tool", session_id="read", **read)) == ["bug"]
    tail = shell(repo, "after-tool", f"tail {output}", session_id="tail", tool_response=LOCKED)
    assert delivered(tail) == ["bug"]


@pytest.mark.parametrize("command", ["curl example.com", "echo ---; cat notes.md", "rg x | sort"])
def test_no_call_that_succeeded_uses_the_record_up(repo, known_error, command):
    shell(repo, "after-tool", command, tool_response=LOCKED)
    failure = {"error": f"Exit code 3\n{LOCKED}"}
    assert delivered(shell(repo, "after-tool", "teamlore list && make", **failure)) == ["bug"]
    assert shell(repo, "after-tool", "make", **failure) == {}


@pytest.mark.parametrize("tool", ["read_background_output", "read_bash", "mcp__ci__get_job_logs"])
def test_a_tool_that_fetches_a_command_s_output_brings_the_record(repo, known_error, tool):
    assert delivered(repo.hook("claude", "after-tool", tool_name=tool, tool_response=LOCKED))
