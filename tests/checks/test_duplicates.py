import json

import pytest

from teamlore.index import likeness

LESSON = (
    "Deferred transactions deadlock when they upgrade to a write, so every ledger write begins with an immediate lock."
)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Retry uploads three times", "Retry the uploads 3 times.", "same"),
        ("Retry uploads three times", "Retry uploads five times", "opposed"),
        ("Always mock the database in tests", "Never mock the database in tests", "opposed"),
        ("Ship plan B first", "Ship plan C first", None),
        ("Prefer pnpm over yarn", "Prefer yarn over pnpm", "opposed"),
        ("Run migrations before deploying", "Run migrations after deploying", "opposed"),
        ("Enable gzip on the export endpoint", "Disable gzip on the export endpoint", "opposed"),
        ("Use pip for installs", "Use uv for installs", None),
        ("Fix the crash in #12", "Fix the leak in #13", None),
        ("重启之前清理缓存目录", "重启之前清理缓存目录。", "same"),
    ],
)
def test_short_texts(one, other, expected):
    verdict = likeness.compared(likeness.of(one, "", ""), likeness.of(other, "", ""))
    assert (verdict and verdict[0]) == expected


def test_a_merge_keeps_sightings_citations_and_inbound_links(repo, ago, tidied):
    repo.write("a.py", "def post(): return 1\n")
    repo.record(
        "long", "Take the lock first", f"{LESSON} Exports hit it too.\n\n- [{ago(5)}] [user]: One.", date=ago(9)
    )
    short = repo.add(
        "Take the lock first!", "--body", LESSON, "--cite", "a.py#post", "--tag", "db", "--severity", "critical"
    )
    repo.apply("edit", short["id"], "--observe", "Two.")
    reader = repo.add("Exports", "--body", f"See [this](../{short['id']}.md).", "--link", f"depends_on:{short['id']}")
    before = repo.files()
    (proposal,) = repo.json("tidy", "--code", "duplicate")["proposals"]
    assert (proposal["kind"], proposal["records"][:2], repo.files()) == ("merge", ["long", short["id"]], before)
    repo.run("accept", proposal["id"], "--yes")
    owner, reader = repo.memory.get("long"), repo.memory.get(reader["id"])
    assert (owner.frequency, owner.tags, owner.severity, owner.freshness) == (4, ["db"], "critical", "current")
    assert ("One." in owner.body, "Two." in owner.body, repo.found("deadlock")) == (True, True, ["long"])
    assert ({link.record for link in reader.links}, reader.review) == ({"long"}, "approved")
    repo.run("undo", "--yes")
    assert repo.files() == before


def test_mk_frequencies_add_up(repo, ago, tidied):
    entries = [
        {"id": name, "pattern": LESSON, "frequency": times, "lastSeen": ago(times)}
        for name, times in (("a", 3), ("b", 1))
    ]
    repo.write(".claude/memory/fixes.json", json.dumps({"patterns": entries}, indent=2))
    tidied("--code", "duplicate")
    (entry,) = json.loads(repo.read(".claude/memory/fixes.json"))["patterns"]
    assert (entry["id"], entry["frequency"], entry["lastSeen"]) == ("a", 4, ago(1))


def test_an_ambiguous_match_asks(repo):
    for name in "abc":
        repo.record(name, "Take the lock first", f"{LESSON} Team {name * 4}.")
    done = repo.json("tidy", "--code", "duplicate", "--code", "possible-duplicate")
    (question,) = done["questions"]
    assert (done["proposals"], {question["record"], *question["related"]}) == ([], set("abc"))
    repo.apply("retire", "a", "--into", "b")
    assert (repo.ids(), repo.memory.get("b").frequency) == (["b", "c"], 2)


def test_opposites_and_copies_are_never_merged(repo, flagged):
    repo.record("a", "Mock the database in tests", date="2026-01-01")
    repo.record("b", "Do not mock the database in tests", date="2026-02-01")
    repo.record("c", "Otters", LESSON, contradicts="d")
    repo.record("d", "Seals")
    repo.apply("shelf", "copy", "lore", "serena", "c")
    assert (flagged("contradiction")[:2], flagged("duplicate")) == (["a", "c"], [])


@pytest.mark.parametrize("shelf", ["lore", "serena", "team"])
def test_a_split_loses_no_line(repo, flagged, tidied, shelf):
    sections = [
        f"## Part {n}\n\n" + f"Sentence {n} about {chr(97 + n) * 5}. " * 30 + "\n\n```\n## no\n```" for n in range(17)
    ]
    old = repo.add("Handbook", "--type", "pattern", "--tag", "ops", "--body", "\n\n".join(sections), "--shelf", shelf)
    repo.apply("edit", old["id"], "--observe", "Again.")
    assert [proposal["kind"] for proposal in tidied("--code", "oversized")] == ["split"]
    records = [repo.memory.get(name) for name in repo.ids()]
    assert [sum(section in record.body for record in records) for section in sections] == [1] * 17
    assert {(record.type, record.review, *record.tags) for record in records} == {("pattern", "approved", "ops")}
    assert (flagged("oversized"), flagged("broken-link"), repo.memory.get(old["id"]).frequency) == ([], [], 2)


def test_like_words_about_another_subject_are_not_merged(repo, flagged):
    for name in ("Staging", "Production"):
        repo.record(name, f"{name} Redis needs TLS", LESSON)
    repo.write("memory/colleagues.md", "".join(f"- **{name}** - {LESSON[:70]}\n" for name in ("Ana", "Bob")))
    assert (flagged("duplicate"), len(flagged("possible-duplicate"))) == ([], 1)


def test_a_merge_moves_index_rows_and_whole_observations(repo):
    repo.write(".serena/memories/a.md", "One.\n\n- [2026-01-02] [user]: In the restore\n  script.\n")
    repo.write(".serena/memories/b.md", "Two.\n")
    index = repo.write(".serena/memories/memory-index.md", "|words: [a](a.md) (2)\n")
    repo.apply("retire", "serena:a", "--into", "serena:b")
    assert (index.read_text(), "In the restore script." in repo.memory.get("serena:b").body) == (
        "|words: [b](b.md) (2)\n",
        True,
    )


def test_a_long_topic_file(repo, flagged):
    repo.write(".claude/memory/fixes.md", "".join(f"## Lesson {n}\n\nText.\n\n" for n in range(51)))
    assert flagged("oversized-topic") == [".claude/memory/fixes.md"]
