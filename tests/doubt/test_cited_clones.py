"""A clone that lacks the old code uses what it has, and says what it could not compare."""

import pytest

CODE = """\
from limits import WAIT

def send(row):
    post(row, WAIT)

def close():
    return 1
"""


@pytest.fixture
def record(repo):
    """Return the id of a committed record about `send`, beside one whose code rests on nothing."""
    repo.write("a.py", CODE)
    repo.write("limits.py", "WAIT = 30\n")
    repo.commit()
    repo.add("Closing", "--cite", "a.py#close")
    added = repo.add("Sending", "--cite", "a.py#send", "--body", "It waits 30 seconds.")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    return added["id"]


def committed(repo, path, content):
    repo.write(path, content)
    repo.commit()


def not_checked(repo, *flags):
    report = repo.json("check", "--strict", *flags)
    return [(entry["target"], entry["cause"]) for entry in report["unchecked"]]


@pytest.mark.parametrize(
    ("flag", "cause", "fetch"),
    [
        ("--depth=1", "shallow-clone", ["--unshallow"]),
        ("--filter=blob:none", "partial-clone", ["--refetch", "--no-filter"]),
        ("--filter=tree:0", "partial-clone", ["--refetch", "--no-filter"]),
    ],
)
def test_what_was_not_compared_is_listed_until_a_fetch(repo, record, tmp_path, flag, cause, fetch):
    committed(repo, "limits.py", "WAIT = 3\n")
    clone = repo.clone(tmp_path / "clone", flag)
    assert not_checked(clone) == [("a.py#send", cause)]
    assert "rests on WAIT, which could not be compared" in clone.run("show", record).stdout
    clone.git("fetch", "--quiet", *fetch)
    assert clone.memory.get(record).doubt == "high"


def test_a_partial_clone_that_has_the_old_files_says_nothing(repo, record, tmp_path):
    committed(repo, "other.py", "x = 1\n")
    assert not_checked(repo.clone(tmp_path / "clone", "--filter=blob:none")) == []


def test_a_constant_in_the_cited_file_is_listed_only_if_that_file_changed(repo, tmp_path):
    repo.write("a.py", "WAIT = 30\ndef send(): post(WAIT)\n")
    repo.add("It waits 30 seconds", "--cite", "a.py#send")
    repo.commit()
    repo.commit()
    assert not_checked(repo.clone(tmp_path / "same", "--depth=1")) == []
    committed(repo, "a.py", "WAIT = 3\ndef send(): post(WAIT)\n")
    clone = repo.clone(tmp_path / "changed", "--depth=1")
    assert not_checked(clone) == [("a.py#send", "shallow-clone")]


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
@pytest.mark.parametrize("code", [CODE, CODE.replace("post(row", "put(row")])
def test_an_edit_in_the_clone_gives_real_doubt(repo, record, tmp_path, flag, code):
    repo.write("a.py", code)
    committed(repo, "limits.py", "WAIT = 30\nOTHER = 1\n")
    clone = repo.clone(tmp_path / "clone", flag)
    clone.write("limits.py", "WAIT = 3\nOTHER = 1\n")
    shown = clone.memory.get(record)
    assert shown.doubt == "high"
    assert "`WAIT = 30` is now `WAIT = 3`" in shown.doubts[0].reason


@pytest.mark.parametrize(
    ("answer", "doubts"),
    [
        (["edit", "--tag", "jobs"], ["high"]),
        (["edit", "--body", "It waits 3 seconds."], []),
        (["confirm"], []),
    ],
)
def test_the_merge_commit_of_a_pull_request_is_judged(repo, record, tmp_path, answer, doubts):
    repo.git("switch", "--quiet", "--create", "faster")
    committed(repo, "limits.py", "WAIT = 3\n")
    repo.apply(*answer, record)
    repo.commit()
    repo.git("switch", "--quiet", "-")
    committed(repo, "other.py", "x = 1\n")
    repo.git("merge", "--quiet", "--no-edit", "faster")
    clone = repo.clone(tmp_path / "clone", "--depth=2")
    findings = clone.json("check", "--since", "HEAD^1")["findings"]
    assert [finding["doubt"] for finding in findings] == doubts


def test_a_change_elsewhere_lists_nothing(repo, record, tmp_path):
    repo.commit()
    committed(repo, "other.py", "x = 1\n")
    assert not_checked(repo.clone(tmp_path / "clone", "--depth=2"), "--since", "HEAD^") == []


def test_a_record_that_gives_a_constant_another_value_needs_no_history(repo, record, tmp_path):
    levels = {
        "`WAIT` is 30.": "high",
        "It waits for WAIT (30 seconds).": "high",
        "`WAIT` is 3.": "low",
        "`WAIT` is 3000 milliseconds.": "low",
        "`WAIT` was 30 once.": "low",
        "`WAIT` is 2 times the delay.": "low",
        "`WAIT` is 30 in staging, and 3 here.": "low",
    }
    ids = {}
    for number, says in enumerate(levels):
        ids[says] = repo.add(f"Note {'abcdefg'[number]}", "--cite", "a.py#send", "--body", says)[
            "id"
        ]
    committed(repo, "limits.py", "WAIT = 3\n")
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert {says: clone.memory.get(ids[says]).doubt for says in levels} == levels
