"""Something else happens between the crash and the end of its recovery."""

import errno

import pytest

from . import driver, operations, steps, world

EDIT = b"Edited by hand.\n"
SOME = [operations.rename, operations.mk_memory, operations.undo]


def touched(case):
    before = case.before.files
    after = case.after.files
    return sorted(path for path in before | after if before.get(path) != after.get(path))


@pytest.mark.parametrize("case", operations.CHANGES, indirect=True)
def test_a_hand_edit_keeps_both_and_says_so(case, crashes):
    paths = touched(case)
    for number, crashed in enumerate(crashes):
        # Each file in turn, and at the first stop all at once, since two of them may have one name.
        edited = [paths[number % len(paths)]] if number else paths
        for path in edited:
            crashed.write(path, crashed.files().get(path, b"") + EDIT)
        by_hand = {path: crashed.files()[path] for path in edited}
        view = world.seen(crashed)
        notices = world.next_write(crashed)
        assert crashed.files() == case.after.files | by_hand
        assert world.seen(crashed) == view and not view.pending and not world.drafts(crashed)
        assert all(f"{path} was edited" in notices for path in edited)
        kept = [
            file
            for file in crashed.state.glob("kept/**/*")
            if file.is_file() and str(file) in notices
        ]
        accepted = [case.after.files[path] for path in edited if path in case.after.files]
        assert sorted(file.read_bytes() for file in kept) == sorted(accepted)


@pytest.mark.parametrize("case", SOME, indirect=True)
def test_another_branch_neither_finishes_nor_decides_it(case, crashes):
    for repo in crashes:
        repo.git("checkout", "--quiet", "-b", "other")
        carried = repo.files()
        view = world.seen(repo)
        assert view._replace(pending=[]) in (case.before.seen._replace(pending=[]), case.after.seen)
        assert not view.pending
        for proposal in case.before.seen.pending:
            assert driver.attempt(repo, "reject", proposal).failures
        assert "Switch to main" in world.next_write(repo)
        assert (repo.files(), world.drafts(repo)) == (
            {p: d for p, d in carried.items() if "-draft" not in p},
            [],
        )
        repo.git("checkout", "--quiet", "main")
        assert world.assert_whole(repo, case) == case.after


@pytest.mark.parametrize("case", [operations.rename], indirect=True)
def test_a_branch_that_is_gone_is_not_waited_for(case, crashes):
    for repo in crashes:
        repo.git("branch", "--move", "trunk")
        assert world.assert_whole(repo, case) == case.after


@pytest.mark.parametrize("case", [operations.supersede], indirect=True)
def test_another_worktree_cannot_accept_it_again(case, crashes, tmp_path):
    other = crashes[0].worktree(tmp_path / "other")
    assert not world.pending(other) and driver.attempt(other, *case.arguments).failures
    assert other.git("status", "--porcelain") == ""
    assert world.assert_whole(crashes[0], case) == case.after


@pytest.mark.parametrize("case", [operations.supersede], indirect=True)
def test_a_change_outlives_its_worktree(case, crashes):
    repo = crashes[0]
    (entry,) = world.entries(repo, "unfinished")
    entry.write_text(
        saved := entry.read_text().replace('"checkout": "main"', '"checkout": "worktree-gone"')
    )
    assert str(kept := repo.state / "kept" / entry.name) in world.next_write(repo)
    assert kept.read_text() == saved
    world.assert_settled(repo, case.before)


@pytest.mark.parametrize(
    ("case", "fault"),
    [
        *((operation, None) for operation in SOME),
        (operations.rename, lambda first, step: errno.ENOSPC),
    ],
    indirect=["case"],
)
def test_recovery_is_cut_short_in_turn(case, crashes, copy_of, fault):
    checked = set()
    for trial in steps.at_every_step(copy_of, crashes[0], ("propose", "Other"), fault):
        if (shape := world.shape(trial.repo)) not in checked:
            checked.add(shape)
            assert world.assert_whole(trial.repo, case) == case.after
