"""A gap is closed only while a proposal or a record answers it, and any triage can be undone."""

import json
import os
import re

import pytest

from teamlore.proposals import inbox
from teamlore.proposals.review import revise
from teamlore.system.project import Project

DRIFT = "Exports now time out after 90 seconds."
# It does not name the ticket, so only the ingesting ties it to the gap.
TITLE = "Invoices are kept for seven years"
QUEUE = "memory/context-gaps.md"
LOCAL_QUEUE = ".git/teamlore/gaps/context-gaps.md"
OPEN = ("needs-link", None, None)


@pytest.fixture(autouse=True)
def queued(repo):
    repo.record("timeout", "Export timeout", "Exports time out after 30 seconds.")
    repo.run("read", typed=f"{DRIFT}\n\nSee OPS-12.")


def gap_in(repo, text="OPS-12"):
    (gap,) = [gap for gap in repo.json("gaps", "--all")["gaps"] if gap["text"] == text]
    return gap


def state(repo, text="OPS-12"):
    gap = gap_in(repo, text)
    return gap["status"], gap["closed_by"], gap["answer"]


def ingest(repo, name="OPS-12"):
    return repo.json("gaps", "ingest", name, TITLE, "--body", "The law says so.")["proposal"]


def accept(repo, proposal):
    return repo.json("accept", proposal, "--yes")["accepted"][0]


def test_it_follows_a_rejection_an_accept_and_their_undos(repo):
    proposal = ingest(repo)
    assert state(repo) == ("ingested", "proposal", proposal)
    repo.run("reject", proposal)
    assert state(repo) == OPEN
    assert ingest(repo) == proposal
    assert state(repo) == OPEN
    repo.run("undo", proposal, "--yes")
    assert state(repo) == ("ingested", "proposal", proposal)
    record = accept(repo, proposal)["record"]
    assert state(repo) == ("ingested", "record", record)
    repo.run("undo", "--yes")
    assert state(repo) == OPEN


def test_it_follows_its_record_through_a_merge_a_retirement_and_a_deletion(repo):
    accepted = accept(repo, ingest(repo))
    file = repo.root / accepted["path"]
    saved = file.read_bytes()
    file.unlink()
    assert state(repo) == OPEN
    file.write_bytes(saved)
    repo.record("law", "Retention", "Keep things.")
    repo.apply("retire", accepted["record"], "--into", "law")
    assert state(repo) == ("ingested", "record", "law")
    repo.apply("retire", "law")
    assert state(repo) == OPEN


@pytest.mark.parametrize("how", ["reworded", "joined", "a sighting"])
def test_a_proposal_that_changed_in_the_inbox_still_answers(repo, how):
    project = Project(str(repo.root))
    proposal = inbox.load(project, ingest(repo))
    if how == "reworded":
        revise.reword(project, proposal, revise.Wording("Other words", "Quite different."))
    elif how == "joined":
        repo.run("propose", TITLE, "--body", "The law says so.", "--tag", "law")
    else:
        revise.count_as_sighting(project, proposal, "timeout")
    (pending,) = repo.memory.inbox()
    assert state(repo) == ("ingested", "proposal", pending.id)
    record = accept(repo, pending.id)["record"]
    assert state(repo) == ("ingested", "record", record)
    repo.run("undo", "--yes")
    assert state(repo) == OPEN


@pytest.mark.parametrize("flags", [(), ("--body", "Exports get 90 seconds.")])
def test_drift_is_raised_again_after_an_undo(repo, flags):
    record = repo.apply("gaps", "ingest", gap_in(repo, DRIFT)["key"], *flags)["record"]
    assert repo.ids() == [record]
    assert (record == "timeout") == (not flags)
    assert state(repo, DRIFT) == ("ingested", "record", record)
    repo.run("undo", "--yes")
    assert len(repo.json("read", typed=DRIFT)["drift"]) == 1
    assert state(repo, DRIFT) == ("drift", None, None)


def test_in_pull_request_mode_it_is_closed_while_the_file_is_there(repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.write("notes.md", "See OPS-7.")
    repo.commit()
    repo.run("read", "notes.md")
    receipt = repo.json("gaps", "ingest", "OPS-7", TITLE)
    assert receipt["state"] == "written"
    assert state(repo, "OPS-7") == ("ingested", "record", receipt["record"]["id"])
    repo.git("clean", "--force", "-d")
    assert state(repo, "OPS-7") == OPEN


def test_a_teammate_sees_whether_a_shared_gap_was_ever_answered(repo, tmp_path):
    repo.write("memory/role.md", "# Role\n")
    repo.write(QUEUE, "- [pending] q3-okrs | standup\n- [ingested] old-deck | standup\n")
    proposal = ingest(repo, "q3-okrs")
    assert "[ingested] q3-okrs" in repo.read(QUEUE)
    assert "nvoices" not in repo.read(QUEUE)
    repo.commit()
    early = repo.clone(tmp_path / "early")
    assert state(early, "q3-okrs") == ("pending", None, None)
    assert state(early, "old-deck") == ("ingested", "list", None)
    record = accept(repo, proposal)["record"]
    repo.commit()
    early.git("pull", "--quiet")
    assert state(early, "q3-okrs") == ("ingested", "record", record)


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_gap_that_has_only_its_proposal_s_id_is_judged_by_the_journal(repo, is_undone):
    record = accept(repo, ingest(repo))["record"]
    newer_fields = r', "(traces": \[[^]]*\]|(closed_by|answer|open_status)": "[^"]*")'
    repo.write(LOCAL_QUEUE, re.sub(newer_fields, "", repo.read(LOCAL_QUEUE)))
    assert "traces" not in repo.read(LOCAL_QUEUE)
    if is_undone:
        repo.run("undo", "--yes")
        assert state(repo) == ("pending", None, None)
    else:
        assert state(repo) == ("ingested", "record", record)


def test_the_skip_that_mutes_is_announced_and_can_be_taken_back(repo):
    warning = "The next skip mutes it."
    assert repo.error("gaps", "skip", "OPS-12", "--undo")["code"] == "not-found"
    assert warning not in repo.run("gaps", "skip", "OPS-12").stdout
    assert warning in repo.run("gaps", "skip", "OPS-12").stdout
    assert warning in repo.run("gaps").stdout
    assert "muted by its third skip" in repo.run("gaps", "skip", "OPS-12").stdout
    assert [gap["closed_by"] for gap in repo.json("gaps", "--closed")["gaps"]] == ["skips"]
    repo.run("gaps", "skip", "OPS-12", "--undo")
    assert (state(repo), gap_in(repo)["skips"]) == (OPEN, 2)


def test_a_reopened_gap_stays_open_until_something_else_answers_it(repo):
    repo.record("aside", "An aside", "OPS-12 is mentioned here.")
    assert "The record aside answers it." in repo.run("gaps", "--closed").stdout
    repo.run("gaps", "reopen", "OPS-12")
    assert state(repo) == OPEN
    repo.record("answer", "OPS-12 is about invoices")
    assert state(repo) == ("ingested", "record", "answer")


def prune_years_later(repo):
    for file in repo.state.glob("journal/*.json"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"at": "2020-01-01T00:00:00Z"}))
    os.utime(repo.write(".git/teamlore/pruning/first", ""), (0, 0))
    repo.run("_prune")


@pytest.mark.parametrize(("how", "changes_kept"), [("reworded", 0), ("a sighting", 1)])
def test_it_still_follows_its_record_once_the_journal_is_pruned(repo, how, changes_kept):
    project = Project(str(repo.root))
    proposal = inbox.load(project, ingest(repo))
    if how == "reworded":
        revise.reword(project, proposal, revise.Wording("Other words", "Quite different."))
    else:
        revise.count_as_sighting(project, proposal, "timeout")
    accepted = accept(repo, repo.memory.inbox()[0].id)
    prune_years_later(repo)
    assert len(list(repo.state.glob("journal/*.json"))) == changes_kept
    assert state(repo) == ("ingested", "record", accepted["record"])
    (repo.root / accepted["path"]).unlink()
    assert state(repo) == OPEN


def test_a_long_answered_gap_is_pruned_and_a_muted_one_stays_quiet(repo):
    repo.run("read", typed="See OPS-77 about the herons.")
    repo.run("gaps", "mute", "OPS-77")
    accept(repo, ingest(repo))
    prune_years_later(repo)
    assert state(repo)[0] == "ingested"

    closed = repo.state / "gaps/closed.json"
    closed.write_text(json.dumps(dict.fromkeys(json.loads(closed.read_text()), "2020-01-01")))
    repo.run("_prune")
    assert "OPS-12" not in repo.read(LOCAL_QUEUE)
    assert "herons" not in repo.read(LOCAL_QUEUE)
    repo.run("read", typed="Also see OPS-77.")
    assert state(repo, "OPS-77") == ("muted", "mute", None)
    assert state(repo, DRIFT)[0] == "drift"
