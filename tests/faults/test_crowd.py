"""Readers and writers at the same time."""

import time

import pytest

from teamlore.index import listing, rows
from teamlore.model.proposal import Change
from teamlore.model.record import Draft
from teamlore.proposals import add, inbox
from teamlore.store import apply, entries
from teamlore.system.project import Project

from . import driver, operations, world

WRITERS = ("otter", "walrus", "seal", "narwhal", "beluga", "dugong", "manatee", "orca")
WRITES = 50


def write(repo, writer):
    """Four in five replace the writer's last record, which changes two files."""
    project = Project(str(repo.root))
    written = []
    for number in range(WRITES):
        draft = Draft(title=f"{writer} {number}", supersedes=written[-1:] if number % 5 else ())
        receipt = add.begin(project, draft, has_agreed=True)
        added = add.finish(project, receipt, inbox.load(project, receipt.proposal))
        written.append(added.accepted.record)
    return written


def read(repo, stop):
    """Of each run of five, exactly one is live, and it never goes back to an earlier one."""
    latest = {}
    looks = 0
    while not stop.exists():
        writer = WRITERS[looks % len(WRITERS)]
        numbers = sorted(
            int(hit.title.split()[1]) for hit in repo.memory.search(writer, limit=WRITES)
        )
        assert [number // 5 for number in numbers] == list(range(len(numbers))), numbers
        assert numbers >= latest.get(writer, [])
        latest[writer] = numbers
        looks = looks + 1
        time.sleep(0.2)
    return looks


def test_eight_writers_and_two_readers(repo, tmp_path):
    repo.record("first", "First")
    readers = [driver.Child(lambda _: read(repo, tmp_path / "stop")) for _ in range(2)]
    try:
        writers = [driver.Child(lambda _, writer=writer: write(repo, writer)) for writer in WRITERS]
        written = [record for writer in writers for record in writer.result()]
    finally:
        (tmp_path / "stop").touch()
    assert all(reader.result() for reader in readers)
    assert len(set(written)) == len(world.entries(repo, "journal")) == 400
    assert sorted(repo.files()) == sorted(f"lore/{record}.md" for record in ["first", *written])
    assert sorted(repo.ids()) == sorted(["first", *written[4::5]])
    assert not (world.pending(repo) or world.drafts(repo) or world.entries(repo, "unfinished"))


@pytest.mark.parametrize("case", [operations.supersede, operations.rename], indirect=True)
@pytest.mark.parametrize(
    "moment",
    [(listing, "_scan_shelf"), (listing._Scan, "_add_unfinished_change"), (rows, "load")],
    ids=lambda moment: moment[1],
)
def test_a_change_that_lands_in_the_middle_of_a_read(case, copy_of, monkeypatch, moment):
    """The crowd meets these moments only by luck.

    The writer has done its own reading, and only writes.
    """
    repo = copy_of(case.repo)
    done = copy_of(case.repo)
    real = getattr(*moment)
    driver.run(done, *case.arguments)
    waiting = [entries.load(Change, str(world.entries(done, "journal")[0]))]

    def overtaken(*arguments, **keywords):
        if waiting:
            with apply.writing(project := Project(str(repo.root))):
                apply.apply(
                    project, waiting.pop().changes, kind="edit", title="Edit", by="human:dev"
                )
        return real(*arguments, **keywords)

    monkeypatch.setattr(*moment, overtaken)
    assert repo.memory.records(all=True) in (case.before.seen.records, case.after.seen.records)
    assert not waiting
