"""A large store is checked without being listed, and no change may slip through that."""

import os
import shutil
import sys
import time

import pytest

from teamlore.index import listing, tally, totals
from teamlore.index.query import Filter
from teamlore.lookup import search
from teamlore.model.episode import LOCAL_FOLDER
from teamlore.system.project import Project

pytestmark = pytest.mark.skipif(os.stat not in os.supports_dir_fd, reason="Every store is listed.")


@pytest.fixture
def listed(monkeypatch):
    """Count every store as large, and collect the folders that get listed."""
    monkeypatch.setattr(tally, "FEWEST_FILES", 1)
    monkeypatch.setattr(tally, "_MOST_IN_A_TALLY", 2)
    folders = []
    scan_folder = listing._scan_folder

    def noting(shelf, location, folder, stamps):
        folders.append(folder)
        return scan_folder(shelf, location, folder, stamps)

    monkeypatch.setattr(listing, "_scan_folder", noting)
    return folders


@pytest.fixture
def large(repo, listed):
    repo.record("otter", "Otters sleep at noon")
    repo.record("sea/walrus", "Walruses dive")
    repo.record("sea/größe", "Seals bask")
    repo.write("lore/sea/notes.txt", "This is no record.")
    (repo.root / "lore/empty").mkdir()
    settle(repo, listed)
    return repo


def settle(repo, listed):
    """Search until nothing is listed. A file that was written just now is not trusted yet."""
    for _ in range(100):
        listed.clear()
        repo.found("otter")
        if not listed:
            return
        time.sleep(0.03)
    pytest.fail(f"An unchanged store is still listed: {listed}")


def edit_in_place(file, old, new):
    """Change a file without changing its folder, and put its modified time back."""
    before = file.stat()
    text = file.read_text().replace(old, new)
    with file.open("r+") as opened:
        opened.write(text)
        opened.truncate()
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_unchanged_store_is_searched_without_listing_it(large, listed):
    assert large.found("seals") == ["sea/größe"]
    assert not listed


def test_a_store_of_ordinary_size_is_always_listed(repo, listed, monkeypatch):
    monkeypatch.setattr(tally, "FEWEST_FILES", 2)
    repo.record("otter", "Otters sleep at noon")
    for _ in range(3):
        time.sleep(0.03)
        listed.clear()
        assert repo.found("otters") == ["otter"]
        assert "lore" in listed


def test_an_edit_that_keeps_the_size_and_the_modified_time(large, listed):
    edit_in_place(large.root / "lore/sea/walrus.md", "Walruses", "Narwhals")
    assert large.found("narwhals") == ["sea/walrus"]
    settle(large, listed)
    edit_in_place(large.root / "lore/otter.md", "noon", "dusk")
    assert large.found("noon") == []


def test_a_record_that_is_retired_in_place(large):
    edit_in_place(large.root / "lore/otter.md", "type: fact", "type: fact\nstatus: deprecated")
    assert large.found("otters") == []


def test_a_record_that_an_edit_of_another_file_supersedes(large):
    edit_in_place(large.root / "lore/sea/walrus.md", "fact", "fact\nsupersedes: [otter]")
    assert large.found("otters") == ["sea/walrus"]


@pytest.mark.parametrize("name", ["beaver", "sea/beaver", "empty/beaver", "new/deep/beaver"])
def test_a_new_record(large, name):
    large.record(name, "Beavers build")
    assert large.found("beavers") == [name]


def test_renaming_and_deleting(large, listed):
    (large.root / "lore/otter.md").rename(large.root / "lore/sea/otter.md")
    assert large.found("otters") == ["sea/otter"]
    settle(large, listed)
    (large.root / "lore/sea").rename(large.root / "lore/ocean")
    assert large.found("otters") == ["ocean/otter"]
    settle(large, listed)
    (large.root / "lore/ocean/otter.md").unlink()
    assert large.found("otters") == []
    settle(large, listed)
    shutil.rmtree(large.root / "lore")
    assert large.ids() == []


def test_a_new_shelf_and_a_new_rule_file(large, listed):
    large.write(".serena/memories/beaver.md", "# Beavers build\n")
    assert len(large.found("beavers")) == 1
    settle(large, listed)
    large.write("AGENTS.md", "# Style\n\nNever feed the puffins.\n")
    assert len(large.found("puffins")) == 1
    settle(large, listed)
    edit_in_place(large.root / "AGENTS.md", "puffins", "gannets")
    assert large.found("puffins") == []


def test_a_shelf_that_is_one_file_at_the_root(large, listed):
    entity = '{"type": "entity", "name": "Beavers", "entityType": "fact", "observations": []}\n'
    file = large.write("zoo.jsonl", entity)
    large.run("shelf", "add", "zoo.jsonl")
    file.touch()  # That process did not count the store as large.
    settle(large, listed)
    file.unlink()
    assert large.found("beavers") == []
    settle(large, listed)
    large.write("zoo.jsonl", entity.replace("Beavers", "Puffins"))
    assert len(large.found("puffins")) == 1


def test_a_shelf_that_becomes_a_link_and_a_folder_again(large, listed):
    large.write(".serena/memories/beaver.md", "# Beavers build\n")
    settle(large, listed)
    (large.root / "lore").rename(large.root.parent / "outside")
    (large.root / "lore").symlink_to(large.root.parent / "outside")
    assert large.found("otters") == []
    settle(large, listed)
    (large.root / "lore").unlink()
    (large.root.parent / "outside").rename(large.root / "lore")
    assert large.found("otters") == ["otter"]


def test_a_search_that_falls_back_on_episodes_looks_at_the_files_once(large, monkeypatch):
    (large.state / LOCAL_FOLDER).mkdir()
    looks = []
    agrees = tally.agrees

    def counting(project, db):
        looks.append(project)
        return agrees(project, db)

    monkeypatch.setattr(tally, "agrees", counting)
    answer = search.answer(Project(str(large.root)), "otters and beavers", Filter())
    assert [hit.id for hit in answer.hits] == ["otter"]
    assert len(looks) == 1


@pytest.fixture
def checked_here(large, monkeypatch):
    """Count the store as huge, and collect the tallies that this process looks at itself."""
    monkeypatch.setattr(tally, "FEWEST_TO_SHARE", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    checked = []
    all_agree = totals.all_agree

    def noting(tallies):
        checked.extend(tallies)
        return all_agree(tallies)

    monkeypatch.setattr(totals, "all_agree", noting)
    return checked


def test_two_processes_share_a_huge_store_and_miss_no_edit(large, listed, checked_here):
    large.record("sea/orca", "Orcas hunt")
    settle(large, listed)
    checked_here.clear()
    assert large.found("orcas") == ["sea/orca"]
    assert len(checked_here) == 2  # Of three.

    for number, name in enumerate(["otter", "sea/walrus", "sea/größe", "sea/orca"]):
        edit_in_place(large.root / f"lore/{name}.md", "\n\n", f"\n\nmark{'x' * number}")
        assert large.found(f"mark{'x' * number}") == [name]
        settle(large, listed)


@pytest.mark.parametrize("program", ["/no/such/python", shutil.which("true")])
def test_a_second_process_that_does_not_do_its_half(
    large, listed, checked_here, monkeypatch, program
):
    monkeypatch.setattr(sys, "executable", program)
    assert large.found("otters") == ["otter"]
    assert len(checked_here) == 2
    assert not listed
