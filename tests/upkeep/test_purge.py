"""A secret that was written by hand reaches no agent, and can be purged from the local state."""

import contextlib
import json
import sqlite3

import pytest

from teamlore.model.errors import TeamloreError
from teamlore.proposals.serena import changes, memories
from teamlore.system.project import Project

PASSWORD = "k9Xw2mQv7Lp4"
URL = f"postgres://app:{PASSWORD}@db.example.com/shop"


def holding(repo, text=PASSWORD):
    """Return each file, but for git's own, that has the text in any case."""
    files = [*repo.state.rglob("*"), *(repo.root / path for path in repo.files())]
    wanted = text.lower().encode()
    return [file for file in files if file.is_file() and wanted in file.read_bytes().lower()]


def write_leak(repo):
    repo.record(
        "staging",
        f"Staging database at {URL}",
        f"The staging database is {URL} for now.\n\nSo type {PASSWORD} when asked.",
        description=f"Connect with {URL}",
        severity="critical",
    )


@pytest.mark.parametrize(
    "command",
    [("search", "staging database"), ("show", "staging"), ("list",), ("brief", "staging database")],
)
def test_no_reader_is_given_the_secret(repo, command):
    write_leak(repo)
    for output in (repo.run(*command).stdout, repo.run("--json", *command).stdout):
        assert "[redacted]" in output
        assert PASSWORD not in output


def test_no_hook_sends_it_and_check_still_reports_it(repo):
    write_leak(repo)
    sent = json.dumps(repo.hook("claude", "start", source="startup"))
    assert "[redacted]" in sent
    assert PASSWORD not in sent
    assert ("secret", "lore/staging.md", 3) in repo.findings()


def test_after_the_documented_steps_no_file_has_it(repo, tmp_path):
    write_leak(repo)
    repo.record("herons", "Herons nest here")
    repo.commit()
    other = repo.worktree(tmp_path / "other")
    other.run("search", "staging")
    repo.run("check", status=1)
    repo.apply("edit", "staging", "--tag", "database")
    repo.run("reject", repo.json("edit", "staging", "--tag", "unwanted")["proposal"])
    repo.run("edit", "staging", "--tag", "waiting")
    repo.write(".git/teamlore/events/2026-01.jsonl", json.dumps({"message": PASSWORD}) + "\n")
    repo.write(".git/teamlore/episodes/one.json", json.dumps({"task": f"Try {PASSWORD}"}))
    repo.write(".git/teamlore/kept/1234/staging.md", URL)
    repo.write(".harness/memory_backup/2026/staging.md", URL)
    (repo.state / "usage").mkdir()
    with contextlib.closing(sqlite3.connect(repo.state / "usage/other.sqlite")) as db, db:
        db.execute("CREATE TABLE tasks AS SELECT ? AS task", [f"Try {PASSWORD}"])

    deletion = repo.json("retire", "staging", "--delete")["proposal"]
    assert "teamlore purge" in repo.run("accept", deletion, "--yes").stderr
    assert repo.json("purge", "--yes", status=1)["left"] == ["../other/lore/staging.md"]
    (other.root / "lore/staging.md").unlink()
    assert len(holding(repo)) >= 9

    repo.run("purge", "--yes")
    assert holding(repo) == []
    assert len(repo.memory.inbox()) == 1
    assert repo.found("herons") == ["herons"]
    repo.run("undo", deletion, "--yes")
    assert "[redacted]" in repo.read("lore/staging.md")


def test_other_changes_to_a_large_file_can_still_be_undone(repo):
    bullets = "".join(f"- **2026-01-05** Service {n} has queue {n}.\n" for n in range(300))
    leak = f"- **2026-01-06** Staging is {URL}\n"
    repo.write("memory/decisions.md", f"# Decisions\n\n{leak}{bullets}")
    shelf = 'shelves.keeper = { layout = "memory-keeper", path = "memory" }'
    repo.write(".teamlore.toml", f'shelf = "keeper"\n{shelf}\n')
    repo.add("Herons nest by the pond", "--type", "decision")
    repo.write("memory/decisions.md", repo.read("memory/decisions.md").replace(leak, ""))
    repo.add("Otters swim in the river", "--type", "decision")

    repo.run("purge", "--yes")
    assert holding(repo) == []
    repo.run("undo", "--yes")
    repo.run("undo", "--yes")
    decisions, _, changelog = repo.read("memory/decisions.md").partition("\n## Changelog")
    assert decisions == f"# Decisions\n\n{bullets}"
    assert "Removed “Herons" in changelog


def test_a_removal_that_still_waits_is_left_able_to_be_accepted(repo):
    repo.record("staging", "Staging database", URL)
    proposal = repo.json("edit", "staging", "--body", "Ask the vault.")["proposal"]
    assert "lore/staging.md" in repo.run("purge", "--yes", status=1).stdout
    repo.run("accept", proposal, "--yes")
    repo.run("purge", "--yes")
    assert holding(repo) == []


def test_a_secret_that_the_scanner_misses_is_named_on_the_input(repo):
    record = repo.add("The safe", "--body", "It opens to marmalade sandwich.")
    repo.apply("edit", record["id"], "--body", "Ask the office.")
    assert repo.error("purge")["code"] == "not-confirmed"
    repo.run("purge", "--stdin", "--yes", typed="safe\n", status=2)
    repo.run("purge", "--stdin", "--yes", typed="marmalade sandwich\n")
    assert holding(repo, "marmalade") == []


def test_a_value_is_also_kept_back_where_it_stands_alone(repo):
    write_leak(repo)
    output = repo.run("search", "--grep", "when asked").stdout
    assert "So type [redacted] when asked." in output


def test_a_proposal_does_not_show_the_secret_in_its_records_title(repo):
    write_leak(repo)
    repo.run("edit", "staging", "--tag", "database")
    listing = repo.run("inbox").stdout
    assert "app:[redacted]@" in listing
    assert PASSWORD not in listing


def test_a_copy_is_never_made_of_the_redacted_title(repo):
    repo.record("staging", f"Staging is at {URL}", "It is reset each night.")
    repo.write(".serena/memories/herons.md", "# Herons\n\nThey nest here.\n")
    done = repo.run("shelf", "copy", "lore", "serena")
    assert "Left out staging" in done.stdout + done.stderr
    assert repo.memory.inbox() == []


def test_serenas_tools_can_take_a_secret_out_but_never_write_the_marker(repo):
    repo.write(".serena/memories/staging.md", f"# Staging\n\nIt is {URL} for now.\n")
    project = Project(str(repo.root))
    shown = memories.read(project, "staging").text
    with pytest.raises(TeamloreError, match="would be written in its place"):
        changes.write_memory(project, "agent:one", "staging", shown + "It is reset each night.\n")
    with pytest.raises(TeamloreError, match="would be written in its place"):
        changes.edit_memory(project, "agent:one", "staging", "for now", "for good", "literal")

    receipt = changes.edit_memory(project, "agent:one", "staging", r"postgres\S+", "gone", "regex")
    repo.run("accept", receipt.proposal, "--yes")
    assert "It is gone for now." in repo.read(".serena/memories/staging.md")


def test_a_rule_is_never_made_of_redacted_words(repo, ago):
    sightings = "".join(f"- [{ago(day)}] [user]: Again.\n" for day in range(1, 7))
    repo.record("staging", f"Use {URL}", f"It is quick.\n\n{sightings}", date=ago(9))
    assert "promotable" in [finding.code for finding in repo.memory.check()]
    repo.run("tidy", "--code", "promotable", status=None)
    assert repo.memory.inbox() == []


def test_a_credential_in_a_hosts_settings_does_not_spoil_the_undo_of_init(repo):
    settings = json.dumps({"env": {"DATABASE": URL}})
    repo.write(".claude/settings.json", settings)
    repo.run("init", "--host", "claude", "--yes")
    repo.run("purge", "--yes")
    repo.run("undo", "--yes")
    assert repo.read(".claude/settings.json") == settings


@pytest.mark.parametrize("change", [("edit", "--title", "Ask the vault"), ("retire", "--delete")])
def test_an_entrys_id_does_not_spell_out_its_secret(repo, change):
    repo.write("memory/scope.md", f"# Scope\n\n## Rules\n\n- Use {URL}\n")
    (record_id,) = repo.ids()
    assert PASSWORD.lower() not in record_id
    repo.apply(*change, record_id)
    repo.run("purge", "--yes")
    assert holding(repo) == []
