"""The process dies before each of its writes in turn."""

import os

import pytest

from . import driver, operations, steps, world


@pytest.mark.parametrize("case", operations.EVERY, indirect=True)
def test_a_stop_at_any_step_leaves_all_or_nothing(case, stops, copy_of, record_property):
    made = []
    for stopped, pushed in stops:
        side = world.assert_whole(repo := copy_of(stopped), case)
        assert pushed == side.seen.pushed
        made.append(side == case.after)
        if not made[-1]:
            driver.run(repo, *case.arguments)
            assert repo.files() == case.after.files
    record_property("stops", len(made))
    assert made == sorted(made) and set(made) == {False, True}


@pytest.mark.parametrize("case", [operations.copy_to_a_new_shelf], indirect=True)
def test_readers_see_a_shelf_whose_folder_was_not_made_yet(case, crashes):
    for repo in crashes:
        assert world.assert_whole(repo, case) == case.after


@pytest.mark.parametrize("case", [operations.rename], indirect=True)
def test_each_step_is_on_disk_before_the_next_relies_on_it(case, copy_of):
    """A stopped process loses no cached write, so for a power cut only the order can be checked."""
    trial = steps.trial(copy_of(case.repo), case.arguments)
    unsynced = set()
    files = []
    for kind, location in trial.steps:
        if kind == "rename":
            assert not unsynced, location
            files.append(location)
        if kind == "write":
            unsynced.add(location)
        elif kind in ("rename", "mkdir", "remove"):
            unsynced.add(os.path.dirname(location))
        elif kind == "fsync":
            unsynced.discard(location)
    assert not unsynced
    assert [os.path.basename(os.path.dirname(files[end])) for end in (0, -1)] == [
        "unfinished",
        "journal",
    ]
