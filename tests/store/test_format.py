"""What format 1 wrote, here and in `format-1/`.

Later releases must open these very files, so never change them.
"""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

FIXTURE = Path(__file__).with_name("format-1")

SHARED = {
    "format": 1,
    "by": "process:codex",
    "at": "2026-12-01T10:00:00Z",
    "checkout": "main",
    "branch": "main",
}
PROPOSAL = SHARED | {
    "id": "0a1b2c3d",
    "key": "00112233",
    "kind": "add",
    "title": "Café",
    "reason": "New.",
    "commit": None,
    "records": ["fact/new"],
    "approves": ["lore/fact/new.md"],
    "revised": False,
    "changes": [
        {"path": "lore/fact/new.md", "old": None, "new": "---\ntype: fact\ntitle: Café\n---\n"}
    ],
}
CHANGE = SHARED | {
    "id": "4e5f6a7b",
    "kind": "edit",
    "title": "A",
    "proposal": "8c9d0e1f",
    "undoes": None,
    "changes": [{"path": "lore/a.md", "old": "\udcff\udcfeA\x00", "new": "B"}],
}


def test_a_proposal_a_change_and_an_event(repo):
    repo.write("lore/a.md", "B")
    repo.write(".git/teamlore/inbox/0a1b2c3d.json", json.dumps(PROPOSAL))
    repo.write(".git/teamlore/journal/00000001-4e5f6a7b.json", json.dumps(CHANGE))
    event = {
        "format": 1,
        "at": SHARED["at"],
        "kind": "delivery",
        "host": "codex",
        "records": ["a"],
        "tokens": 9,
    }
    repo.write(".git/teamlore/events/2026-12.jsonl", json.dumps(event) + '\n{"a"')
    assert repo.memory.get("a").last_delivered == SHARED["at"]
    repo.run("undo", "--yes")
    assert repo.files() == {"lore/a.md": b"\xff\xfeA\x00"}
    repo.run("accept", "0a1b2c3d", "--yes")
    assert repo.memory.get("fact/new").title == "Café"


def test_a_later_format_is_refused_by_name(repo):
    repo.write(".git/teamlore/inbox/0a1b2c3d.json", json.dumps(PROPOSAL | {"format": 2}))
    assert "is in format 2" in repo.error("accept", "0a1b2c3d", "--yes")["message"]


@pytest.fixture
def stored(repo):
    shutil.copytree(FIXTURE / "project", repo.root, dirs_exist_ok=True)
    shutil.copytree(FIXTURE / "state", repo.state)
    shutil.copytree(FIXTURE / "personal", Path.home() / ".local/share/teamlore/personal")
    with contextlib.closing(sqlite3.connect(repo.state / "usage/ledger.sqlite")) as db:
        db.executescript((repo.state / "usage/ledger.sql").read_text())
    return repo


def test_the_records_of_every_shelf(stored):
    before = stored.files()
    records = stored.memory.records(all=True)
    states = {(record.shelf, record.title, record.status, record.freshness) for record in records}
    assert states == {
        ("lore", "Exports buffer all rows", "deprecated", "uncited"),
        ("lore", "Exports stream their rows", "stable", "current"),
        ("lore", "Undo me", "stable", "uncited"),
        ("serena", "A lesson kept in serena", "stable", "current"),
        ("team", "A lesson kept in team", "stable", "current"),
        ("keeper", "A lesson kept in keeper", "stable", "current"),
        ("mk", "A lesson kept in mk", "stable", "current"),
        ("notes", "On call", "stable", "uncited"),
        ("company", "Tag each release", "stable", "uncited"),
        ("personal", "Answer first", "stable", "uncited"),
    }
    assert {record.shelf for record in records if record.review != "approved"} == {"notes"}
    assert stored.memory.get("kept-in-keeper").errors == ["failed in keeper"]
    assert [finding.code for finding in stored.memory.check() if finding.level != "info"] == []
    assert stored.files() == before


def test_the_local_state(stored):
    assert stored.memory.get("stream-their-rows").last_delivered.startswith("2026-12-25")
    assert {mute["key"]: mute["origin"] for mute in stored.json("mute")["muted"]} == {
        "orphan": "shared",
        "never-delivered": "local",
    }
    assert stored.json("snapshot", "load", "--identifier", "export-work")["content"] == {
        "next": "add a test"
    }
    assert [gap["text"] for gap in stored.json("gaps")["gaps"]] == ["SHOP-142"]
    assert stored.json("gaps", "watch")["watchlist"][0]["kind"] == "url"
    assert [record.title for record in stored.memory.records(type="episode")] == [
        "Make the suite pass"
    ]
    spent = stored.json("budget")
    assert spent["totals"]["total"] == 330
    assert spent["totals"]["estimated"] == 12000
    assert spent["alert"]["limit"] == 900000
    assert stored.json("propose", "A rejected idea")["state"] == "rejected-before"
    stored.run("undo", "76930164", "--yes")
    assert "Undo me" not in [record.title for record in stored.memory.records()]
    pending_ids = [proposal.id for proposal in stored.memory.inbox()]
    accepted = stored.json("accept", *pending_ids, "--yes")["accepted"]
    shelves = [stored.memory.get(receipt["record"]).shelf for receipt in accepted]
    assert shelves == ["lore", "personal"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".teamlore.toml", "format = 2"),
        (".git/teamlore/settings.toml", "format = 2"),
        (".git/teamlore/unfinished/4e5f6a7b.json", json.dumps(CHANGE | {"format": 2})),
    ],
)
def test_a_later_store_is_neither_read_nor_written(stored, path, text):
    stored.write(path, text)
    before = stored.files()
    for command in (
        ["search", "rows"],
        ["inbox"],
        ["reject", "90dae6c4"],
        ["add", "T", "--yes"],
        ["undo", "--yes"],
    ):
        error = stored.error(*command)
        assert error["code"] == "newer-format"
        assert path in error["message"]
        assert "format 2" in error["message"]
    assert stored.files() == before
