"""A doubt about cited code names its commit, is cached, and does with the history that there is."""

import subprocess
import sys

import pytest

from teamlore.citations.verify import Verifier
from teamlore.doubt import cited
from teamlore.doubt.evidence import Claim
from teamlore.model.citation import Citation
from teamlore.model.messages import Message
from teamlore.system.project import Project

CODE = "from limits import WAIT\n\ndef send(row):\n    log(row)\n    post(row, WAIT, retries=4)\n"
SAYS = "It waits 30 seconds, with 4 retries."


@pytest.fixture
def record(repo):
    """Return the id of an uncommitted record about committed code."""
    repo.write("a.py", CODE)
    repo.write("limits.py", "WAIT = 30\n")
    repo.commit()
    return repo.add("Sending", "--cite", "a.py#send", "--body", SAYS)["id"]


@pytest.fixture
def claim(repo, record):
    repo.commit()
    path = repo.memory.get(record).path
    fingerprint = repo.read(path).partition("fingerprint: ")[2].split()[0].strip("\"'}")
    return Claim(path, SAYS, [Citation("a.py", "send", fingerprint=fingerprint)])


def committed(repo, path, content):
    repo.write(path, content)
    repo.commit()
    return repo.git("rev-parse", "HEAD").strip()


def ask(function, repo, claim, seconds):
    with Verifier(Project(str(repo.root)), seconds) as verifier:
        return function(verifier, claim)


def test_the_evidence_names_the_commit_that_made_the_change(repo, record):
    repo.commit()
    committed(repo, "a.py", CODE.replace("log", "trace"))
    commit = committed(repo, "a.py", CODE.replace("log", "trace").replace("4", "9"))
    committed(repo, "a.py", CODE.replace("log", "note").replace("4", "9"))
    (doubt,) = repo.memory.get(record).doubts
    change = "`post(row, WAIT, retries=4)` is now `post(row, WAIT, retries=9)`"
    assert doubt.reason == f'it speaks of "4", and {change} ({commit[:7]})'
    assert (doubt.path, doubt.commit) == ("a.py", commit)


def test_code_that_is_gone_is_in_high_doubt(repo, record):
    repo.commit()
    commit = committed(repo, "a.py", "x = 1\n")
    committed(repo, "a.py", "x = 2\n")
    shown = repo.memory.get(record)
    assert (shown.doubt, shown.doubts[0].commit) == ("high", commit)


def test_an_uncommitted_change_gets_its_commit_later(repo, record):
    repo.commit()
    repo.write("limits.py", "WAIT = 3\n")
    assert repo.memory.get(record).doubts[0].commit is None
    commit = committed(repo, "limits.py", "WAIT = 3\n")
    assert repo.memory.get(record).doubts[0].commit == commit


def test_an_uncommitted_record_is_doubted_only_for_later_changes(repo, record):
    repo.write("limits.py", "WAIT = 3\n")
    later = repo.add("Waiting", "--cite", "a.py#send", "--body", "It waits 3 seconds.")["id"]
    assert (repo.memory.get(record).doubt, repo.memory.get(later).doubt) == ("high", "none")


def test_a_shallow_clone_says_what_it_lacks_until_it_is_fetched(repo, record, tmp_path):
    repo.commit()
    committed(repo, "a.py", CODE.replace("4", "9"))
    clone = repo.clone(tmp_path / "changed", "--depth=1")
    shown = clone.memory.get(record)
    assert shown.doubt == "low"
    assert "shallow clone" in shown.doubts[0].reason
    clone.git("fetch", "--quiet", "--unshallow")
    assert clone.memory.get(record).doubt == "high"


def test_the_cache_answers_only_for_the_files_that_it_saw(repo, claim):
    assert ask(cited.cached, repo, claim, 0) is None
    assert ask(cited.doubts, repo, claim, 60) == []
    assert ask(cited.cached, repo, claim, 0) == []
    repo.write("limits.py", "WAIT = 3\n")
    assert ask(cited.cached, repo, claim, 0) is None
    (doubt,) = ask(cited.doubts, repo, claim, 60)
    (kept,) = ask(cited.cached, repo, claim, 0)
    assert (kept.level, kept.reason) == ("high", doubt.reason)
    assert isinstance(kept.reason.values["change"], Message)
    assert ask(cited.cached, repo, Claim(claim.path, "Other words.", claim.cites), 0) is None


def test_without_time_nothing_is_raised_or_cached(repo, claim):
    repo.write("limits.py", "WAIT = 3\n")
    with Verifier(Project(str(repo.root)), 0) as verifier:
        assert (cited.doubts(verifier, claim), verifier.gave_up) == ([], True)
    assert ask(cited.cached, repo, claim, 0) is None


def test_reading_the_cache_loads_no_parser_and_no_git():
    script = "import sys, teamlore.doubt.cited; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"tree_sitter", "subprocess", "difflib"}.intersection(loaded)
