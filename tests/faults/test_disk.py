"""The disk refuses each write in turn, and goes on refusing."""

import errno
import os

import pytest

from teamlore.model import dates

from . import driver, operations, steps, world


def full_disk(first, step):
    if step != first and step.kind in ("remove", "rmdir"):
        return None
    return errno.ENOSPC


def closed_folder(first, step):
    if os.path.dirname(step.location) != os.path.dirname(first.location):
        return None
    if first.kind in ("open", "mkdir"):
        return errno.EACCES
    return errno.EROFS


def read_only_disk(first, step):
    return errno.EROFS


def assert_clear(failure, fault):
    if fault is full_disk:
        assert failure["code"] == "disk-full"
        assert "disk filled up" in failure["message"]
        assert "Free some space" in failure["hint"]
    else:
        assert failure["code"] == "read-only"
        assert "read-only" in failure["message"]
        assert "check the permissions" in failure["hint"]


@pytest.mark.parametrize("case", operations.EVERY, indirect=True)
def test_a_refused_write_is_reported_truthfully(case, copy_of):
    sides = {}
    faults = [full_disk, closed_folder]
    if case.arguments[0] == "undo":
        faults.append(read_only_disk)
    for fault in faults:
        for trial in steps.at_every_step(copy_of, case.repo, case.arguments, fault):
            files = trial.repo.files()
            is_waiting = bool(world.entries(trial.repo, "unfinished"))
            if (shape := world.shape(trial.repo)) not in sides:
                sides[shape] = world.assert_whole(trial.repo, case)
            files = {
                path: data for path, data in files.items() if not path.endswith(".teamlore-draft")
            }
            if not trial.outcome.failures:
                assert (sides[shape], files) == (case.after, case.after.files), trial
                assert ("next write" in trial.outcome.notices) == is_waiting, trial
                continue
            (failure,) = trial.outcome.failures
            assert_clear(failure, fault)
            if "next write will finish" in failure["message"]:
                assert sides[shape] == case.after, trial
            else:
                assert (sides[shape], files) == (case.before, case.before.files), trial
                assert (
                    "Nothing was changed" in failure["message"] or "--yes" not in case.arguments
                ), trial


def test_each_proposal_of_several_gets_its_own_verdict(repo, copy_of, monkeypatch):
    now = dates.now()
    monkeypatch.setattr(dates, "now", lambda: now)
    operations.team_memory(repo)
    driver.run(repo, "propose", "Walrus", "--type", "bug", "--shelf", "team")
    repo.git("repack", "-adq")
    proposals = world.pending(repo)
    checked = set()

    def once(first, step):
        return errno.ENOSPC if step is first else None

    for trial in steps.at_every_step(copy_of, repo, ("accept", *proposals, "--yes"), once):
        accepted = trial.outcome.result.get("accepted", [])
        if (shape := (world.shape(trial.repo), len(accepted))) in checked:
            continue
        checked.add(shape)
        assert "left as it is" not in world.next_write(trial.repo)
        assert trial.repo.ids() == sorted(done["record"] for done in accepted)
        assert sorted(
            world.pending(trial.repo) + [done["proposal"] for done in accepted]
        ) == sorted(proposals)
        assert trial.repo.read("docs/harness/memory/README.md").count(".md)") == len(accepted)
