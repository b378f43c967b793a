"""What an episode makes of a transcript."""

import json

import pytest

LOCKED = "sqlite3.OperationalError: database table is locked"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def events(episode):
    return [(event["type"], event["content"], event["caused_by"]) for event in episode["events"]]


def test_an_episode_links_only_what_there_is_evidence_for(repo, talk):
    repo.write("src/db.py", "timeout = 5\n")
    repo.commit()
    commit = repo.git("rev-parse", "--short", "HEAD").strip()
    chat = talk().ask("Fix the flaky ledger test").edits("README.md")
    chat.fails("pytest -q", f"Traceback\nE   {LOCKED}")
    chat.answer("I decided to raise the timeout rather than retry.")
    chat.edits("src/db.py").passes("ls").passes("pytest")
    chat.passes("git commit -am Wait", f"[main {commit}] Wait")

    episode = repo.json("reflect")["episode"]
    assert episode["task"] == "Fix the flaky ledger test"
    assert episode["outcome"] == "success"
    assert events(episode) == [
        ("milestone", "Asked: Fix the flaky ledger test", []),
        ("tool_call", "Edited README.md", []),
        ("error", f"`pytest -q` failed: {LOCKED}", []),
        ("tool_call", "Edited src/db.py", ["e003"]),
        ("test", "`pytest` passed", ["e003", "e004"]),
        ("commit", f"Commit: {commit}", ["e004"]),
    ]
    assert [(decision["type"], decision["chosen"]) for decision in episode["decisions"]] == [
        ("design", "I decided to raise the timeout rather than retry."),
        ("recovery", "Edited src/db.py"),
    ]
    assert episode["files"] == ["README.md", "src/db.py"]
    assert episode["causal_order_version"] == 2
    assert repo.json("reflect")["episode"] == episode
    assert list(repo.files()) == ["src/db.py"]

    timeline = repo.run("show", episode["id"][-8:]).stdout
    error = timeline.index("`pytest -q` failed")
    edit = timeline.index("Edited src/db.py  ← e003")
    assert error < edit < timeline.index("Commit:")


@pytest.mark.parametrize(
    "later, outcome, recoveries",
    [
        ("pytest", "success", 1),
        ("pytest tests/test_one.py", "failure", 0),
        ("npm test", "failure", 0),
        ("echo pytest", "failure", 0),
        ("pytest --collect-only", "failure", 0),
    ],
)
def test_only_a_rerun_ends_an_error(talk, later, outcome, recoveries):
    episode = talk().ask("Go").fails("pytest", LOCKED).edits("a.py").passes(later).episode()
    assert episode["outcome"] == outcome
    assert episode["metrics"]["recoveries"] == recoveries


@pytest.mark.parametrize(
    "failed, passed, output, recoveries",
    [
        (
            "npm run build",
            "npm run build 2>&1 | tail -5",
            "a.ts(1,1): error TS2304: Cannot find name 'x'.",
            0,
        ),
        ("npm run build", "npm run build 2>&1 | tail -5", "Built in 2s, 0 errors", 1),
        ("go vet ./...", "go vet ./...", "Command running in background with ID: b1", 0),
        ("cd api && npm test", "cd web && npm test", "", 0),
        ("python db/up.py", "python db/down.py", "", 0),
        ("python a.py", "python3 a.py", "", 1),
    ],
)
def test_what_counts_as_passing_again(talk, failed, passed, output, recoveries):
    chat = talk().ask("Go").fails(failed, LOCKED)
    chat.passes("which node").edits("a.py").passes(passed, output)
    assert chat.episode()["metrics"]["recoveries"] == recoveries


@pytest.mark.parametrize(
    "output, cause",
    [
        (
            "--- FAIL: TestA (0s)\n    db_test.go:9: pq: SSL is off\nFAIL\nFAIL ex/db 0.1s",
            "db_test.go:9: pq: SSL is off",
        ),
        (
            "thread 'a' panicked at src/a.rs:1:2:\nno runtime\nerror: test failed, to rerun pass",
            "panic: no runtime",
        ),
        (
            "a.c: undefined reference to `f'\ncollect2: error: ld returned 1",
            "a.c: undefined reference to `f'",
        ),
        (
            "> Task :test FAILED\n  java.lang.NullPointerException at A",
            "java.lang.NullPointerException at A",
        ),
        ("a.py:1:8: F401 `os` is unused\nFound 1 error.", "a.py:1:8: F401 `os` is unused"),
        (
            "Failure/Error: u.save\n  NoMethodError:\n    undefined method",
            "NoMethodError: undefined method",
        ),
    ],
)
def test_the_cause_is_kept_and_not_the_runners_summary(talk, output, cause):
    (recovery,) = talk().overcomes(output).episode()["recoveries"]
    assert recovery["error"] == cause


def test_a_sub_agents_work_belongs_to_its_parent(talk):
    parent = talk(session="a", start="2026-03-01T10:00").ask("Go").fails("pytest", LOCKED)
    sub_agent = talk(session="a", start="2026-03-01T10:05")
    sub_agent.path = parent.path.with_suffix("") / "subagents/agent-b.jsonl"
    sub_agent.path.parent.mkdir(parents=True)
    episode = sub_agent.ask("Mend it").edits("a.py").passes("pytest").episode()
    assert (episode["task"], episode["outcome"], episode["files"]) == ("Go", "success", ["a.py"])
    assert parent.episode() == episode


def test_a_long_conversation_keeps_its_end_and_a_fork_is_no_second_occasion(talk):
    chat = talk(session="first")
    for _ in range(110):
        chat.overcomes(LOCKED)
    episode = chat.fails("make", "error: zebra").episode()
    last_pass, last_error = episode["events"][-2:]
    assert episode["omitted_events"] == 41
    assert last_error["id"] == "e400"
    assert "zebra" in last_error["content"]
    assert last_pass["caused_by"] == ["e397", "e398"]

    fork = talk(session="second").raw(chat.path.read_text().replace('"first"', '"second"'))
    assert fork.reflect()["proposals"] == []


@pytest.mark.parametrize(
    "command",
    [
        "mysql -uroot -p{}",
        "docker login --password {}",
        "redis-cli -a {}",
        "sshpass -p '{}' ssh h",
        "set aws_secret_access_key {}",
    ],
)
def test_a_password_argument_is_removed(talk, command):
    episode = talk().ask("Go").fails(command.format("Tr0ub4dor"), "denied").episode()
    assert "[redacted]" in episode["events"][1]["content"]
    assert "Tr0ub4dor" not in json.dumps(episode)


def test_a_failed_ls_does_not_spoil_the_work_after_it(talk):
    chat = talk().ask("Go").fails("ls a.py", "ls: cannot access 'a.py': No such file or directory")
    assert chat.edits("a.py").episode()["outcome"] == "success"


def test_an_empty_search_and_a_refusal_are_no_errors(talk):
    chat = talk().ask("Look").fails("grep -r otter .", "")
    chat.fails("rm -r x", "The user doesn't want to proceed")
    assert chat.episode()["metrics"]["errors"] == 0


def test_secrets_and_local_paths_are_never_kept(repo, talk):
    chat = talk().ask(f"Deploy with {TOKEN}")
    chat.fails(f"deploy --token {TOKEN}", f"error: {repo.root}/a.py refused {TOKEN}")
    chat.fails("make", f"error: {'x' * 180} {TOKEN}").answer(f"I decided to use {TOKEN} instead.")
    repo.run("reflect")
    repo.run("budget")
    kept = b"".join(path.read_bytes() for path in repo.state.rglob("*") if path.is_file())
    assert b"Deploy with" in kept
    assert b"error: a.py refused" in kept
    assert TOKEN[:9].encode() not in kept


def test_broken_lines_are_counted_and_those_of_a_new_type_are_not(talk):
    chat = talk().ask("Go")
    chat.raw('{"type": "user", "mess\n[]\n\n{"type": "hologram"}\n{"type": "assistant"}\n')
    reflection = chat.edits("a.py").raw('{"type": "user", "still being wri').reflect()
    assert reflection["skipped"] == 3
    assert reflection["episode"]["files"] == ["a.py"]


def test_what_is_no_transcript(repo, talk, new_repo):
    talk(new_repo().root).overcomes(LOCKED)
    assert "No transcript of this repository" in repo.error("reflect")["message"]
    other_json = repo.write("a.jsonl", '{"a": 1}\n')
    assert "not a transcript" in repo.error("reflect", str(other_json))["message"]
    assert "not a file" in repo.error("reflect", "missing.jsonl")["message"]
