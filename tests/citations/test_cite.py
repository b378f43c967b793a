"""What a typed citation resolves to, and how one that does not resolve is refused."""

import pytest

from teamlore.api import TeamloreError

LEDGER = """\
import os


class Ledger:
    def post(self, entry):
        self.database.begin()
        self.database.insert(entry)
"""


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("src/leger.py", "src/ledger.py"),
        ("ledger.py#post", "src/ledger.py"),
        ("src/ledger.py#Ledger.psot", "src/ledger.py#Ledger.post"),
        ("src/ledger.py:5-99", "7 lines"),
        ("src/ledger.py:7-5", "not a range"),
        ("src/ledger.py:2-3", "nothing to check"),
        ("src", "--path 'src/**'"),
        ("../outside.py", "outside the project"),
        ("link.py", "symbolic link"),
        (".git/config", "outside the project"),
        ("two.py#run", "two.py#A.run, two.py#B.run"),
        ("notes.txt#x", "Cite lines"),
    ],
)
def test_what_does_not_resolve_is_refused_with_the_nearest(repo, tmp_path, typed, expected):
    repo.write("src/ledger.py", LEDGER)
    repo.write("two.py", "class A:\n def run(s): pass\nclass B:\n def run(s): pass")
    repo.write("notes.txt", "x")
    (tmp_path / "outside.py").write_text("x = 1")
    (repo.root / "link.py").symlink_to(tmp_path / "outside.py")
    with pytest.raises(TeamloreError) as caught:
        repo.memory.propose("A", cites=[typed])
    assert caught.value.code == "bad-citation"
    assert expected in str(caught.value)


def test_a_top_level_name_wins_and_a_bare_one_is_stored_in_full(repo):
    repo.write("src/a.py", "def run(): pass\nclass A:\n def run(s): pass\n def stop(s): pass")
    record = repo.json(
        "-C", "src", "add", "A", "--cite", "a.py#run", "--cite", "src/a.py::stop", "--yes"
    )["record"]
    assert [(c["path"], c["symbol"]) for c in record["citations"]] == [
        ("src/a.py", "run"),
        ("src/a.py", "A.stop"),
    ]


def test_a_hundred_citations_and_no_more(repo):
    repo.write("a.py", "".join(f"def f{number}(): pass\n" for number in range(101)))
    targets = [f"a.py#f{number}" for number in range(101)]
    flags = [f"--cite={target}" for target in targets[:100]]
    record = repo.add("Many", *flags)
    assert [c["now"] for c in record["citations"]] == targets[:100]
    assert (
        "the limit for a record is 100"
        in repo.error("edit", "many", "--cite", targets[100])["message"]
    )
