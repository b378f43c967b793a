"""The verdict on a citation after its code was reformatted, edited, moved or deleted."""

import time

import pytest

from teamlore.citations import verify

POST = """\
    def post(self, entry):
        self.database.begin('IMMEDIATE')
        self.database.insert(entry, retries=3)
"""
LEDGER = f"""\
import os


class Ledger:
{POST}
    def close(self):
        self.database.close()


LIMIT = 10
"""
TARGETS = {
    "symbol": "src/ledger.py#Ledger.post",
    "lines": "src/ledger.py:5-7",
    "file": "src/ledger.py",
}
CITE_FLAGS = [f"--cite={target}" for target in TARGETS.values()]


@pytest.fixture
def cited(repo):
    repo.write("src/ledger.py", LEDGER)
    repo.write("other/keep.py", "def post(): return 1\n")
    repo.add("Lock first", *CITE_FLAGS)
    repo.commit()
    return repo


def verdicts(repo):
    """Return each citation's state and place. Ask twice, since the second answer is cached."""

    def ask():
        citations = repo.memory.records()[0].citations
        return [(citation.state, citation.now) for citation in citations]

    fresh = ask()
    assert ask() == fresh
    return fresh


def states(repo):
    return [state for state, _ in verdicts(repo)]


def test_shifted_and_reformatted_code_holds(cited):
    text = LEDGER.replace("'IMMEDIATE'", '"IMMEDIATE"')
    text = text.replace("(entry, retries=3)", "(\n entry,  # c\n retries=3,\n)")
    cited.write("src/ledger.py", ("# Header\n\n" + text).replace("\n", "\r\n"))
    assert verdicts(cited) == [
        ("holds", TARGETS["symbol"]),
        ("holds", "src/ledger.py:7-12"),
        ("holds", "src/ledger.py"),
    ]
    assert cited.memory.get("lock-first").freshness == "current"


def test_a_change_elsewhere_in_the_file_concerns_only_the_file(cited):
    cited.write("src/ledger.py", LEDGER.replace("10", "20"))
    assert states(cited) == ["holds", "holds", "changed"]


def test_changed_code_says_why_shows_its_diff_and_is_never_renewed_by_reading(cited):
    cited.write("src/ledger.py", LEDGER.replace("retries=3", "retries=5"))
    before = cited.files()
    assert verdicts(cited) == [("changed", target) for target in TARGETS.values()]
    assert (
        "changed src/ledger.py#Ledger.post: the code has changed"
        in cited.run("search", "lock").stdout
    )
    output = cited.run("show", "lock-first").stdout
    assert "-    self.database.insert(entry, retries=3)\n" in output
    assert "+    self.database.insert(entry, retries=5)" in output
    assert cited.files() == before
    cited.write("src/ledger.py", LEDGER)
    assert states(cited) == ["holds"] * 3


@pytest.mark.parametrize("commit", [True, False])
def test_a_moved_file_with_a_new_name(cited, commit):
    (cited.root / "src/ledger.py").unlink()
    cited.write("books/journal.py", LEDGER.replace("'", '"'))
    if commit:
        cited.commit()
    assert verdicts(cited) == [
        ("moved", target.replace("src/ledger", "books/journal")) for target in TARGETS.values()
    ]
    assert cited.memory.get("lock-first").freshness == "current"


def test_code_cut_out_into_another_file_and_then_edited_there(cited):
    cited.write("src/ledger.py", LEDGER.replace(POST, ""))
    assert states(cited) == ["missing", "missing", "changed"]
    cited.write("src/post.py", f"class Ledger:\n{POST}")
    assert verdicts(cited)[:2] == [
        ("moved", "src/post.py#Ledger.post"),
        ("moved", "src/post.py:2-4"),
    ]
    cited.write("src/post.py", f"class Ledger:\n{POST.replace('3', '4')}")
    assert verdicts(cited)[0] == ("changed", "src/post.py#Ledger.post")
    (cited.root / "src/post.py").unlink()
    assert states(cited)[:2] == ["missing", "missing"]


def test_a_file_that_moved_and_changed(cited):
    (cited.root / "src/ledger.py").unlink()
    cited.write("books/ledger.py", LEDGER.replace("retries=3", "retries=4"))
    assert verdicts(cited) == [
        ("changed", target.replace("src", "books")) for target in TARGETS.values()
    ]


def test_a_deleted_file(cited):
    (cited.root / "src/ledger.py").unlink()
    assert verdicts(cited) == [("missing", None)] * 3
    assert cited.memory.get("lock-first").freshness == "missing"


def test_a_copy_elsewhere_does_not_hide_an_edit(cited):
    cited.write("vendor/ledger.py", LEDGER)
    cited.write("src/ledger.py", LEDGER.replace("retries=3", "retries=5"))
    assert states(cited) == ["changed"] * 3


def test_a_copy_in_the_same_file_that_was_always_there_is_not_a_move(repo):
    template = "class {}:\n    def close(self):\n        self.handle.close()\n"
    repo.write("a.py", template.format("A") + template.format("B"))
    repo.add("Close", "--cite", "a.py#A.close", "--cite", "a.py:3")
    repo.write("a.py", "class A:\n    pass\n" + template.format("B"))
    assert states(repo) == ["missing", "changed"]


@pytest.mark.parametrize(
    ("path", "old", "lines", "new", "verdict"),
    [
        (
            "a.py",
            "if a:\n    b()\n    c()\n",
            "3",
            "if a:\n    b()\nc()\n",
            ("changed", "a.py:3-3"),
        ),
        (
            "a.py",
            "x = 1\n# Never cache this.\n",
            "2",
            "y = 0\nx = 1\n# Never cache\n# this.\n",
            ("holds", "a.py:3-4"),
        ),
        (
            "a.py",
            "x = 1\n# Never cache this.\n",
            "2",
            "x = 1\n# Always cache this.\n",
            ("changed", "a.py:2-2"),
        ),
        ("a.py", "g(\n    a,\n    b,\n    c,\n)\n", "3", "g(a, b, c)\n", ("holds", "a.py:1-1")),
        (
            "a.conf",
            "a 1\nport 80\nc 3\n",
            "2",
            "a 1\nport 80 ssl\nc 3\n",
            ("changed", "a.conf:2-2"),
        ),
        ("a.conf", "a 1\nport 80\nc 3\n", "2", "a 2\nport 81\nc 4\n", ("changed", "a.conf:2-2")),
        ("a.conf", "a 1\nport 80\nc 3\n", "2", "a 1\nc 3\n", ("missing", None)),
        ("a.conf", "a 1\nport 80\n", "2", "a 1\n", ("missing", None)),
        (
            "a.yml",
            "a:\n  b: 1\nc: 2\n",
            "1-2",
            "z: 0\na:\n    b: 1\nc: 3\n",
            ("holds", "a.yml:2-3"),
        ),
        (
            "a.yml",
            "prod:\n  debug: false\ndev:\n  debug: true\n",
            "2",
            "prod:\n  debug: true\ndev:\n  debug: false\n",
            ("changed", "a.yml:2-2"),
        ),
        (
            "a.py",
            "def a():\n  t = 5\n  go()\n",
            "2",
            "def a():\n  t = 50\n  go()\ndef b():\n  t = 5\n",
            ("changed", "a.py:2-2"),
        ),
        (
            "a.py",
            "a = 1\nLIMIT = 5\nc = 3\n",
            "2",
            "a = 1\nLIMIT_X = 1\nLIMIT = 5\nd = 4\nc = 3\n",
            ("holds", "a.py:3-3"),
        ),
        ("a.txt", "one\ntwo\nthree\n", "2", "zero\none\ntwo\nthree\n", ("holds", "a.txt:3-3")),
    ],
)
def test_ranges(repo, path, old, lines, new, verdict):
    repo.write(path, old)
    repo.add("Note", "--cite", f"{path}:{lines}")
    repo.write(path, new)
    assert verdicts(repo) == [verdict]


def test_a_copy_that_git_always_had_is_not_a_move(repo):
    for path in ("src/ledger.py", "tests/copy.py"):
        repo.write(path, LEDGER)
    repo.add("Lock", *CITE_FLAGS)
    repo.commit()
    repo.git("rm", "--quiet", "src/ledger.py")
    assert states(repo) == ["missing"] * 3


def test_a_move_that_leaves_a_stub(repo):
    repo.write("a.py", "def post(entry):\n    return store(entry)\n")
    repo.add("Post", "--cite", "a.py#post")
    repo.write("b.py", repo.read("a.py"))
    repo.write("a.py", "import b\npost = b.post\n")
    assert verdicts(repo) == [("moved", "b.py#post")]


@pytest.mark.parametrize(
    "stub", ['const { post } = require("./b");', 'const post = require("./b");']
)
def test_a_move_that_leaves_a_require(repo, stub):
    repo.write("a.js", "function post(entry) { return store(entry); }")
    repo.add("Post", "--cite", "a.js#post")
    repo.write("b.js", repo.read("a.js"))
    repo.write("a.js", stub)
    assert verdicts(repo) == [("moved", "b.js#post")]


def test_a_fresh_shallow_clone_can_verify(cited, tmp_path):
    cited.write("src/ledger.py", "# Header\n" + LEDGER.replace("10", "20"))
    cited.commit()
    clone = cited.clone(tmp_path / "clone", "--depth=1")
    assert states(clone) == ["holds", "holds", "changed"]
    assert clone.memory.get("lock-first").citations[2].diff is None
    assert clone.git("status", "--porcelain", "--ignored") == ""


def test_a_sparse_partial_clone_is_unknown_and_fetches_nothing(cited, tmp_path):
    cited.git("config", "uploadpack.allowFilter", "true")
    clone = cited.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "lore")
    objects = clone.git("count-objects", "-v")
    assert states(clone) == ["unknown"] * 3
    assert clone.json("check", "--strict")["findings"] == []
    assert clone.memory.get("lock-first").freshness == "unknown"
    assert clone.git("count-objects", "-v") == objects
    cited.git("mv", "src/ledger.py", "other/ledger.py")
    cited.commit()
    clone.git("pull", "--quiet")
    assert states(clone) == ["unknown"] * 3


def test_an_unknown_algorithm_is_never_a_change(cited):
    path = cited.memory.get("lock-first").path
    cited.write(path, cited.read(path).replace('fingerprint: "1:', 'fingerprint: "7:'))
    cited.write("src/ledger.py", "")
    assert states(cited) == ["unknown"] * 3


def test_out_of_time_is_unknown(cited, monkeypatch):
    monkeypatch.setattr(verify, "WHILE_LISTING", -1)
    assert states(cited) == ["holds"] * 3
    cited.write("src/ledger.py", "")
    assert states(cited) == ["unknown"] * 3


def test_a_damaged_cache_costs_nothing(cited):
    cited.write("src/ledger.py", LEDGER.replace("10", "20"))
    states(cited)
    next(cited.state.glob("index/*-citations")).write_bytes(b"rubbish" * 999)
    assert states(cited) == ["holds", "holds", "changed"]


def test_code_that_turns_up_after_a_cached_search_is_found(cited, monkeypatch):
    (cited.root / "src/ledger.py").unlink()
    monkeypatch.setattr(verify, "_CLOCK_TICK_NS", 0)
    assert states(cited) == ["missing"] * 3
    time.sleep(0.05)
    cited.write("deep/new.py", LEDGER)
    assert states(cited) == ["moved"] * 3


def test_unchanged_and_cached_files_need_no_parser(cited):
    for text in (LEDGER, LEDGER.replace("10", "20")):
        cited.write("src/ledger.py", text)
        states(cited)
        imports = cited.run("search", "lock", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "tree_sitter" not in imports


def test_changed_records_rank_lower_and_unknown_ones_do_not(repo):
    for name in "abc":
        repo.write(f"{name}.py", "x = 1")
        repo.add(f"Otter {name * 2}", "--cite", f"{name}.py")
    path = repo.memory.get("otter-bb").path
    repo.write(path, repo.read(path).replace('fingerprint: "1:', 'fingerprint: "7:'))
    scores = {hit.title: hit.score for hit in repo.memory.search("otter")}
    repo.write("a.py", "x = 2")
    hits = repo.memory.search("otter")
    last = hits[-1]
    assert (last.title, last.freshness) == ("Otter aa", "changed")
    assert last.score < scores["Otter aa"]
    assert hits[0].score == hits[1].score
    assert repo.memory.search("otter", limit=1)[0].title != "Otter aa"


def test_a_citation_cannot_reach_outside(repo, tmp_path):
    (tmp_path / "outside.py").write_text("x = 1")
    repo.record("a", "A", cites=f"[../outside.py, {tmp_path}/outside.py, .git/config]")
    assert states(repo) == ["unknown"] * 3


def test_serena_citations_are_checked_against_the_record_s_own_commit(repo):
    repo.write("src/ledger.py", LEDGER)
    cites = (
        "[cite:function](src/ledger.py::Ledger/post) - why\n"
        "[cite:file](src/ledger.py:13:2)\n"
        "[cite:file](gone.py)\n"
    )
    repo.write(
        ".serena/memories/a.md",
        f"{cites}[cite:issue](12) [cite:function](g) `[cite:file](example.py)`\n",
    )
    assert states(repo) == ["holds", "holds", "missing"]
    repo.commit()
    repo.write("src/ledger.py", "\n" + LEDGER.replace("retries=3", "retries=5"))
    assert verdicts(repo) == [
        ("changed", TARGETS["symbol"]),
        ("holds", "src/ledger.py:14-14"),
        ("missing", None),
    ]
    repo.write(".serena/memories/a.md", repo.read(".serena/memories/a.md") + "An unrelated word.\n")
    repo.commit()
    assert states(repo)[0] == "changed"
    assert [hit.relation for hit in repo.memory.why("src/ledger.py").hits] == ["cites"]
