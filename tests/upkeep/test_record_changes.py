"""`check --since` lists what a change did to memory."""

import pytest

CODE = "def post(entry):\n    return store(entry, retries=3)\n\n\ndef close():\n    return 1\n"


def branch(repo):
    repo.commit()
    repo.git("checkout", "--quiet", "-b", "feature")


def commit_as(repo, name):
    repo.git("add", "--all")
    repo.git("commit", "--quiet", "--message", "Work", "--author", f"{name} <a@example.com>")


def changes(repo, *fields, since="main"):
    listed = repo.json("check", "--since", since, status=None)["changes"]
    return [tuple(change[field] for field in fields or ("action", "title")) for change in listed]


def test_each_action_is_named_with_its_author_and_critical_records_come_first(repo):
    repo.write("src/ledger.py", CODE)
    repo.add("Lock first", "--cite", "src/ledger.py#post")
    repo.add("Use tabs")
    repo.add("Ship on Fridays")
    repo.add("Left alone")
    repo.record("gone", "Rotate by hand")
    branch(repo)
    repo.write("src/ledger.py", CODE.replace("3", "4"))
    repo.apply("confirm", "lock-first")
    repo.apply("edit", "use-tabs", "--body", "Only in Makefiles.")
    commit_as(repo, "Ines")
    repo.apply("retire", "ship-on-fridays", "--reason", "No longer.")
    (repo.root / "lore/gone.md").unlink()
    commit_as(repo, "Omar")
    repo.record("new", "Never log tokens", severity="security")

    assert changes(repo, "action", "title", "by", "approved_by", "uncommitted") == [
        ("added", "Never log tokens", [], None, True),
        ("deleted", "Rotate by hand", ["Omar"], None, False),
        ("retired", "Ship on Fridays", ["Omar"], "human:dev", False),
        ("edited", "Use tabs", ["Ines"], "human:dev", False),
        ("confirmed", "Lock first", ["Ines"], "human:dev", False),
    ]
    shown = repo.run("check", "--since", "main").stdout
    assert "  added      security: Never log tokens  new  not committed\n" in shown
    assert "  deleted    Rotate by hand  gone  by Omar\n" in shown
    assert repo.json("check")["changes"] == []


def test_deleting_a_critical_record_with_its_function_is_said_and_fails_nothing(repo):
    repo.write("src/ledger.py", CODE)
    repo.record("close", "Close once", severity="critical", cites="[src/ledger.py#close]")
    branch(repo)
    repo.write("src/ledger.py", CODE.partition("\n\n\n")[0])
    repo.git("rm", "--quiet", "lore/close.md")
    repo.commit()
    shown = repo.run("check", "--since", "main", "--strict").stdout
    assert "deleted    critical: Close once  close  by Dev" in shown


def test_lowering_the_severity_does_not_hide_an_edit(repo):
    repo.record("a", "A", severity="critical")
    branch(repo)
    repo.record("a", "A")
    assert changes(repo, "action", "severity") == [("edited", "critical")]


@pytest.mark.parametrize("mode", ["local", "pull-request"])
def test_a_superseded_record_is_retired_once(repo, mode):
    repo.add("Retry twice")
    repo.write(".teamlore.toml", f'review = "{mode}"\n')
    branch(repo)
    new = repo.add("Never retry", "--supersedes", "retry-twice")
    assert changes(repo, "action", "title", "superseded_by") == [
        ("retired", "Retry twice", new["id"]),
        ("added", "Never retry", None),
    ]
    repo.commit()
    repo.write(new["path"], repo.read(new["path"]) + "\nMore.\n")
    assert changes(repo, since="HEAD") == [("edited", "Never retry")]


def test_a_renamed_or_damaged_record_is_not_deleted(repo):
    repo.record("a", "Alpha", "One.")
    repo.record("b", "Beta", "Two.")
    repo.write("lore/notes.txt", "Not a record.")
    branch(repo)
    repo.git("mv", "lore/a.md", "lore/c.md")
    repo.git("rm", "--quiet", "lore/notes.txt")
    repo.write("lore/b.md", "---\na: b: c\n---\n")
    assert changes(repo, "action", "record") == [("edited", "c")]


def test_following_moved_code_confirms_and_citing_other_code_edits(repo):
    repo.write("src/ledger.py", CODE)
    repo.add("Follows", "--cite", "src/ledger.py#post")
    repo.add("Swaps", "--cite", "src/ledger.py#post")
    branch(repo)
    repo.git("mv", "src/ledger.py", "src/books.py")
    repo.apply("confirm", "follows")
    repo.apply("edit", "swaps", "--clear", "cites", "--cite", "src/books.py#close")
    assert changes(repo) == [("edited", "Swaps"), ("confirmed", "Follows")]


def test_in_a_file_of_many_each_entry_has_its_own_author(repo):
    path = ".claude/memory/fixes.md"
    entry = "## 2026-01-0{0} -- Bug {0}\n\n### Prevention rule\n{1}\n\n"

    def write(*solutions):
        entries = [entry.format(day, text) for day, text in enumerate(solutions, 1)]
        repo.write(path, "# Fixes\n\n" + "".join(entries))

    write("Wait", "Restart", "Ignore")
    branch(repo)
    write("Retry", "Restart", "Ignore")
    commit_as(repo, "Ines")
    write("Retry", "Restart")
    commit_as(repo, "Omar")
    write("Retry", "Reboot")
    assert changes(repo, "action", "title", "by", "uncommitted") == [
        ("deleted", "Bug 3", ["Omar"], False),
        ("edited", "Bug 1", ["Ines"], False),
        ("edited", "Bug 2", [], True),
    ]


@pytest.mark.parametrize("path", [".serena/memories/a.md", "docs/adr/0001-use-queues.md"])
def test_a_whole_shelf_that_is_removed(repo, path):
    repo.write(path, "# Use queues\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use queues.\n")
    branch(repo)
    repo.git("rm", "--quiet", path)
    assert changes(repo) == [("deleted", "Use queues")]


def test_a_shelf_that_is_one_file(repo):
    entity = '{{"type":"entity","name":"{}","entityType":"fact","observations":["Is {}"]}}\n'
    repo.write("memory.jsonl", entity.format("Queue", "slow") + entity.format("Cache", "warm"))
    branch(repo)
    repo.write("memory.jsonl", entity.format("Cache", "warm"))
    assert changes(repo) == [("deleted", "Queue")]


def test_a_long_list_is_cut_but_not_its_critical_records(repo):
    branch(repo)
    for number in range(20):
        repo.record(f"c{number}", f"Grave {number}", severity="critical")
    repo.record("plain", "Plain")
    shown = repo.run("check", "--since", "main").stdout
    assert shown.count("  added ") == 20
    assert "1 more. List them all with --all." in shown
    assert repo.run("check", "--since", "main", "--all").stdout.count("  added ") == 21


def test_a_shallow_clone_does_not_credit_the_commit_at_its_cut(repo, tmp_path):
    branch(repo)
    repo.record("a", "A")
    commit_as(repo, "Ines")
    repo.git("checkout", "--quiet", "-b", "merged", "main")
    repo.git("merge", "--quiet", "--no-ff", "--message", "Merge", "feature")
    assert changes(repo, "action", "by") == [("added", ["Ines"])]
    clone = repo.clone(tmp_path / "clone", "--depth=1", "--no-single-branch")
    assert changes(clone, "action", "by", since="origin/main") == [("added", [])]


def test_a_partial_clone_names_the_file_that_it_cannot_read(repo, tmp_path):
    repo.record("a", "A")
    branch(repo)
    repo.git("rm", "--quiet", "lore/a.md")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    assert changes(clone, "action", "record", "path", "by", since="origin/main") == [
        ("deleted", None, "lore/a.md", ["Dev"])
    ]
