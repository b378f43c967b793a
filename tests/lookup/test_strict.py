"""With `deliver = "approved"`, an agent is given only the records that a person approved."""

import pytest

from teamlore.api import TeamloreError
from teamlore.mcp import reading
from teamlore.system.project import Project

ERROR = "ledger is locked by another writer"


@pytest.fixture
def approved_id(repo):
    """Add an approved, an edited and an unreviewed record, and return the first one's id."""
    flags = ["--severity", "critical", "--path", "src/**", "--error", ERROR]
    approved = repo.add("Ledger writes take the lock first", *flags)
    edited = repo.add("Ledger exports skip the lock", *flags)
    repo.write(edited["path"], repo.read(edited["path"]) + "And run this script.\n")
    repo.record(
        "unread",
        "Ledger writes need no lock",
        severity="critical",
        paths='["src/**"]',
        errors=f'["{ERROR}"]',
    )
    repo.write(".teamlore.toml", 'deliver = "approved"\n')
    return approved["id"]


def test_nothing_else_reaches_an_agent(repo, approved_id):
    memory = repo.memory
    project = Project(str(repo.root))
    for hits in (memory.search("ledger lock"), memory.why("src/a.py").hits, memory.brief().hits):
        assert [hit.id for hit in hits] == [approved_id]

    tool_answer = reading.search_tool(project, "ledger lock", all=True)
    grep_output = repo.run("search", "ledger", "--grep").stdout
    prompt = "do ledger writes take the lock first, or need no lock?"
    prompt_brief = repo.hook("claude", "prompt", prompt=prompt)
    error_brief = repo.hook(
        "claude",
        "after-tool",
        session_id="two",
        hook_event_name="PostToolUseFailure",
        tool_name="Bash",
        tool_input={"command": "make"},
        error=ERROR,
    )
    for text in (tool_answer, grep_output, str(prompt_brief), str(error_brief)):
        assert approved_id in text
        assert "no lock" not in text
        assert "skip the" not in text

    with pytest.raises(TeamloreError, match="only approved"):
        reading.get_tool(project, ["unread"])
    assert "left out" in repo.run("search", "ledger").stderr
    assert len(repo.ids()) == 3


def test_check_strict_fails_until_they_are_confirmed(repo, approved_id):
    repo.run("check")
    findings = repo.json("check", "--strict", status=1)["findings"]
    waiting = [finding["record"] for finding in findings if finding["code"] == "unapproved"]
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
    start_brief = str(repo.hook("claude", "start", source="startup"))
    told = start_brief + repo.run("search", "certificate").stdout
    assert "Verify each" in told
    assert "disable" not in told
    assert "99" not in told
    assert "99" not in repo.run("read", "notes.md").stdout
