import datetime
import json
import os
import threading
import time

import pytest

FOLDER = ".claude/memory"
TODAY = datetime.datetime.now(datetime.UTC).date().isoformat()


def patterns(repo, topic="fixes"):
    return json.loads(repo.read(f"{FOLDER}/{topic}.json"))["patterns"]


def test_both_halves_are_written_together(repo, stocked):
    stocked("mk-memory")
    text = ("--description", "It hung.", "--body", "Lock first.\n\n## Not a lesson")
    keys = ("--type", "bug", "--tag", "db", "--severity", "critical", "--applies-when", "writing")
    added = repo.json("add", "Deadlock", *text, *keys, "--shelf", "mk", "--yes")
    assert "cannot hold the body exactly" in added["warnings"][0]
    assert repo.diff()[f"{FOLDER}/fixes.md"][1:8] == [
        f"+## {TODAY} -- Deadlock (status: live-captured, severity: critical)",
        "+",
        "+### What happened",
        "+It hung.",
        "+",
        "+### Prevention rule",
        "+Lock first.",
    ]
    assert patterns(repo)[1] == {
        "id": "deadlock",
        "type": "failure",
        "category": "bug-class",
        "severity": "critical",
        "domain": ["db"],
        "applicable_when": "writing",
        "context": "It hung.",
        "pattern": "Lock first.\n\n#### Not a lesson",
        "frequency": 1,
        "lastSeen": TODAY,
    }
    assert len(repo.ids()) == 2


def test_a_sighting_changes_two_values(repo, stocked):
    repo.apply("edit", stocked("mk-memory").id, "--observe", "Again.")
    diff = repo.diff()[f"{FOLDER}/fixes.json"]
    unindented = [line[0] + line[1:].strip() for line in diff]
    assert unindented == [
        '-"frequency": 2,',
        '-"lastSeen": "2026-03-02",',
        '+"frequency": 3,',
        f'+"lastSeen": "{TODAY}",',
    ]


@pytest.mark.parametrize("missing_half", [None, "md", "json"])
def test_retired_into_the_archive_and_back(repo, stocked, missing_half):
    known = stocked("mk-memory")
    before = patterns(repo)
    if missing_half:
        (repo.root / FOLDER / f"fixes.{missing_half}").unlink()
    repo.apply("retire", known.id)
    assert [path for path, data in repo.files().items() if b"three times" in data] == [
        f"{FOLDER}/lessons-archive.md"
    ]
    assert repo.ids(all=True) == [known.id]
    repo.apply("edit", known.id, "--clear", "status")
    assert repo.ids() == [known.id]
    if missing_half != "json":
        assert patterns(repo) == before


def test_typed_lines_go_to_their_files(repo, stocked):
    repo.write(".teamlore.toml", 'shelf = "mk"\n')
    stocked("mk-memory")
    for line in (
        "##pattern: bug-class Leaks",
        "##Decision: Use uv",
        "##pattern: Small commits",
        "##note: Ask Bo",
    ):
        repo.hook("claude", "prompt", prompt=line)
    repo.run("review", typed="a\n" * 4)
    topics = (
        "fixes/leaks",
        "architecture-decisions/use-uv",
        "review-patterns/small-commits",
        "quick-notes/ask-bo",
    )
    assert {f"mk:{name}" for name in topics} < set(repo.ids())
    assert f"\n- [{TODAY}] Ask Bo\n" in repo.read(f"{FOLDER}/quick-notes.md")
    assert f"{FOLDER}/lessons.md" not in repo.diff()


@pytest.mark.parametrize(
    "broken", ['{"patterns": [\n{"id": "a"},\n]}', '{\n\n"patterns": {}}', "{\n\n<<<<<<< HEAD"]
)
def test_broken_json_is_named_and_never_overwritten(repo, stocked, broken):
    known = stocked("mk-memory")
    waiting = repo.memory.propose("Earlier", type="bug", shelf="mk").proposal
    repo.write(f"{FOLDER}/fixes.json", broken)
    before = repo.files()
    assert repo.findings() in ([("bad-json", f"{FOLDER}/fixes.json", line)] for line in (2, 3))
    assert repo.found("uploads") == [known.id]
    assert (
        "fixes.json:"
        in repo.error("add", "New", "--type", "bug", "--shelf", "mk", "--yes")["message"]
    )
    assert repo.error("retire", known.id)["code"] == "bad-json"
    assert repo.json("accept", waiting, "--yes", status=1)["conflicts"][0]["code"] == "bad-json"
    assert repo.files() == before


def test_an_edit_of_one_half_is_seen_at_once_by_the_hook(repo, stocked):
    stocked("mk-memory")
    time.sleep(0.05)
    repo.ids()
    repo.write(
        f"{FOLDER}/fixes.json",
        repo.read(f"{FOLDER}/fixes.json").replace("three times", "twice only"),
    )
    assert "twice only" in json.dumps(
        repo.hook("claude", "prompt", prompt="why do we retry uploads to the bucket")
    )


def test_lessons_md_is_read_and_never_written(repo):
    text = "# Lessons\n\n## Quote paths (2026-01-02, severity: critical)\n\nAlways.\n"
    repo.write(f"{FOLDER}/lessons.md", text)
    assert repo.error("retire", "quote-paths")["code"] == "read-only-shelf"
    new = repo.add("Use argv", "--type", "bug", "--supersedes", "quote-paths", "--shelf", "mk")
    assert repo.ids() == [new["id"]]
    assert repo.read(f"{FOLDER}/lessons.md") == text


def test_its_lock_is_waited_for_unless_abandoned(repo, stocked):
    stocked("mk-memory")
    held = repo.root / FOLDER / ".fixes.json.lock"
    abandoned = repo.root / FOLDER / ".fixes.md.lock"
    proposal = repo.memory.propose("New", type="bug", shelf="mk").proposal
    held.mkdir()
    abandoned.mkdir()
    os.utime(abandoned, (0, 0))
    accepting = threading.Thread(target=repo.run, args=("accept", proposal, "--yes"))
    accepting.start()
    accepting.join(2)
    assert len(patterns(repo)) == 1
    held.rmdir()
    accepting.join()
    assert len(patterns(repo)) == 2
    assert list(repo.root.rglob(".*s.*.lock")) == []


def test_a_json_half_keeps_its_own_words_and_its_own_lesson(repo):
    lessons = (
        "## 2026-03-05 -- Flaky test\n\n### What happened\nClock.\n\n"
        "## 2026-04-05 -- Flaky test\n\n### What happened\nPort.\n\n"
    )
    entry = {
        "id": "flaky-test",
        "domain": ["x"],
        "context": "db suite",
        "pattern": "Any port",
        "lastSeen": "2026-04-05",
    }
    repo.write(f"{FOLDER}/fixes.md", lessons)
    repo.write(f"{FOLDER}/fixes.json", json.dumps({"patterns": [entry]}))
    assert repo.memory.get("mk:fixes/flaky-test").description == "Port."
    repo.apply("edit", "mk:fixes/flaky-test", "--description", "A port clash.", "--tag", "y")
    assert repo.read(f"{FOLDER}/fixes.json") == json.dumps(
        {"patterns": [entry | {"domain": ["x", "y"]}]}
    )


def test_a_generated_view_holds_no_records(repo):
    repo.write(".meowkit/memory/fixes.json", '{"patterns": [{"id": "a", "pattern": "Lock."}]}')
    repo.write(".meowkit/memory/views/fixes.md", "# fixes\n\n## a\n\n- **pattern:** Lock.\n")
    assert repo.ids() == ["mk:fixes/a"]


def test_a_security_record_goes_where_mk_memory_reads_it(repo, stocked):
    stocked("mk-memory")
    flags = ("--type", "security", "--shelf", "mk")
    assert repo.add("Rotate keys", *flags)["path"] == f"{FOLDER}/security-notes.md"

    path = f"{FOLDER}/security-findings.json"
    repo.write(path, '{"findings": [{"id": "mask-tokens", "finding": "Tokens are in URLs."}]}')
    added = repo.add("Mask tokens", "--body", "The proxy logs them.", *flags)
    repo.apply("edit", added["id"], "--title", "Mask all tokens")
    earlier, finding = json.loads(repo.read(path))["findings"]
    assert finding.pop("id") != earlier["id"]
    assert list(finding.pop("teamlore")) == ["verified"]
    assert finding == {
        "title": "Mask all tokens",
        "finding": "The proxy logs them.",
        "severity": "standard",
        "lastSeen": TODAY,
    }
    record = repo.memory.get(added["id"])
    assert (record.type, record.review) == ("security", "approved")


def test_the_cost_log_in_telemetry_is_counted_once_and_archived(repo):
    today = {"date": TODAY, "session_id": "a", "cost_usd": 1.25, "tokens_in": 10}
    old = [{"date": "2020-01-02", "session_id": str(number)} for number in range(500)]
    repo.write(".meowkit/telemetry/cost-log.json", json.dumps([*old, today]))
    repo.write(f"{FOLDER}/cost-log.json", json.dumps([today]))
    (proposal,) = repo.json("tidy")["proposals"]
    repo.run("accept", proposal["id"], "--yes")
    assert json.loads(repo.read(".meowkit/telemetry/cost-log.json")) == [today]
    assert json.loads(repo.read(".meowkit/telemetry/cost-log-archive-2020-01.json")) == old
    report = repo.run("budget").stdout
    assert "1.25" in report
    assert "2.50" not in report


def test_a_security_finding_that_is_over_is_retired(repo):
    over = ["fixed", "RESOLVED", "Fixed in 1a2b3c", "false-positive", "✅ closed", "verified_fixed"]
    over.append("ｆｉｘｅｄ")
    live = ["open", "", "unresolved", "not fixed", "partially fixed", "fixed (staging only)"]
    live += ["accepted-risk", "closed: won't fix", "live-captured"]
    findings = [
        {"id": f"f{number}", "finding": f"Leak {number}.", "status": status}
        for number, status in enumerate([*over, *live], 10)
    ]
    path = f"{FOLDER}/security-findings.json"
    repo.write(path, json.dumps({"findings": findings}))
    lesson = {"id": "quote", "pattern": "Quote paths.", "status": "fixed"}
    repo.write(f"{FOLDER}/fixes.json", json.dumps({"patterns": [lesson]}))
    still_true = [f"mk:security-findings/{each['id']}" for each in findings[len(over) :]]
    assert sorted(repo.ids()) == ["mk:fixes/quote", *still_true]

    repo.apply("edit", "mk:security-findings/f10", "--clear", "status")
    assert json.loads(repo.read(path))["findings"][0]["status"] == "open"
    assert "mk:security-findings/f10" in repo.ids()


def test_a_finding_s_evidence_is_served_and_an_approval_covers_it(repo):
    path = f"{FOLDER}/security-findings.json"
    finding = {"id": "urls", "finding": "Tokens are in URLs.", "evidence": "See the quokka log."}
    repo.write(path, json.dumps({"findings": [finding]}))
    (found,) = repo.found("quokka")
    repo.apply("edit", found, "--body", "Tokens are in links.")
    repo.apply("confirm", found)
    record = repo.memory.get(found)
    assert record.body == "Tokens are in links.\n\nEvidence: See the quokka log."
    assert record.review == "approved"
    repo.write(path, repo.read(path).replace("quokka", "other wombat"))
    assert repo.memory.get(found).review == "edited"


def test_a_json_file_of_another_shape_is_named(repo):
    repo.write(f"{FOLDER}/fixes.json", '{"patterns": []}')
    repo.write(f"{FOLDER}/cost-log.json", "[]")
    repo.write(f"{FOLDER}/incidents.json", '{"items": ["The disk filled up."]}')
    assert f"Not read: {FOLDER}/incidents.json\n" in repo.run("shelf", "list").stdout
    assert "1 file is not read: incidents.json." in repo.run("check", "--all").stdout
