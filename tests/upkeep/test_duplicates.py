import json

import pytest

from teamlore.index import likeness

LESSON = (
    "Deferred transactions deadlock when they upgrade to a write, "
    "so every ledger write begins with an immediate lock."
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
        "long",
        "Take the lock first",
        f"{LESSON} Exports hit it too.\n\n- [{ago(5)}] [user]: One.",
        date=ago(9),
    )
    short = repo.add(
        "Take the lock first!",
        "--body",
        LESSON,
        "--cite",
        "a.py#post",
        "--tag",
        "db",
        "--severity",
        "critical",
    )
    repo.apply("edit", short["id"], "--observe", "Two.")
    reader = repo.add(
        "Exports",
        "--body",
        f"See [this](../{short['id']}.md).",
        "--link",
        f"depends_on:{short['id']}",
    )
    before = repo.files()
    (proposal,) = repo.json("tidy", "--code", "duplicate")["proposals"]
    assert (proposal["kind"], proposal["records"][:2], repo.files()) == (
        "merge",
        ["long", short["id"]],
        before,
    )
    repo.run("accept", proposal["id"], "--yes")
    owner, reader = repo.memory.get("long"), repo.memory.get(reader["id"])
    assert (owner.frequency, owner.tags, owner.severity, owner.freshness) == (
        4,
        ["db"],
        "critical",
        "current",
    )
    assert ("One." in owner.body, "Two." in owner.body, repo.found("deadlock")) == (
        True,
        True,
        ["long"],
    )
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
        f"## Part {n}\n\n" + f"Sentence {n} about {chr(97 + n) * 5}. " * 30 + "\n\n```\n## no\n```"
        for n in range(17)
    ]
    old = repo.add(
        "Handbook",
        "--type",
        "pattern",
        "--tag",
        "ops",
        "--body",
        "\n\n".join(sections),
        "--shelf",
        shelf,
    )
    repo.apply("edit", old["id"], "--observe", "Again.")
    assert [proposal["kind"] for proposal in tidied("--code", "oversized")] == ["split"]
    records = [repo.memory.get(name) for name in repo.ids()]
    assert [sum(section in record.body for record in records) for section in sections] == [1] * 17
    assert {(record.type, record.review, *record.tags) for record in records} == {
        ("pattern", "approved", "ops")
    }
    assert (flagged("oversized"), flagged("broken-link"), repo.memory.get(old["id"]).frequency) == (
        [],
        [],
        2,
    )


@pytest.mark.parametrize("shelf", ["lore", ".serena/memories", "docs/harness/memory/facts"])
def test_each_part_of_a_split_applies_as_the_whole_did(repo, tidied, shelf):
    repo.write("a.py", "x = 1\n")
    keys = (
        "status: draft\nstale_after: 2099-01-01\n"
        "applies_when: on call\nerrors: [disk full]\nowner: ops\n"
    )
    keys += "outcome: tradeoff\nsources: [retro]\ncites: [a.py]\nseverity: critical\n"
    sections = "".join(f"## Part {n}\n\n" + f"Sentence {n}. " * 60 + "\n\n" for n in range(17))
    repo.write(f"{shelf}/handbook.md", f"---\n{keys}---\n\n# Handbook\n\n{sections}")
    tidied("--code", "oversized")
    records = [repo.memory.get(name) for name in repo.ids()]
    assert len(records) > 1
    for record in records:
        assert (record.status, record.stale_after[:10], record.applies_when) == (
            "draft",
            "2099-01-01",
            "on call",
        )
        assert (record.errors, record.outcome, record.sources) == (
            ["disk full"],
            "tradeoff",
            ["retro"],
        )
        assert (record.severity, [cited.path for cited in record.citations]) == (
            "critical",
            ["a.py"],
        )
        assert "ops" in repo.read(record.path)


RETENTION = (
    "Invoices are rendered once and stored in the archive bucket, because the tax office may ask"
    " for the very file that the customer got. Nobody regenerates an old invoice, since templates,"
    " logos, rounding rules and addresses drift over time. Finance owns the lifecycle policy,"
    " support may download single documents, and legal holds override every deletion job."
    " Keep PDFs 7 years."
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("7 years", "10 years"),
        ("may download", "may not download"),
        ("7 years.", "7 years, except drafts."),
        (
            "Finance owns the lifecycle policy, support",
            "Support owns the lifecycle policy, finance",
        ),
        ("Keep PDFs", "Keep pdfs"),
        (" Keep PDFs", "\n\nWe no longer do this:\n\nKeep PDFs"),
    ],
)
def test_tidy_asks_where_a_statement_would_leave_recall(repo, old, new):
    repo.record("a", "Invoice retention", RETENTION, date="2026-01-01")
    repo.record("b", "Invoice retention", RETENTION.replace(old, new), date="2026-06-01")
    done = repo.json(
        "tidy", "--code", "duplicate", "--code", "possible-duplicate", "--code", "contradiction"
    )
    (question,) = done["questions"]
    assert (done["proposals"], {question["record"], *question["related"]}) == ([], {"a", "b"})


@pytest.mark.parametrize(
    "keys", [{"status": "draft"}, {"stale_after": "2099-01-01"}, {"applies_when": "in Spain"}]
)
def test_a_record_that_says_more_but_holds_less_absorbs_nothing(repo, keys):
    repo.record("firm", "Invoice retention", RETENTION, type="decision")
    repo.record(
        "weak",
        "Invoice retention",
        f"{RETENTION} Copies go to cold storage.",
        type="decision",
        **keys,
    )
    done = repo.json("tidy", "--code", "duplicate", "--code", "possible-duplicate")
    assert (done["proposals"], len(done["questions"])) == ([], 1)


@pytest.mark.parametrize(
    "key", ["owner: team-{}", "sources: [{{resource: retro, title: Retro {}}}]"]
)
def test_keys_that_a_merge_would_drop_are_a_question(repo, key):
    for name in "ab":
        repo.write(
            f"lore/{name}.md",
            f"---\ntitle: Invoice retention\n{key.format(name)}\n---\n\n{RETENTION}\n",
        )
    done = repo.json("tidy", "--code", "duplicate", "--code", "possible-duplicate")
    assert (done["proposals"], len(done["questions"])) == ([], 1)


def test_rewrapping_is_no_difference_but_a_later_edit_is(repo):
    repo.record("a", "Invoice retention", f"{RETENTION} Copies go to cold storage.")
    repo.record("b", "Invoice retention", RETENTION.replace(", ", ",\n") + "\n\n- [a](a.md)")
    (proposal,) = repo.json("tidy", "--code", "duplicate")["proposals"]
    repo.write("lore/a.md", repo.read("lore/a.md").replace("7 years", "10 years"))
    assert (
        "says something that a does not"
        in repo.run("accept", proposal["id"], "--yes", status=1).stdout
    )


def test_a_merge_by_hand_shows_what_leaves_recall(repo):
    repo.record("a", "Invoice retention", RETENTION, status="draft")
    repo.record("b", "Invoice retention", RETENTION.replace("7 years", "10 years"))
    repo.run("retire", "b", "--into", "a")
    shown = repo.run("review").stdout
    assert "leaves recall)\n Keep PDFs 10 years.\n" in shown and "only a draft" in shown


def test_like_words_about_another_subject_are_not_merged(repo, flagged):
    for name in ("Staging", "Production"):
        repo.record(name, f"{name} Redis needs TLS", LESSON)
    repo.write(
        "memory/colleagues.md",
        "".join(f"- **{name}** - {LESSON[:70]}\n" for name in ("Ana", "Bob")),
    )
    assert (flagged("duplicate"), len(flagged("possible-duplicate"))) == ([], 1)


def test_a_merge_moves_index_rows_and_whole_observations(repo):
    repo.write(
        ".serena/memories/a.md", "One.\n\n- [2026-01-02] [user]: In the restore\n  script.\n"
    )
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
