import datetime

import pytest

from teamlore.model.proposal import FileChange
from teamlore.store import apply
from teamlore.system.project import Project

BACKUPS = ".harness/memory_backup"
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
FOLDER = "docs/harness/memory"
README = f"{FOLDER}/README.md"
TODAY = datetime.datetime.now(datetime.UTC).date().isoformat()


def test_the_record_form_and_the_index(repo, stocked):
    stocked("team-memory")
    flags = ("--shelf", "team", "--body", "Details | here.", "--tag", "a", "--tag", "b")
    bug = repo.add("Leak", "--type", "bug", "--description", "A | pipe.", *flags)
    repo.add("Use uv", "--type", "decision", *flags)
    assert repo.read(bug["path"]).startswith(
        f"# Leak\n\n**Date:** {TODAY}\n**Category:** bugs\n**Tags:** a, b\n\n"
        "## Summary\n\nA | pipe.\n\n## Details\n\nDetails | here.\n\n<!-- teamlore: "
    )
    header = "| Date | File | Summary |\n|------|------|---------|"
    assert repo.read(README) == (
        f"# Team Memory\n\n## Index\n\n### decisions\n{header}\n"
        f"| {TODAY} | {TODAY}-use-uv.md | Details \\| here. |\n\n"
        f"### bugs\n{header}\n| {TODAY} | {TODAY}-leak.md | A \\| pipe. |\n"
        "| 2026-03-02 | 2026-03-02-uploads.md | Dropped connections |\n"
    )


def test_an_edit_and_a_rename_touch_only_their_lines(repo, stocked):
    known = stocked("team-memory")
    repo.apply("edit", known.id, "--tag", "s3")
    assert repo.diff() == {known.path: ["-**Tags:** network", "+**Tags:** network, s3"]}
    repo.apply("edit", known.id, "--rename", "puts")
    assert repo.diff()[README][1] == "+| 2026-03-02 | 2026-03-02-puts.md | Dropped connections |"


def test_a_deletion_is_backed_up_first(repo, stocked):
    known = stocked("team-memory")
    before = repo.files()[known.path]
    proposal = repo.json("retire", known.id, "--delete")["proposal"]
    blocker = repo.write(".harness", "A file where the folder should be.")
    repo.run("accept", proposal, "--yes", status=1)
    assert repo.files()[known.path] == before
    blocker.unlink()
    repo.run("accept", proposal, "--yes")
    (backup,) = repo.root.glob(
        ".harness/memory_backup/????-??-??T??-??-??/bugs/2026-03-02-uploads.md"
    )
    assert backup.read_bytes() == before
    assert repo.read(README) == "# Team Memory\n\n## Index\n"


def test_prefixed_names_flat_files_and_an_ignored_store(repo):
    repo.write(f"{FOLDER}/todos/2026-01-02-todo-later.md", "# Later\n")
    repo.write(f"{FOLDER}/glossary.md", "Words.\n")
    repo.write(".gitignore", "docs/\n")
    added = repo.json("add", "Soon", "--type", "todo", "--shelf", "team", "--yes")
    assert "git ignores" in added["warnings"][0]
    assert repo.ids() == [
        "team:glossary",
        f"team:todos/{TODAY}-todo-soon",
        "team:todos/2026-01-02-todo-later",
    ]
    assert f"[{TODAY}-todo-soon.md](todos/{TODAY}-todo-soon.md)" in repo.read(README)


def leak(repo, name):
    """Write a record by hand that has a secret in every place, with its row."""
    repo.write(
        f"{FOLDER}/bugs/2026-03-02-{name}.md",
        f"# Key {SECRET}\n\n## Summary\n\nUse {SECRET}.\n\n## Details\n\nTOKEN={SECRET}\n",
    )
    rows = repo.read(README)
    repo.write(README, f"{rows}| 2026-03-02 | 2026-03-02-{name}.md | Use {SECRET}. |\n")
    return f"team:bugs/2026-03-02-{name}"


def committable(repo):
    paths = repo.git("ls-files", "--cached", "--others", "--exclude-standard").split()
    return {path: data for path, data in repo.files().items() if path in paths}


@pytest.mark.parametrize(
    "existing",
    [
        {},
        {f"{BACKUPS}/2026-01-01T00-00-00/todos/old.md": "Old."},
        {f"{BACKUPS}/.gitignore": "!*.md\n!*/\n", ".gitignore": "!.harness/**\n"},
        {".teamlore.toml": 'review = "pull-request"\n'},
    ],
)
def test_the_backup_of_a_secret_cannot_be_committed(repo, stocked, existing):
    stocked("team-memory")
    for path, text in existing.items():
        repo.write(path, text)
    repo.commit()
    clean = repo.files()
    name = leak(repo, "key")
    repo.commit()
    before = repo.files()

    receipt = repo.json("retire", name, "--delete")
    if receipt["state"] == "pending":
        repo.run("accept", receipt["proposal"], "--yes")
    (backup,) = repo.root.glob(f"{BACKUPS}/*/bugs/2026-03-02-key.md")
    assert SECRET in backup.read_text()
    assert committable(repo) == clean

    undo = repo.json("undo", "--yes")["change"]
    assert repo.files() == before
    repo.run("undo", undo, "--yes")
    assert backup.exists()
    assert committable(repo) == clean


def test_undoing_one_deletion_leaves_the_other_s_backup_ignored(repo):
    paths = [f"{BACKUPS}/2026-03-02T10-00-00/bugs/{name}.md" for name in ("a", "b")]
    project = Project(str(repo.root))
    with apply.writing(project):
        for path in paths:
            backup = FileChange(path, None, b"Secret.")
            apply.apply(project, [backup], kind="retire", title="", by="")
    repo.run("undo", "--yes")
    assert paths[0] in repo.files()
    assert committable(repo) == {}


def test_a_committed_deletion_is_reversed_by_a_proposal(repo, stocked):
    stocked("team-memory")
    name = leak(repo, "key")
    repo.commit()
    before = repo.files()
    repo.apply("retire", name, "--delete")
    repo.commit()
    repo.apply("undo", "--yes")
    assert repo.files() == before


def test_a_nominated_record_can_be_deleted_in_review_and_brought_back(repo, stocked):
    stocked("team-memory")
    path = repo.add("Move the cache", "--type", "todo", "--body", "Done.", "--shelf", "team")[
        "path"
    ]
    repo.commit()
    text = repo.read(path)
    repo.run("tidy", "--code", "finished-todo")
    assert "Deletes the file." in repo.run("review", typed="d\ns\n").stdout
    assert repo.diff() == {}

    repo.run("tidy", "--code", "finished-todo")  # Another run leaves the choice as it is.
    assert "delete instead" not in repo.run("review", typed="a\n").stdout
    (backup,) = repo.root.glob(".harness/memory_backup/*/todos/*.md")
    assert backup.read_text() == text
    assert not (repo.root / path).exists()
    assert "move-the-cache" not in repo.read("docs/harness/memory/README.md")

    repo.run("undo", "--yes")
    assert repo.diff() == {}
    assert not backup.exists()


def test_review_offers_no_deletion_where_there_is_no_backup(repo):
    repo.record("cache", "Move the cache", "Done.", type="todo")
    assert repo.json("tidy", "--code", "finished-todo")["proposals"]
    assert "delete instead" not in repo.run("review", typed="s\n").stdout


@pytest.mark.parametrize("written", ["`db`, `net`", "[db, net]", '["db", "net"]', "#db #net"])
def test_tags_are_read_without_their_marks(repo, written):
    page = f"# Drops\n\n**Date:** 2026-03-02\n**Tags:** {written}\n\n## Summary\n\nIt drops.\n"
    repo.write("docs/harness/memory/bugs/2026-03-02-drops.md", page)
    (record,) = repo.memory.records()
    assert list(record.tags) == ["db", "net"]


def test_a_mark_that_is_part_of_a_tag_stays(repo):
    page = "# Drops\n\n**Date:** 2026-03-02\n**Tags:** rows[0], users', `\n\n## Summary\n\nDrops.\n"
    repo.write("docs/harness/memory/bugs/2026-03-02-drops.md", page)
    (record,) = repo.memory.records()
    assert list(record.tags) == ["rows[0]", "users'", "`"]
