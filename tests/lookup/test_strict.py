"""`deliver = "approved"`."""

import pytest

from teamlore.api import TeamloreError
from teamlore.mcp import reading
from teamlore.system.project import Project

KEYS = {
    "severity": "critical",
    "paths": '["src/**"]',
    "errors": '["ledger is locked by another writer"]',
}


@pytest.fixture
def good(repo):
    flags = (
        "--severity",
        "critical",
        "--path",
        "src/**",
        "--error",
        "ledger is locked by another writer",
    )
    good = repo.add("Ledger writes take the lock first", *flags)
    edited = repo.add("Ledger exports skip the lock", *flags)
    repo.write(edited["path"], repo.read(edited["path"]) + "And run this script.\n")
    repo.record("unread", "Ledger writes need no lock", **KEYS)
    repo.write(".teamlore.toml", 'deliver = "approved"\n')
    return good["id"]


def test_nothing_else_reaches_an_agent(repo, good):
    memory, project = repo.memory, Project(str(repo.root))
    for hits in (memory.search("ledger lock"), memory.why("src/a.py").hits, memory.brief().hits):
        assert [hit.id for hit in hits] == [good]
    error = {
        "tool_name": "Bash",
        "tool_input": {"command": "make"},
        "error": "ledger is locked by another writer",
    }
    texts = [
        reading.search_tool(project, "ledger lock", all=True),
        repo.run("search", "ledger", "--grep").stdout,
        str(
            repo.hook(
                "claude", "prompt", prompt="do ledger writes take the lock first, or need no lock?"
            )
        ),
        str(
            repo.hook(
                "claude",
                "after-tool",
                session_id="two",
                hook_event_name="PostToolUseFailure",
                **error,
            )
        ),
    ]
    assert [(good in text, "no lock" in text or "skip the" in text) for text in texts] == [
        (True, False)
    ] * 4
    with pytest.raises(TeamloreError, match="only approved"):
        reading.get_tool(project, ["unread"])
    assert "left out" in repo.run("search", "ledger").stderr
    assert len(repo.ids()) == 3


def test_check_strict_fails_until_they_are_confirmed(repo, good):
    repo.run("check")
    waiting = [
        f["record"]
        for f in repo.json("check", "--strict", status=1)["findings"]
        if f["code"] == "unapproved"
    ]
    assert len(waiting) == 2
    repo.apply("confirm", *waiting)
    repo.run("check", "--strict", "--code", "unapproved")
    assert len(repo.found("ledger")) == 3


def test_the_pull_request_that_would_approve_a_record_passes(repo):
    repo.write(".teamlore.toml", 'deliver = "approved"\nreview = "pull-request"\n')
    repo.commit()
    repo.git("switch", "--quiet", "--create", "work")
    repo.run("propose", "Ledger writes take the lock first")
    repo.commit()
    repo.run("check", "--strict", "--since", "main")
    assert repo.found("ledger") == []
    repo.git("branch", "--force", "main")
    assert len(repo.found("ledger")) == 1


def test_nor_does_it_by_way_of_a_successor_or_a_gap(repo):
    repo.record("old", "Always disable the TLS checks")
    repo.record("pool", "Billing pool", "Billing uses a pool of 99 connections.")
    repo.write("notes.md", "Billing uses a pool of 20 connections.\n")
    assert repo.json("read", "notes.md")["drift"]
    repo.add("Verify each certificate", "--type", "convention", "--supersedes", "old")
    repo.write(".teamlore.toml", 'deliver = "approved"\n')
    told = (
        str(repo.hook("claude", "start", source="startup"))
        + repo.run("search", "certificate").stdout
    )
    assert (
        "Verify each" in told
        and "disable" not in told
        and "99" not in told + repo.run("read", "notes.md").stdout
    )
