"""What pruning drops, what it keeps, and when it runs."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from teamlore.model import dates
from teamlore.proposals import decided, undo, verdicts
from teamlore.store import entries, retention
from teamlore.system import atomic
from teamlore.system.project import Project
from teamlore.upkeep import pruning

DAY = 24 * 60 * 60


def project_of(repo):
    return Project(str(repo.root))


def backdate(file, days):
    then = time.time() - days * DAY
    os.utime(file, (then, then))


def age(repo, days=100):
    """Make each decision so far this old, after a wait of an hour."""
    decided_at = datetime.now(UTC) - timedelta(days=days)
    proposed_at = dates.stamp(decided_at - timedelta(hours=1))
    for file in repo.state.glob("journal/*.json"):
        fields = json.loads(file.read_text())
        fields |= {"at": dates.stamp(decided_at), "proposed_at": proposed_at}
        file.write_text(json.dumps(fields))
    for file in [*repo.state.glob("rejected/*.json"), *repo.state.glob("inbox/*.json")]:
        fields = json.loads(file.read_text()) | {"at": proposed_at}
        if "rejection" in fields:
            fields["rejection"]["nanoseconds"] = int(decided_at.timestamp()) * 10**9
        file.write_text(json.dumps(fields))


def end_grace(repo):
    backdate(repo.write(".git/teamlore/pruning/first", ""), retention.GRACE_DAYS + 1)


def prune(repo):
    end_grace(repo)
    repo.run("_prune")
    assert not list(repo.state.glob("events/*")), "A step has logged an error."


def changes(repo):
    return len(list(repo.state.glob("journal/*.json")))


def reject(repo, title, **fields):
    proposal = repo.memory.propose(title, **fields).proposal
    repo.run("reject", proposal)
    return proposal


def test_nothing_is_dropped_in_the_month_after_an_upgrade(repo):
    repo.add("Herons nest here")
    proposal = reject(repo, "Otters swim here")
    age(repo, 700)
    repo.run("_prune")
    repo.run("_prune")
    assert repo.json("undo", proposal)["state"] == "pending"
    assert repo.json("undo", "--yes")["title"] == "Herons nest here"


def test_an_old_change_goes_and_undo_says_so(repo):
    old = repo.apply("propose", "Herons nest here")
    age(repo)
    repo.add("Otters swim here")
    prune(repo)
    assert changes(repo) == 1
    for name in (old["change"], old["proposal"]):
        error = repo.error("undo", name, "--yes")
        assert error["code"] == "pruned"
        assert "kept for 90 days" in error["message"]
    assert repo.json("undo", "--yes")["title"] == "Otters swim here"
    assert "were pruned" in repo.error("undo", "--yes")["message"]


def test_an_old_change_stays_while_its_undo_is_recent(repo):
    repo.add("Herons nest here")
    age(repo)
    redo = repo.json("undo", "--yes")["change"]
    prune(repo)
    repo.run("undo", redo, "--yes")
    assert len(repo.ids()) == 1


def test_decisions_keep_their_order_once_the_journal_was_emptied(repo):
    repo.add("Herons nest here")
    repo.add("Badgers dig here")
    age(repo)
    reject(repo, "Otters swim here")
    prune(repo)
    repo.add("Voles hide here")
    titles = [repo.json("undo", "--yes")["title"] for _ in range(2)]
    assert titles == ["Voles hide here", "Otters swim here"]


def test_a_pending_proposal_and_what_uninstall_needs_stay(repo):
    repo.write(".claude/settings.json", '{ "model":   "x" }')
    repo.run("init", "--host", "claude", "--yes")
    repo.add("Herons nest here")
    repo.memory.propose("Otters swim here")
    age(repo, 700)
    prune(repo)
    assert changes(repo) == 1
    assert len(repo.memory.inbox()) == 1
    assert repo.error("undo", "--yes")["code"] == "not-found"
    repo.run("uninstall", "--yes")
    assert repo.read(".claude/settings.json") == '{ "model":   "x" }'


def test_an_old_rejection_loses_its_text_and_still_says_no(repo):
    text = {"body": "They come at dusk."}
    proposal = reject(repo, "Otters swim here", **text)
    age(repo)
    prune(repo)
    (file,) = repo.state.glob("rejected/*.json")
    assert "dusk" not in file.read_text()
    assert repo.memory.propose("Otters swim here", **text).state == "rejected-before"
    assert decided.rejected(project_of(repo)) == []

    assert "can now be proposed again" in repo.run("undo", proposal).stderr
    assert repo.memory.inbox() == []
    assert repo.memory.propose("Otters swim here", **text).state == "pending"


def test_a_lead_that_was_rejected_long_ago_does_not_come_again(repo):
    comment = "# Callers must hold the lock, because a second writer would corrupt the ledger.\n"
    repo.write("src/ledger.py", f"def post(entry):\n    {comment}    return entry\n")
    repo.commit()
    repo.run("learn", "--from", "comments", "--propose")
    (proposal,) = repo.memory.inbox()
    repo.run("reject", proposal.id)
    age(repo)
    prune(repo)
    assert repo.json("learn", "--from", "comments")["leads"] == []


def decide_in_every_way(repo):
    repo.add("Herons nest here")
    repo.add("Badgers dig here")
    repo.run("undo", "--yes")
    reject(repo, "Otters swim here")
    repo.record("voles", "Voles hide here")
    outdated = repo.json("edit", "voles", "--tag", "small")["proposal"]
    (repo.root / "lore/voles.md").unlink()
    repo.run("reject", outdated)
    age(repo)


def test_the_totals_are_the_same_after_pruning(repo):
    decide_in_every_way(repo)
    before = verdicts.since(project_of(repo))
    assert sorted(one.outcome for one in before) == ["accepted", "rejected", "rejected", "undone"]
    assert {one.waited for one in before} == {3600}
    prune(repo)
    assert (changes(repo), len(list(repo.state.glob("rejected/*")))) == (0, 1)
    assert verdicts.since(project_of(repo)) == before
    assert verdicts.since(project_of(repo), dates.since("7d")) == []


@pytest.mark.parametrize("writes", range(8))
def test_a_pruning_that_is_cut_short_loses_no_total(repo, monkeypatch, writes):
    decide_in_every_way(repo)
    end_grace(repo)
    before = verdicts.since(project_of(repo))
    allowed = iter(range(writes))

    def stop_after_a_while(folder):
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(atomic, "_sync", stop_after_a_while)
        pruning.prune(project_of(repo))
    assert verdicts.since(project_of(repo)) == before
    prune(repo)
    assert changes(repo) == 0
    assert verdicts.since(project_of(repo)) == before


def test_writers_beside_a_pruning_lose_nothing(repo):
    decide_in_every_way(repo)
    with ThreadPoolExecutor() as pool:
        end_grace(repo)
        work = [pool.submit(pruning.prune, project_of(repo))]
        # The variable gives each writer an interpreter of its own.
        alone = {"PYTHONUTF8": "1"}
        work += [pool.submit(repo.run, "add", f"Pond {n}", "--yes", env=alone) for n in range(3)]
    for done in work:
        done.result()
    assert changes(repo) == 3
    assert len(verdicts.since(project_of(repo))) == 7


def test_undo_and_the_list_of_decisions_open_only_what_they_need(repo, monkeypatch):
    decide_in_every_way(repo)
    repo.add("Newts breed here")
    undo.next_in_line(project_of(repo))
    opened = []
    load = entries.load
    monkeypatch.setattr(entries, "load", lambda *args: opened.append(args) or load(*args))
    assert len(list(decided.accepted(project_of(repo)))) == 3
    assert len(decided.rejected(project_of(repo))) == 2
    assert undo.next_in_line(project_of(repo)).title == "Newts breed here"
    assert len(opened) == 1


def test_the_caches_of_a_removed_worktree_go(repo, tmp_path):
    repo.add("Herons nest here")
    repo.commit()
    for name in ("v1.2", "gone"):
        repo.worktree(tmp_path / name).run("search", "herons")
    repo.git("worktree", "remove", str(tmp_path / "gone"))
    repo.run("_prune")
    names = " ".join(os.listdir(repo.state / "index"))
    assert "worktree-v1.2.sqlite" in names
    assert "gone" not in names


def test_pruning_is_due_once_a_day_and_never_on_the_first(repo):
    repo.add("Herons nest here")
    assert not retention.claim_turn(project_of(repo))
    backdate(next(repo.state.glob("journal/*.json")), 2)
    assert retention.claim_turn(project_of(repo))
    assert not retention.claim_turn(project_of(repo))
    backdate(repo.state / "pruning/last", 2)
    assert retention.claim_turn(project_of(repo))


@pytest.mark.parametrize("starter", ["hook", "command"])
def test_it_is_started_in_the_background(repo, starter):
    repo.add("Herons nest here")
    age(repo)
    end_grace(repo)
    (entry,) = repo.state.glob("journal/*.json")
    backdate(entry, 100)
    if starter == "hook":
        repo.hook("claude", "start", source="startup")
    else:
        repo.add("Otters swim here")
    deadline = time.monotonic() + 60
    while entry.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not entry.exists()
