import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from teamlore.model.errors import TeamloreError
from teamlore.proposals import accept, inbox
from teamlore.store import apply, journal
from teamlore.system import lock
from teamlore.system.project import Project

# Runs the real command, and dies without cleaning up just before its Nth rename.
DIES = """
import os, sys
from teamlore.cli.main import main
left, replace = int(sys.argv.pop(1)), os.replace
def dying(*paths):
    global left
    left -= 1
    return replace(*paths) if left else os._exit(9)
os.replace = dying
main()
"""


def replacing(repo):
    repo.record("pip", "Use pip")
    repo.commit()
    return repo.memory.propose("Use uv", supersedes=["pip"])


def crash(repo, step, *arguments):
    assert (
        subprocess.run(
            [sys.executable, "-c", DIES, str(step), *arguments], cwd=repo.root
        ).returncode
        == 9
    )


def titles(repo):
    return [record.title for record in repo.memory.records()]


@pytest.mark.parametrize("step", [1, 2, 3, 4])
def test_a_crash_at_any_step_leaves_exactly_one_current_record(repo, step):
    receipt = replacing(repo)
    crash(repo, step, "accept", receipt.proposal, "--yes")
    on_disk, journalled = repo.files(), step > 1
    assert titles(repo) == ["Use uv" if journalled else "Use pip"]
    assert repo.memory.get("pip").title == "Use pip"
    assert len(repo.memory.inbox()) == (not journalled)
    assert repo.files() == on_disk
    assert ("Finished the interrupted" in repo.run("propose", "Other").stderr) == journalled
    assert set(repo.files()) == {"lore/pip.md", *[receipt.path] * journalled}
    assert ("deprecated" in repo.read("lore/pip.md")) == journalled


def test_recovery_keeps_both_when_the_file_was_edited(repo):
    crash(repo, 3, "accept", replacing(repo).proposal, "--yes")
    repo.record("pip", "Use pip", "Edited by hand.")
    assert "left as it is" in repo.run("propose", "Other").stderr
    assert "Edited by hand." in repo.read("lore/pip.md")
    assert "deprecated" in next(repo.state.glob("kept/*/pip.md")).read_text()


def test_recovery_waits_for_its_own_branch(repo):
    crash(repo, 2, "accept", replacing(repo).proposal, "--yes")
    repo.git("checkout", "--quiet", "-b", "other")
    repo.run("propose", "Other")
    assert titles(repo) == ["Use pip"]
    repo.git("checkout", "--quiet", "main")
    assert titles(repo) == ["Use uv"]


def test_a_full_disk_half_way_changes_nothing(repo, monkeypatch):
    proposal, replace = replacing(repo).proposal, os.replace
    before = repo.files()

    def full(source, target):
        if target.endswith("pip.md"):
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full)
    project = Project(str(repo.root))
    (refusal,) = accept.accept(project, inbox.load_all(project, [proposal])).conflicts
    assert refusal.code == "disk-full"
    assert repo.files() == before and titles(repo) == ["Use pip"] and len(repo.memory.inbox()) == 1


def test_state_that_cannot_be_made_is_a_clear_error(repo):
    repo.record("a", "Otter")
    repo.write(".git/teamlore", "in the way")
    assert repo.found("otter") == ["a"]
    assert repo.error("propose", "B")["code"] == "write-failed"


def test_a_damaged_proposal_does_not_hide_the_others(repo):
    repo.memory.propose("A")
    repo.write(".git/teamlore/inbox/abc.json", "{")
    done = repo.run("inbox")
    assert "1 proposal pending" in done.stdout and "abc.json is damaged" in done.stderr


def test_concurrent_writers(repo):
    def write(writer):
        return [repo.add(f"{writer} {number}")["id"] for number in range(25)]

    with ThreadPoolExecutor(2) as pool:
        written = [record for batch in pool.map(write, ["Otter", "Walrus"]) for record in batch]
        assert sorted(written) == sorted(repo.ids()) and len(written) == 50
        edits = [
            repo.json("edit", written[0], "--body", body)["proposal"] for body in ("One.", "Two.")
        ]
        results = pool.map(lambda edit: repo.json("accept", edit, "--yes", status=None), edits)
    assert sorted((len(result["accepted"]), len(result["conflicts"])) for result in results) == [
        (0, 1),
        (1, 0),
    ]


def test_a_change_of_no_files_is_journalled(repo):
    project = Project(str(repo.root))
    with apply.writing(project):
        change = apply.apply(project, [], kind="edit", title="Nothing", by="human:dev")
    assert [journal.load(project, entry) for entry in journal.summarised(project)] == [change]


def test_another_programs_lock_folder_is_respected(tmp_path):
    (tmp_path / ".fixes.md.lock").mkdir()
    with (
        pytest.raises(TeamloreError, match="Another program"),
        lock.by_folder(str(tmp_path / ".fixes.md.lock"), 0),
    ):
        pass
    assert (tmp_path / ".fixes.md.lock").is_dir()
