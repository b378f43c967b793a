import codecs
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

LOG = ".meowkit/memory/cost-log.json"


def totals(repo, *flags):
    return repo.json("budget", *flags)["totals"]


def test_a_response_counts_once_at_its_largest(repo, talk):
    partial = (1000, 1, 8000, 2000)
    whole = (1000, 500, 8000, 2000)
    chat = talk().ask("Count").answer(usage=partial, name="a").answer(usage=whole, name="a")
    talk().answer(usage=whole, name="a")
    chat.answer(usage=whole, name="a", requestId="replayed", isSidechain=True)
    sums = totals(repo)
    assert (sums["input"], sums["output"], sums["cache_read"], sums["cache_write"]) == whole
    dollars = (1000 * 3 + 500 * 15 + 8000 * 0.3 + 2000 * 3.75) / 1e6
    assert sums["cost_usd"] == pytest.approx(dollars)
    assert repo.json("budget", "--report") == repo.json("budget", "--report")


def test_a_long_request_costs_the_higher_rate(repo, talk):
    talk(start="2025-11-01T10:00").answer(usage=(250_000, 0)).answer(usage=(100_000, 0))
    assert totals(repo)["cost_usd"] == pytest.approx(0.25 * 6 + 0.1 * 3)


def test_reading_resumes_and_totals_outlive_the_transcripts(repo, talk):
    chat = talk().ask("Go").answer().raw("broken\n").answer()
    whole = chat.path.read_bytes()
    chat.path.write_bytes(whole[:-30])
    assert totals(repo)["total"] == 110
    chat.path.write_bytes(whole)
    assert totals(repo)["total"] == 220
    chat.path.write_bytes(b"")
    chat.ask("Rewritten").answer().answer().answer()
    assert totals(repo)["total"] == 550
    shutil.rmtree(Path.home() / ".claude")
    shutil.rmtree(repo.state / "index", ignore_errors=True)
    assert totals(repo)["total"] == 550


def test_only_this_repository_and_its_worktrees_are_read(repo, talk, tmp_path):
    repo.commit()
    tree = repo.worktree(tmp_path / "tree")
    for root, tokens in (
        (repo.root, 1),
        (repo.root / "src", 10),
        (tree.root, 100),
        (tmp_path / "project-two", 1000),
    ):
        talk(root).answer(usage=(tokens, 0))
    assert totals(repo)["total"] == totals(tree)["total"] == 111
    assert totals(repo, "--transcripts", str(Path.home()))["total"] == 1111
    assert totals(repo)["total"] == 111


def test_readers_at_the_same_time_count_once(repo, talk):
    for _ in range(20):
        talk().answer()
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(lambda _: totals(repo)["total"], range(4))) == {2200}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"[{','.join(text.splitlines())}]".encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_transcript_as_people_save_it(repo, talk, saved):
    chat = talk().ask("Größe").answer()
    chat.path.write_bytes(saved(chat.path.read_text()))
    budget = repo.json("budget")
    assert [(task["task"], task["total"]) for task in budget["tasks"]] == [("Größe", 110)]
    assert budget["skipped"] == 0


def test_an_unknown_model_is_unpriced_and_not_free(repo, talk):
    talk(model="otter-9").ask("Swim").answer()
    assert (totals(repo)["cost_usd"], totals(repo)["unpriced"]) == (None, 110)
    assert "unpriced" in repo.run("budget").stdout
    assert "$0" not in repo.run("budget").stdout
    talk().answer(usage=(100_000, 0))
    assert "$0.30+" in repo.run("budget").stdout
    assert repo.json("budget")["unpriced_models"] == ["otter-9"]


def test_tasks_months_and_tiers(repo, talk):
    for month, tokens in enumerate((100, 10_000, 50_000, 150_000), 1):
        chat = talk(start=f"2026-0{month}-05T10:00")
        chat.ask(f"Task {month}\x1b[2J").answer(usage=(tokens, 0, 900_000))
    budget = repo.json("budget", "--last", "2")
    tiers = [(task["task"], task["tier"]) for task in budget["tasks"]]
    assert tiers == [("Task 4", "intensive"), ("Task 3", "complex")]
    months = [month["name"] for month in budget["months"]]
    assert months == ["2026-01", "2026-02", "2026-03", "2026-04"]
    report = repo.run("budget", "--report").stdout
    for text in ("By month", "By model", "By host", "By tier", "█", "Task 1"):
        assert text in report


def test_estimates_stay_apart(repo, talk):
    talk().answer()
    repo.run("budget", "log", "Spike", "--tier", "complex", "--status", "abandoned")
    repo.run("budget", "log", "Try", "--estimate", "700", "--status", "failed")
    budget = repo.json("budget")
    assert (budget["totals"]["total"], budget["totals"]["estimated"]) == (110, 60_700)
    logged = {
        (task["task"], task["tier"], task["status"])
        for task in budget["tasks"]
        if task["host"] == "logged"
    }
    assert logged == {("Spike", "complex", "abandoned"), ("Try", "trivial", "failed")}
    assert "--estimate" in repo.error("budget", "log", "Vague", status=2)["hint"]


def test_past_the_limit_it_exits_1_and_the_start_says_so(repo, talk):
    chat = talk(start=datetime.now(UTC).isoformat()).answer()
    talk(start="2025-01-01T10:00").answer(usage=(9000, 0))
    repo.run("budget", "--alert", "200")
    assert repo.hook("claude", "start") == {}
    assert repo.files() == {}
    chat.answer()
    assert repo.json("budget", status=1)["alert"] == {"limit": 200, "used": 220, "exceeded": True}
    assert "past the limit of 200" in repo.hook("claude", "start")["systemMessage"]
    repo.run("budget", "--alert", "0")
    assert repo.hook("claude", "start") == {}


def test_what_the_briefs_cost(repo):
    repo.record("rule", "Branches are named after tickets", type="convention")
    brief = repo.hook("claude", "start")["hookSpecificOutput"]["additionalContext"]
    briefs = repo.json("budget")["briefs"]
    assert briefs["deliveries"] == 1
    assert len(brief) / 6 < briefs["tokens"] < len(brief) / 2


@pytest.mark.parametrize(
    "shape", [lambda entries: entries, lambda entries: {"version": 1, "entries": entries}]
)
def test_a_cost_log_is_read_and_archived_by_month(repo, talk, shape):
    old = [
        {"date": f"2025-0{n % 2 + 1}-03", "task_summary": f"Old {n}", "estimated_tokens": "1,000"}
        for n in range(500)
    ]
    today = datetime.now(UTC).date().isoformat()
    new = [
        {"date": today, "session_id": "gone", "tokens_in": 70, "tokens_out": 7, "cost_usd": 0.5},
        {"date": today, "session_id": talk().answer().session, "tokens_in": 100, "tokens_out": 10},
    ]
    repo.write(".meowkit/memory/fixes.md", "# Fixes\n")
    repo.write(LOG, json.dumps(shape(old + new)))
    before = totals(repo)
    assert (before["total"], before["estimated"], before["tasks"]) == (187, 500_000, 502)
    assert ("long-cost-log", LOG, None) in repo.findings()
    repo.run("tidy", "--code", "long-cost-log")
    repo.run("accept", *(proposal.id for proposal in repo.memory.inbox()), "--yes")
    assert json.loads(repo.read(LOG)) == shape(new)
    assert "Old 1" in repo.read(LOG.replace("log", "log-archive-2025-02"))
    assert totals(repo) == before


def test_a_broken_cost_log_or_ledger_names_the_cause(repo):
    repo.write(".meowkit/memory/fixes.md", "# Fixes\n")
    repo.write(LOG, '[{"date": ')
    assert "cost-log.json:1 is not valid JSON" in repo.run("budget").stderr
    (repo.state / "usage/ledger.sqlite").write_bytes(b"otter" * 100)
    assert "Move it away" in repo.error("budget")["hint"]
    assert "does not exist" in repo.error("budget", "--transcripts", "nowhere")["message"]
