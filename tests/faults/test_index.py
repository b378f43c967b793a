"""A build of the index is cut short at each of its writes."""

import errno

import pytest

from teamlore.index import refresh

from . import driver, operations, steps, world


def cold(repo):
    pass


def outdated(repo):
    repo.ids()
    (repo.root / "lore/net/README.md").unlink()
    for number in range(7):
        repo.record(
            f"n{number}", f"Walrus {number}", supersedes=f"[n{number + 1}]" if number % 2 else "[]"
        )


def damaged(repo):
    repo.ids()
    repo.write(".git/teamlore/index/main.sqlite", "not a database" * 100)


@pytest.mark.parametrize("prepare", [cold, outdated, damaged])
@pytest.mark.parametrize("code", [None, errno.ENOSPC, errno.EROFS])
def test_a_broken_build_is_never_served(repo, copy_of, monkeypatch, record_property, prepare, code):
    monkeypatch.setattr(refresh, "_BATCH", 3)
    for number in range(8):
        repo.record(f"n{number}", f"Otter {number}")
    operations.linked_records(repo)
    repo.git("repack", "-adq")
    prepare(repo)
    whole = copy_of(repo)
    (whole.state / "index/main.sqlite").unlink(missing_ok=True)
    listed = driver.run(whole, "list")
    expected = world.side(whole)
    kinds = []
    for trial in steps.at_every_step(copy_of, repo, ["list"], code and (lambda first, step: code)):
        assert not code or trial.outcome.result == listed
        world.assert_settled(trial.repo, expected)
        kinds.append(trial.step.kind)
    record_property("stops", len(kinds))
    assert kinds.count("commit") > 3
