"""The hook runs at every prompt and tool call, so it may import only light modules."""

import json
import re
import subprocess
import sys

import pytest
from hook.answers import QUESTION, build_the_index

RUN_THE_HOOK = "from teamlore.hook.main import main; main()"
# No hook can do without these, nor without what they import.
BASELINE = "import json, sqlite3"
# import time:       210 |        210 |   teamlore.hook
IMPORTED_MODULE = re.compile(r"(?m)\| +([a-z_][\w.]*)$")
STANDARD_LIBRARY = {"gc", "unicodedata", "zlib", "math", "encodings.utf_8_sig"}
# Each of these parses, writes or starts git, and costs more to import than the hook may take.
NOT_FOR_A_PROMPT = (
    "cli",
    "upkeep",
    "setup",
    "sessions",
    "sources",
    "proposals",
    "lookup",
    "citations",
    "markdown",
    "index.refresh",
    "layouts.contract",
    "hosts.shell",
    "store.apply",
    "system.git",
    "model.secrets",
)


def run_python(repo, code, event, payload):
    """Return the code's output and the names of the modules that it imported."""
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", code, "claude", event],
        cwd=repo.root,
        input=json.dumps(payload),
        capture_output=True,
        text=True,
    )
    return done.stdout, set(IMPORTED_MODULE.findall(done.stderr))


def run_hook(repo, event, payload):
    """Return the hook's output and the modules that it imported beyond the baseline."""
    output, modules = run_python(repo, RUN_THE_HOOK, event, payload)
    _, baseline = run_python(repo, BASELINE, event, payload)
    return output, modules - baseline


def outside_teamlore(modules):
    return {name for name in modules if not name.startswith("teamlore")}


def test_what_the_prompt_hook_imports(repo):
    repo.record("proxy", "Invoice exports time out")
    repo.write(".teamlore.toml", 'gate = "all"  # wide\n')
    build_the_index(repo)
    output, modules = run_hook(repo, "prompt", {"prompt": QUESTION})
    assert "[proxy]" in output
    assert outside_teamlore(modules) <= STANDARD_LIBRARY
    forbidden = tuple(f"teamlore.{name}" for name in NOT_FOR_A_PROMPT)
    assert [name for name in modules if name.startswith(forbidden)] == []


@pytest.mark.parametrize(
    "command",
    ["make test 2>&1 | tail", "git checkout main && git commit -am Work", "rm -rf build"],
)
def test_what_the_tool_hook_imports(repo, command):
    repo.record("proxy", "Invoice exports time out")
    build_the_index(repo)
    payload = {"tool_name": "Bash", "tool_input": {"command": command}}
    _, modules = run_hook(repo, "before-tool", payload)
    assert "teamlore.hook.guard" in modules
    assert outside_teamlore(modules) <= STANDARD_LIBRARY | {"contextlib", "fnmatch"}


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("Bash", {"command": "npm test"}), ("Write", {"file_path": "b.py", "content": "print(1)"})],
)
def test_a_call_that_no_constraint_covers_starts_no_child(repo, tool, arguments):
    repo.write("src/a.py", "check(order)\n")
    constraints = [
        "--forbid",
        "print(...)",
        "--forbid-command",
        "npm ci",
        "--require",
        "check(...)",
    ]
    repo.add("Take care", "--path", "src/**", "--cite", "src/a.py", *constraints)
    build_the_index(repo)
    payload = {"tool_name": tool, "tool_input": arguments}
    run_python(repo, RUN_THE_HOOK, "before-tool", payload)
    _, modules = run_hook(repo, "before-tool", payload)
    assert "teamlore.hook.enforce.stated" in modules
    assert outside_teamlore(modules) <= STANDARD_LIBRARY | {"contextlib", "fnmatch", "errno"}


def test_an_edit_that_removes_no_line_loads_nothing_of_the_fence(repo):
    repo.write("a.py", "first()\nlast()\n")
    repo.commit()
    edit = {"file_path": "a.py", "old_string": "last()", "new_string": "more()\nlast()"}
    for event in ("before-tool", "after-tool"):
        _, modules = run_hook(repo, event, {"tool_name": "Edit", "tool_input": edit})
        assert not {"subprocess", "teamlore.hook.fence", "teamlore.history"} & modules


def test_only_reading_a_source_where_there_are_records_starts_a_child(repo):
    def modules_for_reading(path):
        repo.write(path, "Exports time out after 90 seconds.\n")
        payload = {"tool_name": "Read", "tool_input": {"file_path": path}}
        return run_python(repo, RUN_THE_HOOK, "after-tool", payload)[1]

    assert "hashlib" not in modules_for_reading("standup.md")
    repo.record("proxy", "Invoice exports time out")
    build_the_index(repo)
    assert not {"subprocess", "teamlore.hook.source_drift"} & modules_for_reading("meeting.py")
    assert not {"subprocess", "hashlib"} & modules_for_reading("guide.md")
