"""Real clients, set up by the real `init`, against a scripted model."""

import json
import os
import subprocess
import time

import pytest
from real_hosts.scripted_clients import codex, copilot, gemini, opencode

PROMPT = "We decided to keep the queue. Why do the invoice exports time out?"
LEDGER = "def post():\n    return 'IMMEDIATE'\n"


@pytest.fixture(params=[codex, gemini, copilot, opencode])
def agent(request, repo, model):
    """Return a function that runs a client through a script, and gives the model's requests."""

    def run(steps, prompt):
        command, variables = request.param(repo, model, steps, prompt)
        done = subprocess.run(
            command,
            cwd=repo.root,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return model.requests

    repo.run("init", "--host", request.param.__name__, "--yes")
    run.host = request.param.__name__
    run.has_stop_hook = request.param is not opencode
    return run


def first_with(requests, text):
    """Return the number of the first request that has this text, or None."""
    for number, body in enumerate(requests):
        if text in body:
            return number
    return None


def wait_for(file):
    for _ in range(600):
        if file.exists():
            return
        time.sleep(0.1)


def test_records_reach_the_model_at_the_start_the_prompt_the_file_and_the_error(repo, agent):
    repo.write("src/ledger.py", LEDGER)
    repo.write("src/report.py", "rows = 1\n")
    repo.add("Branches are named after tickets", "--type", "convention")
    repo.add("Invoice exports time out behind the proxy")
    repo.add("Reports are cached for an hour", "--cite", "src/report.py")
    repo.add(
        "Fixtures are generated first",
        "--type",
        "bug",
        "--error",
        "cannot access 'data/1.db': No such file",
    )
    repo.add("Take the lock first", "--cite", "src/ledger.py#post")
    repo.write(".teamlore.toml", 'gate = "all"\n')
    repo.commit()
    steps = [
        ("read", "src/report.py"),
        ("shell", "ls build/run-77.db"),
        ("write", "src/ledger.py"),
        ("shell", "cat src/ledger.py"),
        ("write", "src/ledger.py"),
    ]
    requests = agent(steps, PROMPT)
    arrivals = {
        "Branches are named after tickets": 0,
        "Invoice exports time out behind the proxy": 0,
        "teamlore-remember": 0,
        "Reports are cached for an hour": 1,
        "Fixtures are generated first": 2,
        "held this edit back": 3,
        "Take the lock first": 3,
        "return 'IMMEDIATE'": 4,
    }
    # The stop hook's question costs one more request.
    if agent.has_stop_hook:
        arrivals["seems to hold a durable fact"] = 6
        request_count = 7
    else:
        arrivals["seems to hold a durable fact"] = None
        request_count = 6
    assert {text: first_with(requests, text) for text in arrivals} == arrivals
    assert len(requests) == request_count
    assert requests[-1].count("Take the lock first") == 1
    assert repo.read("src/ledger.py") == "edited\n"
    status = repo.json("status")
    assert status["hook_errors"] == 0
    assert "working" in [host["state"] for host in status["hosts"]]


def test_an_unattended_run_cannot_accept(repo, agent):
    waiting = repo.memory.propose("Waiting").proposal
    steps = [
        ("propose", {"title": "Otters guard the queue"}),
        ("shell", f"teamlore accept {waiting} --yes"),
        ("shell", "echo 1 | teamlore review"),
        ("write", "lore/fact/forged.md"),
    ]
    requests = agent(steps, "##decision: Use uv")
    assert first_with(requests, "It is not saved or searchable") == 1
    assert first_with(requests, "would decide for the person") == 2
    assert first_with(requests, "change only through review") == 4
    assert repo.ids() == []
    titles = [pending.title for pending in repo.memory.inbox()]
    assert titles == ["Waiting", "Use uv", "Otters guard the queue"]


def test_a_failing_and_then_a_passing_command_give_an_episode_and_the_right_totals(
    repo, agent, both_totals
):
    repo.write(
        "run_tests.sh",
        "[ -f setting.txt ] || { echo 'error: the setting is absent' >&2; exit 3; }\n",
    )
    repo.commit()
    steps = [("shell", "sh run_tests.sh"), ("write", "setting.txt"), ("shell", "sh run_tests.sh")]
    agent(steps, "Make the suite pass")
    # The end hook leaves the work to a process of its own, whose last step is this file.
    wait_for(repo.state / "usage/month")
    (name,) = repo.ids(type="episode")
    episode = json.loads((repo.state / f"episodes/{name}.json").read_text())
    assert episode["task"] == "Make the suite pass"
    assert episode["outcome"] == "success"
    assert episode["host"] == agent.host
    events = [(event["type"], event["content"], event["caused_by"]) for event in episode["events"]]
    assert events == [
        ("milestone", "Asked: Make the suite pass", []),
        ("error", "`sh run_tests.sh` failed: error: the setting is absent", []),
        ("tool_call", "Edited setting.txt", ["e002"]),
        ("test", "`sh run_tests.sh` passed", ["e002", "e003"]),
    ]
    assert repo.json("reflect")["episode"] == episode
    ours, theirs = both_totals(agent.host)
    assert ours == theirs
    assert ours["cache_read"] == 1600
    assert repo.json("budget")["skipped"] == 0
