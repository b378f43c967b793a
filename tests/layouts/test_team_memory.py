import datetime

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
        f"# Team Memory\n\n## Index\n\n### decisions\n{header}\n| {TODAY} | {TODAY}-use-uv.md | Details \\| here. |\n\n"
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
    (backup,) = repo.root.glob(".harness/memory_backup/????-??-??T??-??-??/bugs/2026-03-02-uploads.md")
    assert (backup.read_bytes(), repo.read(README)) == (before, "# Team Memory\n\n## Index\n")


def test_prefixed_names_flat_files_and_an_ignored_store(repo):
    repo.write(f"{FOLDER}/todos/2026-01-02-todo-later.md", "# Later\n")
    repo.write(f"{FOLDER}/glossary.md", "Words.\n")
    repo.write(".gitignore", "docs/\n")
    added = repo.json("add", "Soon", "--type", "todo", "--shelf", "team", "--yes")
    assert "git ignores" in added["warnings"][0]
    assert repo.ids() == ["team:glossary", f"team:todos/{TODAY}-todo-soon", "team:todos/2026-01-02-todo-later"]
    assert f"[{TODAY}-todo-soon.md](todos/{TODAY}-todo-soon.md)" in repo.read(README)
