import dataclasses

import pytest

CLEAN = (
    "---\ntype: decision\ntitle: Café rule\ndate: 2026-03-25\ntags: [a, b]\nseverity: critical\n"
    "stale_after: 2999-01-01\n---\n\nBrew at noon.\nNever later.\n"
)
VARIANTS = {
    "bom": b"\xef\xbb\xbf" + CLEAN.encode(),
    "bom and crlf": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "comma tags": CLEAN.replace("[a, b]", "a, b"),
    "block tags": CLEAN.replace(" [a, b]", "\n  - a\n  - '#b'"),
    "key case": CLEAN.replace("title", "Title")
    .replace("tags", "TAGS")
    .replace("stale_after", "Stale-After"),
    "value case": CLEAN.replace("decision", "Decisions").replace("critical", "Critical"),
    "date spelling": CLEAN.replace("2026-03-25", "March 25, 2026"),
    "blank line first": "\n" + CLEAN,
    "spaces after fences": CLEAN.replace("---\n", "--- \n"),
    "no final newline": CLEAN.rstrip(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_reads_like_the_clean_file(repo, variant):
    repo.write("lore/clean.md", CLEAN)
    repo.write("lore/saved.md", VARIANTS[variant])
    clean = repo.memory.get("clean")
    saved = repo.memory.get("saved")
    assert clean.title == "Café rule"
    assert clean.date == "2026-03-25"
    assert clean.tags == ["a", "b"]
    assert clean.severity == "critical"
    assert dataclasses.replace(saved, id="clean", path="lore/clean.md") == clean
    assert repo.findings() == []


def test_yaml_does_not_change_types(repo):
    repo.record("a", "2031-04-05", tags="[no, on, 3.10, 0123456]", commit="0123456")
    record = repo.memory.get("a")
    assert (record.title, record.tags) == ("2031-04-05", ["no", "on", "3.10", "0123456"])


@pytest.mark.parametrize(
    ("text", "title", "description"),
    [
        (
            "# Keep it\n\n**Owner**: ops\n\nFirst *real*\nparagraph.\n",
            "Keep it",
            "First *real* paragraph.",
        ),
        ("```sh\n# a comment\n```\nJust words.\n", "Plain note", "Just words."),
        ("Underlined\n===\n\nText.\n", "Underlined", "Text."),
        (
            "---\n\nA rule above, and one below.\n\n---\n",
            "Plain note",
            "A rule above, and one below.",
        ),
        ("", "Plain note", ""),
    ],
)
def test_a_file_without_front_matter(repo, text, title, description):
    repo.write("lore/bugs/2026-01-02-plain_note.md", text)
    (record,) = repo.memory.records()
    assert record.title == title
    assert record.description == description
    assert record.type == "bug"
    assert record.date == "2026-01-02"


@pytest.mark.parametrize(
    ("content", "code", "line"),
    [
        ("---\ntype: bug\ntitle: Fix: cache\n---\n", "invalid-front-matter", 3),
        ("---\ntitle: A\n\npaths: *.py\n---\n", "invalid-front-matter", 4),
        ("---\ntitle: A\ndate: 2031-02-30\n---\n", "invalid-front-matter", 3),
        ('---\ntitle: "open\ntype: bug\n---\n', "invalid-front-matter", 2),
        ("---\ntitle: A\nTitle: B\n---\n", "invalid-front-matter", 3),
        ("---\ntitle: A\n\nBody\n", "invalid-front-matter", 1),
        ("---\na: &a [x, x]\nb: [*a, *a]\n---\n", "invalid-front-matter", 3),
        ("---\na: " + "[" * 100_000 + "\n---\n", "invalid-front-matter", 2),
        ("---\ntitle: a\u2028b\n---\n", "invalid-front-matter", 2),
        ("---\n<<<<<<< HEAD\ntitle: A\n=======\ntitle: B\n>>>>>>> x\n---\n", "conflict-markers", 2),
        ("# A\n\n<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> x\n", "conflict-markers", 3),
        ("# A\n\nCafé\n".encode("cp1252"), "bad-encoding", 3),
        ("x" * (1024 * 1024 + 1), "too-large", 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_reported_with_its_line_and_hides_nothing(repo, content, code, line):
    repo.write("lore/bad.md", content)
    repo.record("good", "Good")
    before = repo.files()
    assert repo.findings() == [(code, "lore/bad.md", line)]
    assert repo.ids() == ["good"]
    assert repo.files() == before


def test_conflict_markers_in_a_code_fence_are_an_example(repo):
    repo.record("a", "A", "```\n<<<<<<< HEAD\n=======\n>>>>>>> x\n```")
    assert repo.findings() == []


def test_an_unquoted_hash_keeps_the_title_and_is_reported(repo):
    repo.record("a", "issue #12 again")
    repo.record("b", "Plain  # a real comment")
    assert [record.title for record in repo.memory.records()] == ["issue #12 again", "Plain"]
    assert repo.findings() == [("unclear-value", "lore/a.md", 3)]


def test_an_ambiguous_date_is_not_guessed(repo):
    repo.record("a", "A", date="01/02/2026")
    assert repo.memory.get("a").date is None
    assert "day-first or month-first" in repo.memory.check()[0].message


def test_expiry(repo):
    repo.record("past", "A", stale_after="2001-01-01")
    repo.record("future", "B", stale_after="2999-01-01T00:00:00Z")
    assert {record.id: record.freshness for record in repo.memory.records()} == {
        "past": "expired",
        "future": "uncited",
    }


@pytest.mark.parametrize(
    ("verified", "review"),
    [
        ("{by: human:dev, at: 2026-01-01}", "unknown"),
        ("[{by: process:ci}]", "unreviewed"),
        ('[{by: "human:dev", digest: "1:000000000000"}]', "edited"),
        ('[{by: "human:dev", digest: "9:000000000000"}]', "unknown"),
    ],
)
def test_review_states(repo, verified, review):
    repo.record("a", "A", verified=verified)
    assert repo.memory.get("a").review == review


def test_hashes_and_a_leading_comment_lose_nothing(repo):
    repo.write(
        "lore/a.md",
        "<!-- lint-off -->\n---\ntitle: Bug # 12 again\ntags: #db #perf\nstatus: draft\n---\n",
    )
    record = repo.memory.get("a")
    assert (record.title, record.tags, record.status) == ("Bug # 12 again", ["db", "perf"], "draft")


def test_records_that_would_vanish_are_findings(repo):
    repo.record("a", "A", supersedes="b")
    repo.record("b", "B", supersedes="a")
    repo.record("c", "C", supersedes="nowhere")
    repo.write("lore/d.markdown", "# D")
    assert [code for code, _, _ in repo.findings()] == [
        "supersession-cycle",
        "supersession-cycle",
        "unreadable",
        "broken-link",
    ]


def test_a_huge_word_is_not_searched_for_paths(repo):
    repo.write("src/a.py", "")
    repo.record("blob", "Blob", "src/a.py," + "://a:" * 100_000)
    repo.record("note", "Note", "See src/a.py.")
    assert [hit.id for hit in repo.memory.why("src/a.py").hits] == ["note"]
