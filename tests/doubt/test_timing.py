"""A loss is news only to a record that is older, and `dead-path` goes by the same judgement."""

import os

import pytest

from teamlore.doubt import uncited
from teamlore.doubt.evidence import Claim
from teamlore.system.project import Project

LESSON = "`bin/rotate.py` failed on empty vaults."
CODES = ("--code", "outdated", "--code", "dead-path")
BOTH = ["dead-path", "outdated"]


@pytest.fixture
def repo(repo):
    repo.write("bin/rotate.py", "def rotate_keys():\n    pass\n")
    repo.write("bin/other.sh", "true\n")
    repo.write("package.json", '{\n  "jest": "^29.0.0"\n}\n')
    repo.commit()
    return repo


def remove_the_script(repo):
    repo.git("rm", "--quiet", "bin/rotate.py")
    repo.commit()


def codes(repo):
    return sorted(finding["code"] for finding in repo.json("check", *CODES)["findings"])


def doubt(repo, name="keys"):
    return repo.memory.get(name).doubt


def in_the_hook(repo, name="keys"):
    # No command has judged this very text.
    claim = Claim(f"lore/{name}.md", f"Unseen\n{LESSON}", [])
    return [found.level for found in uncited.cached(Project(str(repo.root)), claim)]


def test_a_note_written_after_the_loss(repo):
    repo.write("package.json", '{\n  "vitest": "^2.0.0"\n}\n')
    remove_the_script(repo)
    repo.record("keys", "Keys", f"{LESSON} `rotate_keys` hung.")
    assert codes(repo) == []
    repo.commit()
    repo.add("Our tests left Jest for its slow start")
    assert {record.doubt for record in repo.memory.records()} == {"none"}


def test_it_stays_so_once_committed_and_moved(repo):
    remove_the_script(repo)
    repo.record("keys", "Keys", LESSON)
    assert doubt(repo) == "none"
    repo.commit()
    repo.git("mv", "lore/keys.md", "lore/vaults.md")
    repo.commit()
    assert (doubt(repo, "vaults"), codes(repo)) == ("none", [])


def test_the_hook_tells_an_old_note_from_a_new_one(repo):
    repo.record("old", "Old", LESSON)
    repo.commit()
    remove_the_script(repo)
    assert doubt(repo, "old") == "high"
    repo.record("keys", "Keys", LESSON)
    assert (in_the_hook(repo, "old"), in_the_hook(repo)) == (["high"], [])


def test_a_name_that_was_added_to_an_old_note(repo):
    repo.record("keys", "Keys", "Check the vault first.")
    repo.commit()
    remove_the_script(repo)
    repo.record("keys", "Keys", f"Check the vault first. {LESSON}")
    assert doubt(repo) == "none"
    repo.commit()
    assert (doubt(repo), in_the_hook(repo)) == ("none", [])


def test_a_note_committed_with_the_removal_is_in_low_doubt(repo):
    repo.record("keys", "Keys", LESSON)
    remove_the_script(repo)
    assert doubt(repo) == "low"


@pytest.mark.parametrize(("older", "expected"), [("lore/keys.md", "high"), ("bin", "none")])
def test_when_neither_is_committed(repo, older, expected):
    repo.record("keys", "Keys", LESSON)
    (repo.root / "bin/rotate.py").unlink()
    os.utime(repo.root / older, (1e9, 1e9))
    assert doubt(repo) == expected


def test_a_later_note_from_a_branch_that_still_had_the_file(repo, monkeypatch):
    repo.git("branch", "side")
    remove_the_script(repo)
    repo.git("checkout", "--quiet", "side")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z")
    repo.record("keys", "Keys", LESSON)
    repo.commit()
    repo.git("merge", "--quiet", "--no-edit", "-")
    assert codes(repo) == BOTH


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("keys", f"**Mind**: {LESSON}"),
        ("vaults", LESSON),
        ("vaults", f"{LESSON}\n\n" + "So look into each vault beforehand.\n" * 9),
    ],
    ids=["reformatted", "moved", "moved and rewritten"],
)
def test_an_old_note_stays_old(repo, name, text):
    old = repo.record("keys", "Keys", LESSON)
    repo.commit()
    remove_the_script(repo)
    assert doubt(repo) == "high"
    old.unlink()
    repo.record(name, "Keys", text)
    assert doubt(repo, name) == "high"
    repo.commit()
    assert doubt(repo, name) == "high"


@pytest.mark.parametrize(("earlier", "imported"), [(0, 2), (1, 5)])
def test_an_import_says_nothing_of_a_notes_age(repo, earlier, imported):
    for number in range(earlier):
        repo.record(f"earlier-{number}", "Earlier")
    remove_the_script(repo)
    repo.record("keys", "Keys", LESSON)
    for number in range(imported - 1):
        repo.record(f"imported-{number}", f"Imported {number}")
    assert doubt(repo) == "high"
    repo.commit()
    assert codes(repo) == BOTH


def test_a_notes_own_date_counts(repo):
    remove_the_script(repo)
    repo.record("keys", "Keys", LESSON, date="2020-01-01")
    assert doubt(repo) == "high"
    for number in range(5):
        repo.record(f"new-{number}", "New", LESSON, date="2090-01-01")
    repo.commit()
    assert (doubt(repo), doubt(repo, "new-0")) == ("high", "none")


def test_a_copy_is_as_old_as_its_original(repo):
    repo.write(".serena/memories/keys.md", f"# Keys\n\n{LESSON}\n")
    repo.commit()
    remove_the_script(repo)
    repo.apply("shelf", "copy", "serena", "lore")
    assert [record.doubt for record in repo.memory.records()] == ["high", "high"]


def test_a_shallow_clone_takes_no_note_for_new(repo, tmp_path_factory):
    repo.record("keys", "Keys", LESSON)
    repo.commit()
    repo.commit()
    remove_the_script(repo)
    repo.record("later", "Later", LESSON)
    repo.commit()
    clone = repo.clone(tmp_path_factory.mktemp("clone"), "--depth=3")
    assert (doubt(clone), doubt(clone, "later")) == ("high", "none")


def test_a_line_that_tells_of_the_removal_is_no_dead_path(repo):
    repo.record("keys", "Keys", "Use the console.\n\nEvidence: `bin/rotate.py` was deleted.")
    repo.write("CLAUDE.md", "# Rules\n\nWe no longer have `bin/rotate.py`.\n")
    repo.write("AGENTS.md", "# Rules\n\nRun `bin/rotate.py`.\n")
    repo.commit()
    remove_the_script(repo)
    assert [finding["path"] for finding in repo.json("check", *CODES)["findings"]] == ["AGENTS.md"]


@pytest.mark.parametrize("cites", ["[]", "[package.json]"])
def test_a_confirmation_ends_a_dead_path_and_no_later_one(repo, cites):
    body = "Use the console.\n\n## History\n\n`bin/rotate.py` and `bin/other.sh` failed."
    repo.record("keys", "Keys", body, cites=cites)
    repo.commit()
    remove_the_script(repo)
    assert codes(repo) == ["dead-path"]
    repo.apply("confirm", "keys")
    assert codes(repo) == []
    repo.commit()
    repo.git("rm", "--quiet", "bin/other.sh")
    [finding] = repo.json("check", *CODES)["findings"]
    assert finding["message"].startswith("bin/other.sh was removed")
