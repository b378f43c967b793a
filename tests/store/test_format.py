"""Local state as format 1 wrote it. Later releases must open these very files."""

import json

SHARED = {"format": 1, "by": "process:codex", "at": "2026-12-01T10:00:00Z", "checkout": "main", "branch": "main"}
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
    "changes": [{"path": "lore/fact/new.md", "old": None, "new": "---\ntype: fact\ntitle: Café\n---\n"}],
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
    event = {"format": 1, "at": SHARED["at"], "kind": "delivery", "host": "codex", "records": ["a"], "tokens": 9}
    repo.write(".git/teamlore/events/2026-12.jsonl", json.dumps(event) + '\n{"a"')
    assert repo.memory.get("a").last_delivered == SHARED["at"]
    repo.run("undo", "--yes")
    assert repo.files() == {"lore/a.md": b"\xff\xfeA\x00"}
    repo.run("accept", "0a1b2c3d", "--yes")
    assert repo.memory.get("fact/new").title == "Café"


def test_a_later_format_is_refused_by_name(repo):
    repo.write(".git/teamlore/inbox/0a1b2c3d.json", json.dumps(PROPOSAL | {"format": 2}))
    assert "is in format 2" in repo.error("accept", "0a1b2c3d", "--yes")["message"]
