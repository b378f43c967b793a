import json
from pathlib import Path

from teamlore.upkeep.codes import CODES


def test_what_should_not_be_in_a_record(repo, tidied):
    repo.record(
        "a", "Staging", "Fine.\nUse postgres://u:FAKEPASS@db.invalid/x", status="deprecated"
    )
    repo.record("b", "Owners", "ana@corp.io, bo@corp.io")
    repo.record("c", "Hidden", "One\u200btwo.")
    edited = repo.add("Approved", "--body", "Once.")
    repo.write(edited["path"], repo.read(edited["path"]).replace("Once", "Twice"))
    printed = repo.run("check", status=1).stdout
    assert ("FAKEPASS" in printed, "lore/a.md:8: error" in printed) == (False, True)
    assert [finding[0] for finding in repo.findings()] == [
        "secret",
        "invisible-characters",
        "personal-data",
        "edited",
    ]
    assert [proposal["kind"] for proposal in tidied()] == ["repair", "confirm"]
    assert ([finding[0] for finding in repo.findings()], repo.memory.get("c").body) == (
        ["secret", "personal-data"],
        "Onetwo.",
    )


def test_a_mute_lasts_until_the_record_changes(repo, flagged):
    for name in "ab":
        repo.record(name, name * 5, f"The {name * 5} broke yesterday, in {name * 7}.")
    key = repo.json("check", "--code", "relative-date")["findings"][0]["key"]
    assert key in repo.run("check", "--all").stdout
    repo.run("mute", key, "--shared")
    assert (flagged("relative-date"), repo.read(".teamlore.toml")) == (
        ["b"],
        f"mute.{key} = true\n",
    )
    repo.record("a", "aaaaa", "It broke yesterday, twice.")
    assert flagged("relative-date") == ["a", "b"]
    repo.run("mute", "relative-date")
    assert (flagged("relative-date"), repo.json("check")["muted"]) == ([], 2)
    assert repo.json("mute", "relative-date", key, "--undo")["muted"] == []
    assert "relative-date" in repo.error("mute", "relative-dates", status=2)["hint"]
    assert repo.error("mute", "stale-abcdef")["code"] == "not-found"


def test_the_hooks_log_shows_the_unused_and_the_costly(repo, ago, flagged):
    for name in ("loud", "quiet", "unused"):
        repo.record(name, name, date=ago(30))
    repo.record("new", "new", date=ago(1))
    assert flagged("never-delivered") == []
    sent = [("loud", 300)] * 19 + [("quiet", 20)] * 3
    events = (
        {"at": f"{ago(0)}T00:00:00Z", "kind": "delivery", "records": [name], "tokens": size}
        for name, size in sent
    )
    repo.write(f".git/teamlore/events/{ago(0)[:7]}.jsonl", "\n".join(map(json.dumps, events)))
    assert (flagged("never-delivered"), flagged("costly")) == (["unused"], ["loud"])


def test_the_health_page_and_a_topic_s_history(repo):
    repo.record(
        "old",
        "Use Celery for jobs",
        "Mature.\n\n- [2026-02-01] [doc:ops.md]: Workers hang.",
        date="2026-01-01",
    )
    repo.record(
        "new",
        "Use Dramatiq",
        date="2026-03-01",
        supersedes="old",
        type="decision",
        sources="[https://a.example/7]",
    )
    repo.record("other", "Otters hold hands", "See [gone](gone.md).", date="2026-01-05")
    repo.write(".serena/memories/tuning.md", "# Celery tuning\n")
    repo.commit()
    status = repo.json("status")
    assert (status["by_type"], status["by_review"], status["retired"]) == (
        {"fact": 2, "decision": 1},
        {"unreviewed": 3},
        1,
    )
    assert (status["links"], status["next"][-25:]) == (
        {"count": 1, "per_record": 0.33, "unlinked": 2, "broken": 1},
        "teamlore init --host NAME",
    )
    history = repo.json("report", "celery")
    assert [(moment["event"], moment["record"]) for moment in history["timeline"]] == [
        ("recorded", "old"),
        ("observed", "old"),
        ("recorded", "new"),
        ("replaced", "old"),
        ("committed", "serena:tuning"),
    ]
    assert history["replacements"] == [{"record": "old", "by": "new", "date": "2026-03-01"}]
    assert {source["source"] for source in history["sources"]} == {
        "doc:ops.md",
        "https://a.example/7",
    }
    assert "No record is about that" in repo.run("report", "zebra").stdout


def test_every_code_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "upkeep.md").read_text(encoding="utf-8")
    assert [code for code in CODES if f"`{code}`" not in manual] == []


def test_a_large_real_store_is_tidied_and_given_back(repo, real):
    real("serena-large")
    before = repo.files()
    assert len(repo.run("check").stdout.splitlines()) <= 24
    proposals = repo.json("tidy")["proposals"]
    assert [(one["code"], one["findings"]) for one in proposals[:2]] == [
        ("broken-link", 217),
        ("unlisted", 377),
    ]
    assert (
        len(repo.json("accept", *(one["id"] for one in proposals), "--yes")["accepted"])
        == len(proposals)
        == 12
    )
    assert not {one["code"] for one in repo.json("tidy", "--dry-run")["proposals"]} & {
        "broken-link",
        "unlisted",
    }
    for _ in proposals:
        repo.run("undo", "--yes")
    assert repo.files() == before
