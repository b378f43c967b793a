"""No read and no hook changes `git status`, whatever the shelves and the mode."""

import json
import time

import pytest
from hypothesis import Phase, given, settings, strategies

EPISODES = ".agents/memory/episodes"
PRIVATE = "We decided to move billing to Postgres 17. Priya owns the Zephyr deck, see OPS-12."
LOCKED = "sqlite3.OperationalError: database table is locked"
OLD_SNAPSHOT = {
    "meta": {"created": "2020-01-01T00:00:00Z", "category": "context", "summary": "old"},
    "content": 1,
}
COMMANDS = [
    ["search", "otters"],
    ["list"],
    ["show", "billing"],
    ["why", "db.py"],
    ["brief", "which database does billing use"],
    ["report", "billing"],
    ["check"],
    ["status"],
    ["tidy", "--dry-run"],
    ["budget"],
    ["read", "../minutes.md"],
    ["read", "ignored/notes.md"],
    ["gaps"],
    ["gaps", "sweep"],
    ["snapshot", "save", "--identifier", "work", "--content", '{"next": "test"}'],
]
HOOKS = ["start", "prompt", "before-tool", "after-tool", "stop", "end"]


def stock(repo, mode):
    repo.write(".teamlore.toml", f'review = "{mode}"\n')
    repo.write(".gitignore", "ignored/\n")
    repo.write("db.py", "x = 1\n")
    repo.record(
        "billing",
        "Billing uses Postgres 15",
        errors=f'["{LOCKED}"]',
        date="2026-01-01",
        cites="[db.py]",
    )
    repo.write("memory/decisions.md", "# Decisions\n")
    repo.write("memory/context-gaps.md", "# Gaps\n\n- [pending] The old roadmap\n")
    repo.write("memory/context-watchlist.md", "# Watchlist\n\n- `ignored`\n")
    repo.write(f"{EPISODES}/.gitkeep", "")
    repo.write(".plan/memories/context/2020-01-01-tracked.json", json.dumps(OLD_SNAPSHOT))
    repo.commit()
    repo.write(".plan/memories/context/2020-01-02-other.json", "[]")
    repo.write("ignored/notes.md", PRIVATE)
    repo.write("../minutes.md", PRIVATE)
    for _ in range(3):
        repo.run("search", "otters")


def transcript(repo):
    """Make a conversation that meets a known error and overcomes it.

    Reflecting on it proposes an episode and a sighting.
    """
    messages = [("user", "Make the suite pass")]
    steps = [
        ("Bash", {"command": "pytest"}, LOCKED),
        ("Edit", {"file_path": "db.py"}, ""),
        ("Bash", {"command": "pytest"}, ""),
    ]
    for number, (tool, arguments, error) in enumerate(steps):
        call = {"type": "tool_use", "id": f"t{number}", "name": tool, "input": arguments}
        result = {
            "type": "tool_result",
            "tool_use_id": f"t{number}",
            "content": error,
            "is_error": bool(error),
        }
        messages += [("assistant", [call]), ("user", [result])]
    about = {"sessionId": "one", "cwd": str(repo.root), "timestamp": "2026-06-01T10:00:00Z"}
    lines = [
        {"type": role, **about, "message": {"role": role, "content": content}}
        for role, content in messages
    ]
    return repo.write("../one.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def run_hook(repo, event):
    call = {"tool_name": "Bash", "tool_input": {"command": "cat db.py"}, "tool_response": LOCKED}
    repo.hook("claude", event, prompt=PRIVATE, transcript_path=str(transcript(repo)), **call)
    # The end hook leaves its work to a process in the background.
    deadline = time.monotonic() + 60
    while event == "end" and len(repo.memory.inbox()) < 2:
        assert time.monotonic() < deadline, "the episode and the sighting never reached the inbox"
        time.sleep(0.1)


@pytest.mark.parametrize("mode", ["local", "pull-request"])
@settings(max_examples=2, phases=[Phase.generate])
@given(order=strategies.permutations([*COMMANDS, *HOOKS]))
def test_git_status_stays_as_it_was(new_repo, tmp_path_factory, mode, order):
    repo = new_repo(tmp_path_factory.mktemp("outer") / "project")
    stock(repo, mode)
    before = repo.git("status", "--porcelain", "--untracked-files=all")
    for step in order:
        if step in HOOKS:
            run_hook(repo, step)
        else:
            repo.run(*step)
        assert repo.git("status", "--porcelain", "--untracked-files=all") == before, step
