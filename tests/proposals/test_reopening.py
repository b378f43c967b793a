"""A person's own request reopens what was rejected. An agent's or a script's does not."""

import json
import os
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")

AGENT = {"CODEX_THREAD_ID": "one"}


def at_a_terminal(repo, *arguments, env=None):
    """Run Python with a terminal as its input, and return the JSON that it prints."""
    ours, theirs = pty.openpty()
    with open(ours), open(theirs):
        output = subprocess.check_output(
            [sys.executable, *arguments], cwd=repo.root, stdin=theirs, env=os.environ | (env or {})
        )
    return json.loads(output)


def typed(repo, *arguments, env=None):
    return at_a_terminal(repo, "-m", "teamlore", "--json", *arguments, env=env)


def pending_ids(repo):
    return [proposal.id for proposal in repo.memory.inbox()]


@pytest.mark.parametrize(
    "command",
    [
        ("confirm", "a"),
        ("retire", "a"),
        ("retire", "a", "--into", "b"),
        ("edit", "a", "--tag", "x"),
        ("propose", "Walrus"),
    ],
    ids=" ".join,
)
def test_only_a_person_reopens_a_rejection(repo, command):
    repo.record("a", "Otters", "They swim.")
    repo.record("b", "Herons", "They wade.")
    repo.run("reject", repo.json(*command)["proposal"])
    assert repo.json(*command)["state"] == "rejected-before"
    assert typed(repo, *command, env=AGENT)["state"] == "rejected-before"

    receipt = typed(repo, *command)
    assert receipt["state"] == "pending" and "rejected before" in receipt["warnings"][-1]
    assert pending_ids(repo) == [receipt["proposal"]]
    assert repo.error("undo")["code"] == "not-found"
    repo.run("accept", receipt["proposal"], "--yes")


def test_a_program_does_not_reopen_even_at_a_terminal(repo):
    repo.run("reject", repo.memory.propose("Walrus").proposal)
    program = (
        "import json, teamlore.api;"
        "print(json.dumps(teamlore.api.Memory('.').propose('Walrus').state))"
    )
    assert at_a_terminal(repo, "-c", program) == "rejected-before"


def test_tidy_reopens_for_a_named_code_once_nothing_new_is_left(repo):
    repo.record("a", "Otters", "They swim.", stale_after="2020-01-01")
    repo.record("b", "Herons", "They wade.", stale_after="2020-01-01")
    command = ("tidy", "--code", "expired")
    (first,) = typed(repo, *command, "-n", "1")["proposals"]
    repo.run("reject", first["id"])
    (second,) = typed(repo, *command)["proposals"]
    assert second["records"] != first["records"]
    repo.run("reject", second["id"])

    assert typed(repo, *command, env=AGENT)["proposals"] == []
    assert "expired" not in [proposal["code"] for proposal in typed(repo, "tidy")["proposals"]]
    reopened = typed(repo, *command)["proposals"]
    assert {proposal["id"] for proposal in reopened} == {first["id"], second["id"]}


def test_a_rejected_repair_stays_rejected_until_its_code_is_named(repo):
    repo.record("a", "Otters", "See [herons](b.md).")
    repo.record("birds/b", "Herons", "They wade.")
    (repair,) = repo.json("tidy", "--code", "broken-link")["proposals"]
    repo.run("reject", repair["id"])
    assert "repair" not in [proposal["kind"] for proposal in typed(repo, "tidy")["proposals"]]
    assert typed(repo, "tidy", "--code", "broken-link")["proposals"] == [repair]
