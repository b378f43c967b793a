"""A cited symbol that got another name."""

import pytest
from citations.histories import CITED_FILE, LEDGER, SHALLOW, cite, commit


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
