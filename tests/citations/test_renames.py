"""A cited symbol that got another name."""

import pytest
from citations.histories import BLOBLESS, CITED_FILE, LEDGER, SHALLOW, cite, commit

from teamlore.citations import renames, verify
from teamlore.system.project import Project
from teamlore.upkeep.check import check


def reasons(repo):
    return [cited.reason for record in repo.memory.records() for cited in record.citations]


@pytest.mark.parametrize(
    ("path", "symbol", "code"),
    [
        ("a.py", "post", "def NAME(n):\n    return NAME(n - 1)\n"),
        ("a.py", "post", "def NAME(book):\n    return book.record()\n"),
        ("a.py", "post", "def NAME(book):\n    return book.post()\n"),
        ("a.py", "Book.post", "class Book:\n    def NAME(self):\n        return 1\n"),
        ("a.py", "post", "NAME = 30\n"),
        ("a.go", "Book.post", "package a\nfunc (b *Book) NAME() int { return 1 }\n"),
        ("a.ts", "post", "export const NAME = (n: number) => n + 1;\n"),
        ("a.rs", "post", "pub fn NAME() -> u8 { 1 }\n"),
        ("a.java", "post", "class NAME { NAME() {} int size; }\n"),
        ("a.c", "post", "int NAME(void) { return 1; }\n"),
        ("a.rb", "post", "def NAME\n  1\nend\n"),
    ],
)
def test_the_verdict_has_the_new_name(origin, path, symbol, code):
    origin.write(path, code.replace("NAME", "post"))
    cite(origin, [f"{path}#{symbol}"])
    origin.commit()
    origin.write(path, code.replace("NAME", "record"))
    (cited,) = origin.memory.records()[0].citations
    assert (cited.state, cited.now) == ("missing", None)
    assert reasons(origin) == [f"it was renamed to {symbol.replace('post', 'record')}"]


@pytest.mark.parametrize("after", ["RETRIES = 3\n", "RETRIES = 3\nWAIT = 4\n", "A = 3\nB = 3\n"])
def test_an_old_twin_other_code_and_two_candidates_are_no_rename(origin, clone, after):
    origin.write("a.py", "TIMEOUT = 3\nRETRIES = 3\n")
    cite(origin, ["a.py#TIMEOUT"])
    origin.commit()
    commit(origin, {"a.py": after})
    assert reasons(origin) == reasons(clone(SHALLOW)) == ["it is no longer in the file"]


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        ("A = 1\nSAFE = False\nB = 2\nC = 4\n", "it was renamed to SAFE"),
        ("A = 1\nB = 2\nDEBUG = False\nC = 3\n", "it is no longer in the file"),
    ],
)
def test_a_short_symbol_must_stand_where_the_cited_one_stood(origin, after, reason):
    origin.write("a.py", "A = 1\nSTRICT = False\nB = 2\nC = 3\n")
    cite(origin, ["a.py#STRICT"])
    origin.commit()
    commit(origin, {"a.py": after})
    assert reasons(origin) == [reason]


@pytest.fixture
def name(repo):
    """The id of a record whose `post` was renamed, and whose `close` has changed."""
    repo.write(CITED_FILE, LEDGER)
    flags = [f"--cite={CITED_FILE}#post", f"--cite={CITED_FILE}#close"]
    record = repo.add("Lock first", "--body", "Call `post` under the lock.", *flags)
    repo.commit()
    commit(repo, {CITED_FILE: LEDGER.replace("post", "record").replace("return 1", "return 2")})
    return record["id"]


def states(repo, name):
    return [(cited.symbol, cited.state) for cited in repo.memory.get(name).citations]


def test_check_names_it_also_in_a_shallow_clone(repo, name, tmp_path_factory):
    for checkout in (repo, repo.clone(tmp_path_factory.mktemp("clone"), SHALLOW)):
        advice = f"it was renamed to record. To cite the new name: teamlore confirm {name}"
        assert advice in checkout.run("check", status=1).stdout


def test_confirm_cites_it_and_points_out_the_old_name(repo, name):
    receipt = repo.json("confirm", name)
    assert "still says “Call `post` under the lock.”" in receipt["warnings"][0]
    repo.run("accept", receipt["proposal"], "--yes")
    assert states(repo, name) == [("record", "holds"), ("close", "holds")]


def test_tidy_cites_it_and_renews_nothing_else(repo, name):
    (proposal,) = repo.json("tidy", "--code", "citation-missing")["proposals"]
    assert "`post` is now `record`" in repo.run("review", typed="s\n").stdout
    repo.run("accept", proposal["id"], "--yes")
    assert states(repo, name) == [("record", "holds"), ("close", "changed")]
    assert repo.memory.get(name).review == "approved"


BODY = "(self, entry):\n        with self.lock:\n            self.rows.append(entry.total(2, 3))\n"
BOOK = f"class Book:\n    def post{BODY}"
JOURNAL = f"class Journal:\n    def record{BODY}"
GO_BOOK = "package a\nfunc (b *Book) post() int { return 1 }\n"
GO_JOURNAL = GO_BOOK.replace("Book", "Journal")
MAKER = "class Book:\n    def post(self):\n        return Book()\n"


def renamed_to(repo):
    (record,) = repo.json("list")["records"]
    return record["citations"][0]["renamed_to"]


def cite_post(repo, files):
    commit(repo, files)
    cite(repo, [f"{next(iter(files))}#Book.post"])
    repo.commit()


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a.py": MAKER}, {"a.py": MAKER.replace("Book", "Journal")}, "a.py#Journal.post"),
        ({"a.go": GO_BOOK}, {"a.go": GO_JOURNAL + "var a = 1\n"}, "a.go#Journal.post"),
        ({"a.py": BOOK}, {"a.py": JOURNAL}, "a.py#Journal.record"),
        ({"a.py": BOOK}, {"a.py": "A = 1\n", "b.py": JOURNAL}, "b.py#Journal.record"),
        ({"a.py": BOOK}, {"a.py": None, "b.py": JOURNAL}, "b.py#Journal.record"),
        # A twin that was there all along, that has moved, or that was renamed as well.
        ({"a.py": BOOK, "b.py": JOURNAL}, {"a.py": None}, None),
        ({"a.py": BOOK, "b.py": JOURNAL}, {"a.py": None, "b.py": None, "c.py": JOURNAL}, None),
        (
            {"a.py": BOOK, "b.py": JOURNAL},
            {"a.py": None, "b.py": JOURNAL.replace("record", "log")},
            None,
        ),
        ({"a.go": GO_BOOK + GO_JOURNAL.partition("\n")[2]}, {"a.go": GO_JOURNAL}, None),
        # Two candidates, and a body that says too little.
        ({"a.py": BOOK}, {"a.py": None, "b.py": JOURNAL, "c.py": JOURNAL}, None),
        ({"a.py": MAKER}, {"a.py": None, "b.py": MAKER.replace("post", "record")}, None),
    ],
)
def test_another_class_or_file(origin, before, after, expected):
    cite_post(origin, before)
    commit(origin, after)
    assert renamed_to(origin) == expected


def test_a_move_that_is_not_committed_is_followed_by_confirm(origin):
    origin.write("a.py", BOOK)
    origin.memory.propose("Lock the Book", cites=["a.py#Book.post"])
    origin.commit()
    origin.write("a.py", "A = 1\n")
    assert renamed_to(origin) is None
    origin.write("b.py", JOURNAL)
    assert reasons(origin) == ["it was renamed to b.py#Journal.record"]
    record = origin.memory.records()[0].id
    (warning,) = origin.json("confirm", record)["warnings"]
    assert "`Book.post` is now `Journal.record`, but the record still says “Lock the" in warning
    assert states(origin, record) == [("Journal.record", "holds")]


def test_a_shallow_clone_names_another_file_once_it_has_the_history(origin, clone):
    cite_post(origin, {"a.py": BOOK})
    commit(origin, {"a.py": None, "b.py": JOURNAL})
    shallow = clone(SHALLOW)
    assert reasons(shallow) == ["the file is gone"]
    shallow.git("fetch", "--unshallow")
    assert renamed_to(shallow) == "b.py#Journal.record"


def test_a_partial_clone_names_it_only_if_it_has_the_old_files(origin, clone):
    cite_post(origin, {"a.py": BOOK})
    partial = clone(BLOBLESS)
    commit(partial, {"a.py": None, "b.py": JOURNAL})
    commit(origin, {"a.py": None, "b.py": JOURNAL})
    assert (renamed_to(partial), renamed_to(clone(BLOBLESS))) == ("b.py#Journal.record", None)


def test_a_shallow_clone_names_a_class_whose_name_is_the_only_change(origin, clone):
    cite_post(origin, {"a.go": GO_BOOK})
    commit(origin, {"a.go": GO_JOURNAL})
    assert renamed_to(clone(SHALLOW)) == "a.go#Journal.post"


@pytest.fixture
def searches(monkeypatch):
    """Lists each search for a new name. No file counts as just written."""
    calls = []
    search = renames.new_citation

    def noted(tree, cited, fields):
        calls.append(cited.symbol)
        return search(tree, cited, fields)

    monkeypatch.setattr(renames, "new_citation", noted)
    monkeypatch.setattr(verify, "_CLOCK_TICK_NS", 0)
    return calls


def message_about(repo):
    (finding,) = check(Project(str(repo.root)), codes=["citation-missing"]).findings
    return finding.message


@pytest.mark.parametrize("kind", [SHALLOW, BLOBLESS])
def test_a_clone_searches_again_only_after_a_fetch(origin, clone, searches, kind):
    cite_post(origin, {"a.py": BOOK})
    commit(origin, {"a.py": None, "b.py": JOURNAL})
    lacking = clone(kind)
    for _ in range(2):
        assert "the file is gone" in message_about(lacking)
    assert searches == ["Book.post"]

    if kind == SHALLOW:
        lacking.git("fetch", "--unshallow")
    else:
        lacking.git("show", "HEAD~:a.py")
    for _ in range(2):
        assert "renamed to b.py#Journal.record" in message_about(lacking)
    assert searches == ["Book.post"] * 2


def test_a_new_name_is_forgotten_when_its_file_goes(origin, searches):
    cite_post(origin, {"a.py": BOOK})
    commit(origin, {"a.py": None, "new/b.py": JOURNAL})
    assert "renamed to new/b.py" in message_about(origin)
    (origin.root / "new/b.py").unlink()
    assert "the file is gone" in message_about(origin)
