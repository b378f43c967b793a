"""Numbers that a float or strict JSON cannot hold do not break the snapshot commands."""

import json


def test_numbers_that_json_cannot_hold_in_a_snapshot_or_its_retention(repo):
    meta = '{"created": "2020-01-01T00:00:00Z", "category": "context", "summary": "a"}'
    snapshot = f'{{"meta": {meta}, "content": [Infinity, 1e999, 1.5]}}'
    repo.write(".plan/memories/context/a.json", snapshot)
    retention = {"memory_days": int("9" * 400)}
    repo.write(".plan/marshal.json", json.dumps({"system": {"retention": retention}}))

    loaded = repo.json("snapshot", "load", "--identifier", "a")
    assert loaded["content"] == ["Infinity", "1e999", 1.5]
    assert repo.json("snapshot", "cleanup")["removed"] == []
