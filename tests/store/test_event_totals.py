"""Pruning the event log changes no answer, whatever happens beside it."""

import json
import os
import subprocess
import sys
import urllib.request
from datetime import UTC, datetime, timedelta

import pytest

from teamlore.model import dates
from teamlore.store import event_counting, event_totals, events
from teamlore.system.project import Project


@pytest.fixture
def project(repo):
    return Project(str(repo.root))


def log(repo, days_ago, kind, **fields):
    at = dates.stamp(datetime.now(UTC) - timedelta(days=days_ago))
    file = repo.state / "events" / f"{at[:7]}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as opened:
        event = {"format": 1, "at": at, "kind": kind, "host": "claude", "hook": "prompt"}
        opened.write(json.dumps(event | fields) + "\n")
    return file


def prune(project):
    event_totals.save(project)
    event_totals.prune(project)


def deliveries(project):
    with event_totals.read(project) as counted:
        return counted.total("delivery").times


def answers(repo):
    status = repo.json("status")
    del status["index"]
    return {
        "check": repo.json("check", status=None),
        "status": status,
        "budget": repo.json("budget")["briefs"],
        "gaps": repo.json("gaps"),
        "shown": [repo.json("show", name)["record"] for name in ("often", "once", "renamed")],
    }


def test_every_answer_outlives_the_events(repo, project, address):
    for name in ("often", "once", "never", "renamed"):
        repo.record(name, f"The {name} record", date="2020-01-01")
    repo.commit()
    old_file = log(repo, 400, "delivery", records=["once", "often"], tokens=11)
    log(repo, 400, "catch", records=["former"], hook="edit")
    log(repo, 399, "rename", records=["former", "renamed"])
    for days_ago in (*range(300, 290, -1), 29, 0):
        log(repo, days_ago, "delivery", records=["often"], tokens=100)
    log(repo, 29, "fence", tokens=7)
    log(repo, 29, "error", message="It gave up.")
    for _ in range(3):
        log(repo, 29, "miss", message="walrus migration")
    log(repo, 0, "catch", records=["renamed"], hook="command")
    before = answers(repo)

    prune(project)
    assert not old_file.exists()
    assert answers(repo) == before
    found = {(one["code"], one["record"]) for one in before["check"]["findings"]}
    assert ("costly", "often") in found
    assert [record for code, record in found if code == "never-delivered"] == ["never"]
    assert (before["status"]["tokens"], before["status"]["hook_errors"]) == (207, 1)
    assert (before["budget"]["tokens"], before["budget"]["deliveries"]) == (1211, 13)
    assert "walrus migration" in json.dumps(before["gaps"])
    assert before["shown"][1]["last_delivered"].startswith(dates.since("400d"))
    assert before["shown"][2]["catches"] == 2

    base, _, query = address.partition("?")
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
    browser.open(address).close()
    with browser.open(f"{base.rstrip('/')}/record?id=often&{query}") as response:
        page = response.read().decode()
    assert "Deliveries (13)" in page
    assert page.count("claude, prompt hook") == event_counting.LATEST


def test_days_and_records_join_saved_and_newer_events(repo, project):
    log(repo, 200, "delivery", records=["a"], tokens=5, hook="error")
    log(repo, 0, "delivery", records=["a", "b"], tokens=10)
    prune(project)
    log(repo, 0, "delivery", records=["a"], tokens=1)
    today = dates.since("0d")
    with event_totals.read(project) as counted:
        assert counted.by_day() == [
            (dates.since("200d"), "delivery", "claude", "error", 1, 1, 5),
            (today, "delivery", "claude", "prompt", 2, 3, 11),
        ]
        assert counted.by_record("delivery")["a"][:2] == (3, 11)
        assert counted.by_record("delivery", since=today)["a"][:2] == (2, 6)


def test_saving_deletes_nothing_and_counts_once(repo, project):
    file = log(repo, 400, "delivery")
    for _ in range(2):
        event_totals.save(project)
    assert file.exists()
    assert deliveries(project) == 1


@pytest.mark.parametrize("step", ["event_counting.add", "event_counting.put_bookmark", "os.unlink"])
def test_a_crash_loses_and_repeats_nothing(repo, project, step):
    for days_ago in (400, 300, 0):
        log(repo, days_ago, "delivery", records=["a"])
    script = f"""
import os
from teamlore.store import event_counting, event_totals
from teamlore.system.project import Project
real = {step}
{step} = lambda *arguments: (real(*arguments), os._exit(9))
event_totals.prune(Project("."))
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=repo.root).returncode == 9
    assert deliveries(project) == 3
    prune(project)
    assert deliveries(project) == 3
    assert len(events.file_names(project)) == 1


def test_hooks_may_append_meanwhile(repo, project):
    script = """
from teamlore.store import events
from teamlore.system.project import Project
for _ in range(1500):
    events.log(Project("."), "delivery", records=["a"])
"""
    hooks = [subprocess.Popen([sys.executable, "-c", script], cwd=repo.root) for _ in range(2)]
    while any(hook.poll() is None for hook in hooks):
        prune(project)
    assert deliveries(project) == 3000


def test_a_half_written_line_counts_when_it_is_whole(repo, project):
    file = log(repo, 0, "delivery")
    line = file.read_bytes()
    file.write_bytes(line + line[:20])
    prune(project)
    file.write_bytes(line + line)
    assert deliveries(project) == 2


def test_a_month_that_begins_again_is_counted_from_its_start(repo, project):
    log(repo, 400, "delivery", tokens=1)
    prune(project)
    log(repo, 400, "delivery", tokens=2)
    assert deliveries(project) == 2


def test_odd_lines_do_not_stop_the_count(repo, project):
    log(repo, 0, "delivery", records=["\ud83d", 7, None], tokens=10**30, host="\ud83d")
    log(repo, 0, "rename", records=["alone"])
    prune(project)
    assert deliveries(project) == 1


def test_damaged_totals_are_named_and_the_log_still_counts(repo, project):
    log(repo, 0, "delivery", records=["a"])
    (repo.state / "events/totals.sqlite").write_bytes(os.urandom(5000))
    done = repo.run("--json", "status")
    assert json.loads(done.stdout)["deliveries"] == 1
    assert "totals.sqlite cannot be read" in done.stdout + done.stderr
