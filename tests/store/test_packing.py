"""Journal entries of large files are small, and give back the exact bytes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from teamlore.model.proposal import Change, FileChange
from teamlore.store import apply, entries, journal
from teamlore.system import atomic
from teamlore.system.project import Project

KEEPER_FILE = "memory/decisions.md"
LINES = st.lists(st.sampled_from([b"a\n", b"b\r\n", b"\n", b"\xff\x00", b"c\r", b"x" * 5000]))
VERSIONS = st.none() | LINES.map(b"".join)


def large_keeper(repo, extra=""):
    """Write a keeper shelf whose one file has about 95 KB, and make it the usual shelf."""
    bullets = [
        f"- **2026-01-05** Service {n} keeps its queue in region {n}. {'It was measured. ' * 8}\n"
        for n in range(500)
    ]
    repo.write(KEEPER_FILE, "# Decisions\n\n" + "".join(bullets) + extra)
    shelf = 'shelves.keeper = { layout = "memory-keeper", path = "memory" }'
    repo.write(".teamlore.toml", f'shelf = "keeper"\n{shelf}\n')


def journal_size(repo):
    return sum(
        file.stat().st_size for file in (repo.state / "journal").rglob("*") if file.is_file()
    )


@given(old=VERSIONS, new=VERSIONS)
def test_any_bytes_come_back(tmp_path_factory, old, new):
    folder = tmp_path_factory.getbasetemp() / "packed"
    folder.mkdir(exist_ok=True)
    files = (FileChange("a.md", old, new),)
    change = Change("1", "add", "A", "me", "2026", "main", None, None, None, files)
    (folder / "1.json").write_bytes(entries.dump_packed(change, str(folder)))
    assert entries.load(Change, str(folder / "1.json")) == change


def test_eight_adds_keep_one_copy_of_the_file_and_all_are_undone(repo):
    large_keeper(repo)
    before = repo.files()
    for number in range(8):
        repo.add(f"Heron {number} nests by pond {number}", "--type", "decision")
    assert len(repo.files()[KEEPER_FILE]) > len(before[KEEPER_FILE])
    assert journal_size(repo) < 2 * len(before[KEEPER_FILE])
    for _ in range(8):
        repo.run("undo", "--yes")
    assert repo.files() == before


def test_a_whole_entry_of_an_earlier_release_is_packed_and_still_undone(repo):
    large_keeper(repo)
    before = repo.files()
    repo.add("Herons nest by the pond", "--type", "decision")
    project = Project(str(repo.root))
    (summary,) = journal.summarised(project)
    journal.replace(project, summary.name, journal.load(project, summary))
    entry = repo.state / "journal" / summary.name
    fields = json.loads(entry.read_text())
    del fields["proposed_at"]
    entry.write_text(json.dumps(fields))

    repo.run("_prune")
    assert entry.stat().st_size < 5000
    repo.run("undo", "--yes")
    assert repo.files() == before


@pytest.mark.parametrize("step", ["journal/bases/", "journal/0"])
def test_a_crash_in_packing_leaves_the_whole_entry(repo, monkeypatch, step):
    large_keeper(repo)
    old = repo.files()[KEEPER_FILE]
    files = [FileChange(KEEPER_FILE, old, old + b"- More.\n")]
    project = Project(str(repo.root))
    write = atomic.write

    def crash(location, data):
        if step in location:
            raise KeyboardInterrupt
        write(location, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), apply.writing(project):
        patch.setattr(atomic, "write", crash)
        apply.apply(project, files, kind="add", title="More", by="me")
    repo.run("undo", "--yes")
    assert repo.files()[KEEPER_FILE] == old


def test_a_damaged_base_is_never_written_to_a_record(repo):
    large_keeper(repo)
    repo.add("Herons nest by the pond", "--type", "decision")
    after = repo.files()
    (base,) = (repo.state / "journal/bases").iterdir()
    base.write_bytes(base.read_bytes().replace(b"Service 7 ", b"Service 8 "))
    assert "is damaged" in repo.run("undo", "--yes", status=1).stderr
    assert repo.files() == after
