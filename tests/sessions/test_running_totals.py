"""`budget` agrees with Claude Code's own total, and counts nothing twice."""

import contextlib
import os
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from teamlore.sessions import settled
from teamlore.system.project import Project

SONNET = "claude-sonnet-4-5"
# What the host charges for a request in these tests. The list price would be far lower.
DOLLARS = 0.01


def exits(chat, requests, model=SONNET, others=None, **fields):
    """Add the host's total after this many requests of 100 tokens in and 10 out."""
    counts = {model: requests} | (others or {})
    usage = {
        name: {"inputTokens": 100 * n, "outputTokens": 10 * n, "costUSD": DOLLARS * n}
        for name, n in counts.items()
    }
    return chat.note(
        "cost-state",
        startTime=int(chat.started.timestamp() * 1000),
        totalDuration=next(chat.numbers),
        modelUsage=usage,
        **fields,
    )


def requests_in(groups, key):
    return {group[key]: group["total"] / 110 for group in groups}


def requests_by_task(repo):
    return requests_in(repo.json("budget")["tasks"], "task")


def test_requests_without_a_line_count_and_the_cost_is_the_hosts(repo, talk):
    chat = talk().ask("Go").responds().responds()
    assert requests_by_task(repo) == {"Go": 2}
    for _ in range(2):
        exits(chat, 3, others={"claude-haiku-4-5": 1})
    budget = repo.json("budget")
    assert requests_in(budget["models"], "name") == {SONNET: 3, "claude-haiku-4-5": 1}
    assert budget["totals"]["cost_usd"] == pytest.approx(4 * DOLLARS)
    assert budget["skipped"] == 0


def test_each_resume_counts_in_its_own_month(repo, talk):
    chat = exits(talk(start="2026-01-31T10:00Z").ask("Go").responds(), 2)
    chat.clock += timedelta(days=1)
    exits(chat.ask("More").responds(), 5)
    chat.clock += timedelta(days=30)
    chat.ask("Still running").responds()
    budget = repo.json("budget")
    assert requests_in(budget["months"], "name") == {"2026-01": 2, "2026-02": 3, "2026-03": 1}
    costs = [month["cost_usd"] for month in budget["months"]]
    assert costs == pytest.approx([2 * DOLLARS, 3 * DOLLARS, (100 * 3 + 10 * 15) / 1e6])
    assert sum(costs) == pytest.approx(budget["totals"]["cost_usd"])


def test_a_sub_agent_that_answers_last_is_in_the_total(repo, talk):
    chat = talk().ask("Go").responds()
    chat.sub_agent().responds(isSidechain=True).responds(isSidechain=True)
    exits(chat, 4)
    assert requests_by_task(repo) == {"Go": 4}


@pytest.mark.parametrize("name", [f"{SONNET}[1m]", "gateway/team-model"])
def test_another_name_for_the_model_is_not_another_model(repo, talk, name):
    exits(talk().ask("Go").responds().responds(), 3, model=name)
    assert requests_in(repo.json("budget")["models"], "name") == {SONNET: 3}


def test_a_killed_run_still_counts(repo, talk):
    chat = exits(talk().ask("Go").responds(), 2)
    chat.ask("Killed").responds().responds()
    exits(chat.ask("Resumed").responds(), 3)
    assert requests_by_task(repo) == {"Go": 5}


def test_a_total_that_starts_anew_leaves_out_what_came_before(repo, talk):
    chat = talk().ask("Go").responds().responds()
    chat.started = chat.clock + timedelta(seconds=1)
    exits(chat.ask("More").responds(), 3)
    assert requests_by_task(repo) == {"Go": 5}


def test_the_host_prices_a_new_model_unless_it_only_guesses(repo, talk):
    exits(talk(model="otter-9").answer(), 1, model="otter-9")
    exits(talk(model="zebra-2").answer(), 2, model="zebra-2", hasUnknownModelCost=True)
    budget = repo.json("budget")
    assert budget["unpriced_models"] == ["zebra-2"]
    assert (budget["totals"]["cost_usd"], budget["totals"]["unpriced"]) == (DOLLARS, 220)


@pytest.mark.parametrize("usage", [1, {"m": 1}, {"m": {"inputTokens": [1]}}])
def test_a_broken_total_is_skipped(repo, talk, usage):
    talk().answer().note("cost-state", startTime=1, modelUsage=usage)
    budget = repo.json("budget")
    assert (budget["totals"]["total"], budget["skipped"]) == (110, 1)


def family(talk):
    """Return a parent that went on after two forks. Its file is the latest to have changed."""
    parent = exits(talk(session="z").ask("Parent").responds(), 2)
    first = exits(parent.fork("a").ask("First").responds(), 3)
    parent.clock = first.clock
    second = parent.fork("b")
    second.clock = exits(parent.ask("More").responds(), 4).clock
    exits(second.ask("Second").responds(), 6)
    os.utime(first.path, (1, 1))
    return parent


def test_a_fork_counts_only_what_it_added(repo, talk):
    family(talk)
    assert requests_by_task(repo) == {"Parent": 4, "First": 1, "Second": 4}
    assert repo.json("budget")["totals"]["cost_usd"] == pytest.approx(9 * DOLLARS)


def test_a_fork_gives_back_what_it_held_for_a_missing_parent(repo, talk, tmp_path):
    parent = exits(talk().ask("Parent").responds(), 2)
    exits(parent.fork("a").ask("Fork").responds(), 3)
    parent.path.rename(tmp_path / "away")
    assert requests_by_task(repo) == {"Fork": 3}
    (tmp_path / "away").rename(parent.path)
    assert requests_by_task(repo) == {"Parent": 2, "Fork": 1}


def test_a_branch_has_a_total_of_its_own(repo, talk):
    parent = exits(talk().ask("Parent").responds(), 2)
    branch = parent.fork("a", forkedFrom={"sessionId": parent.session})
    branch.started = branch.clock + timedelta(seconds=1)
    exits(branch.ask("Branch").responds(), 3)
    os.utime(branch.path, (1, 1))
    assert requests_by_task(repo) == {"Parent": 2, "Branch": 3}


@pytest.mark.parametrize("read_first", [0, 1], ids=["parent", "fork"])
def test_a_fork_that_leaves_no_sign_takes_nothing_from_its_parent(repo, talk, read_first):
    parent = exits(talk().ask("Go").answer(), 2)
    fork = exits(parent.fork("a").ask("Fork").answer(), 3)
    parent.clock = fork.clock
    exits(parent.ask("More").answer(), 4)
    os.utime([parent, fork][read_first].path, (1, 1))
    assert [task["total"] for task in repo.json("budget")["tasks"]] == [440, 110]


def test_an_earlier_ledger_is_put_right(repo, talk):
    family(talk)
    deleted = talk().ask("Deleted").answer()
    right = repo.json("budget")
    deleted.path.unlink()
    with contextlib.closing(sqlite3.connect(repo.state / "usage/ledger.sqlite")) as db:
        # That ledger knew no totals, took new types for broken, and gave all to the first fork.
        db.executescript(
            """
            DROP TABLE checkpoints;
            ALTER TABLE usage DROP COLUMN copied;
            UPDATE files SET skipped = 9;
            UPDATE usage SET session = (SELECT n FROM sessions WHERE id = 'a')
                WHERE session = (SELECT n FROM sessions WHERE id = 'z');
            UPDATE sessions SET task = 'Parent' WHERE id IN ('a', 'b');
            """
        )
    assert repo.json("budget") == right


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def responses_kept(repo):
    with contextlib.closing(sqlite3.connect(repo.state / "usage/ledger.sqlite")) as db:
        return db.execute("SELECT count(*) FROM usage").fetchone()[0]


def settle(repo):
    before = repo.json("budget", "--report")
    settled.prune(Project(str(repo.root)))
    assert repo.json("budget", "--report") == before


def test_a_settled_conversation_may_be_resumed_forked_and_read_again(repo, talk):
    chat = exits(talk(start=ago(40)).ask("Go").responds().responds(), 3)
    talk().ask("Today").responds()
    settle(repo)
    assert responses_kept(repo) == 1

    fork = chat.fork("fork")
    fork.clock = datetime.now(UTC)
    fork.ask("Fork").responds()
    chat.clock += timedelta(days=1)
    exits(chat.ask("More").responds(), 5)
    expected = {"Go": 5, "Today": 1, "Fork": 1}
    assert requests_by_task(repo) == expected
    settle(repo)
    chat.path.write_text("\n" + chat.path.read_text())
    assert requests_by_task(repo) == expected


def test_a_replay_of_a_settled_response_does_not_count(repo, talk):
    chat = exits(talk(start=ago(40)).ask("Go").answer(name="m"), 1)
    settle(repo)
    chat.sub_agent().answer(name="m", requestId="other", isSidechain=True)
    assert requests_by_task(repo) == {"Go": 1}


@pytest.mark.parametrize(("days", "kept"), [(40, 2), (200, 0)])
def test_a_conversation_without_a_total_is_waited_for(repo, talk, days, kept):
    talk(start=ago(days)).ask("Go").responds().responds()
    settle(repo)
    assert responses_kept(repo) == kept
