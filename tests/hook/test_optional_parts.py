"""Nothing that the start brief can do without may cost it."""

import json
import subprocess
import sys

import pytest
from hook.answers import build_the_index, context, start

from teamlore.model import dates
from teamlore.store import snapshots
from teamlore.system.project import Project

ONE_RECORD = "a team memory (teamlore) of 1 record, which"
PARTS = (
    "briefs.handoff.offer",
    "briefs.gaps.for_today",
    "briefs.earlier.unreflected",
    "store.inbox.pending",
    "store.snapshots.remove_expired",
)


@pytest.fixture(autouse=True)
def one_record(repo):
    repo.record("proxy", "Invoice exports time out")
    build_the_index(repo)


def large_snapshot(repo, name, created, sort_keys=False):
    meta = {"created": created, "category": "context", "summary": name}
    content = [{"meta": {"created": "2001-01-01"}, "content": "x" * 100}] * 1000
    text = json.dumps({"meta": meta, "content": content}, sort_keys=sort_keys)
    return repo.write(f".git/teamlore/snapshots/context/{name}.json", text)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("fault", ["1 / 0", "time.sleep(60)"])
def test_a_part_that_fails_or_hangs_is_left_out(repo, part, fault):
    repo.write(".git/teamlore/episodes/unreflected/episode-1", "")
    script = f"""
import time, teamlore.{part.rpartition(".")[0]}
from teamlore.hook.main import main
teamlore.{part} = lambda project: {fault}
main()
"""
    command = [sys.executable, "-c", script, "claude", "start"]
    payload = b'{"session_id": "one"}'
    done = subprocess.run(command, cwd=repo.root, input=payload, capture_output=True)
    assert ONE_RECORD in context(json.loads(done.stdout))
    assert "It left out" in repo.json("status")["last_errors"][0]["message"]


def test_a_log_that_cannot_be_written_does_not_cost_the_brief(repo):
    repo.write(".git/teamlore/events", "in the way")
    assert ONE_RECORD in context(start(repo))


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_large_snapshot_is_offered_without_being_parsed(repo, monkeypatch, sort_keys):
    large_snapshot(repo, "work", dates.now(), sort_keys)
    assert "--identifier work" in context(start(repo))
    monkeypatch.delattr(snapshots, "parsed")
    (snapshot,) = snapshots.newest_first(Project(str(repo.root)))
    assert snapshot.summary == "work"


def test_a_large_file_is_deleted_only_if_all_of_it_is_a_snapshot(repo):
    sound = large_snapshot(repo, "sound", "2020-01-01")
    broken = large_snapshot(repo, "broken", "2020-01-01")
    text = broken.read_text()
    broken.write_text(text[:50_000] + '"\n' + text[50_000:])
    start(repo)
    assert (sound.exists(), broken.exists()) == (False, True)
