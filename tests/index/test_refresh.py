import errno
import os
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from teamlore.api import TeamloreError
from teamlore.index import current, query
from teamlore.system.project import Project


def index_of(repo):
    return repo.state / "index" / "main.sqlite"


def everything(repo):
    """Return all that a caller can learn from the index."""
    records = [repo.memory.get(record.id) for record in repo.memory.records(all=True)]
    searches = [repo.memory.search(words, limit=3) for words in ("otter", "walrus seal", "narwhal")]
    return records, searches, repo.memory.check()


def change_at_random(repo, dice):
    """Delete, rename or write one record, or list it in an index file."""
    name, other = dice.sample(["a", "b", "c", "t/a", "t/d"], 2)
    words = " ".join(dice.choices(["otter", "walrus", "seal", "narwhal"], k=2))
    path = repo.root / dice.choice(["lore", ".serena/memories"]) / f"{name}.md"
    action = dice.choice(["delete", "rename", "list", "write", "write", "write", "write"])
    if action == "delete":
        path.unlink(missing_ok=True)
    elif action == "rename" and path.exists():
        path.replace(path.with_name(f"{other[-1]}.md"))
    elif action == "list":
        repo.write(".serena/memories/memory-index.md", f"|{words}: [x]({name}.md) (0)\n")
    else:
        superseding = f"---\nsupersedes: [{other}]\n---\n"
        invalid = "---\ntitle: a: b\n---\n"
        front_matter = dice.choice(["", "", superseding, invalid])
        repo.write(path, f"{front_matter}{words} [x]({other}.md) [[{other}]]\n")


@pytest.mark.parametrize("seed", range(6))
def test_an_incremental_index_equals_a_fresh_one(new_repo, seed):
    repo = new_repo(init=False)
    dice = random.Random(seed)
    for _ in range(25):
        change_at_random(repo, dice)
        incremental = everything(repo)
        fresh = new_repo(init=False)
        without_state = shutil.ignore_patterns(".teamlore")
        shutil.copytree(repo.root, fresh.root, dirs_exist_ok=True, ignore=without_state)
        assert incremental == everything(fresh)


def test_a_pull_and_a_branch_switch_show_at_once(repo, tmp_path):
    for name in ("kept", "gone", "edited"):
        repo.record(name, f"Otter {name}")
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    assert sorted(clone.found("otter")) == ["edited", "gone", "kept"]
    (repo.root / "lore/gone.md").unlink()
    repo.record("new", "Otter new")
    repo.commit()
    clone.git("pull", "--quiet")
    clone.record("edited", "Walrus")
    assert sorted(clone.found("otter")) == ["kept", "new"]
    clone.git("checkout", "--quiet", "--force", "HEAD~1")
    assert sorted(clone.found("otter")) == ["edited", "gone", "kept"]


def test_an_edit_that_keeps_size_and_time_is_seen(repo):
    file = repo.record("a", "otter")
    before = file.stat()
    assert repo.found("otter") == ["a"]
    repo.record("a", "whale")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.found("otter") == []
    assert repo.found("whale") == ["a"]


def run_sql(statement):
    def damage(file):
        db = sqlite3.connect(file, isolation_level=None)
        db.execute(statement)
        db.close()

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 9 + file.read_bytes()[126:]),
        lambda file: file.write_bytes(file.read_bytes()[:8192]),
        lambda file: file.write_bytes(file.read_bytes()[:12288].ljust(file.stat().st_size, b"\0")),
        lambda file: file.write_bytes(b""),
        lambda file: shutil.rmtree(file.parent),
        run_sql("DROP TABLE search"),
        run_sql("DELETE FROM contents"),
        run_sql("UPDATE meta SET value = 'other' WHERE key = 'version'"),
    ],
)
def test_a_damaged_index_is_rebuilt_under_a_live_caller(repo, damage):
    repo.record("a", "Otter")
    memory = repo.memory
    for _ in range(3):
        repo.run("list")
    damage(index_of(repo))
    assert [hit.id for hit in memory.search("otter")] == ["a"]


def test_eight_processes_start_cold_together(repo):
    for number in range(100):
        repo.record(f"n{number}", "Otter")
    with ThreadPoolExecutor(8) as pool:
        runs = [pool.submit(repo.json, "list") for _ in range(8)]
    for run in runs:
        assert len(run.result()["records"]) == 100


def test_an_interrupted_build_resumes_and_loses_nothing(repo):
    for number in range(10_001):
        repo.write(f"lore/n{number}.md", "Otter")
    totals = set()

    def interrupt(done, total):
        if done == 6100:
            raise KeyboardInterrupt

    repo.commit()
    with pytest.raises(KeyboardInterrupt):
        current.read(Project(str(repo.root), progress=interrupt), query.paths)
    project = Project(str(repo.root), progress=lambda done, total: totals.add(total))
    assert len(current.read(project, query.records)) == 10_001
    assert totals == {4001}
    assert repo.git("status", "--porcelain") == ""


def test_reading_works_where_state_cannot_be_written(repo, monkeypatch):
    repo.record("a", "Otter")
    repo.ids()
    repo.record("b", "Otter too")
    saved = index_of(repo).read_bytes()

    def read_only(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(os, "makedirs", read_only)
    assert sorted(repo.found("otter")) == ["a", "b"]
    assert index_of(repo).read_bytes() == saved


def test_too_many_records_is_a_refusal_that_names_the_limit(repo, monkeypatch):
    monkeypatch.setattr("teamlore.model.limits.RECORDS", 1)
    repo.record("a", "A")
    repo.record("b", "B")
    with pytest.raises(TeamloreError, match="the limit is 1"):
        repo.ids()
