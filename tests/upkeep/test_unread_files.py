"""Files on a shelf in a format that it does not read."""


def unread(repo):
    shelves = repo.json("shelf", "list")["shelves"]
    files = [file for shelf in shelves for file in shelf["other_files"]]
    return [file["path"] for file in files if file["role"] == "unread"]


def test_they_are_named_once_and_fail_no_check(repo):
    for name in ("plan.txt", "why?.org", "flow.png", "build.py", "plan.txt~"):
        repo.write(f"lore/{name}", "Words.\n")
    assert unread(repo) == ["lore/plan.txt", "lore/why?.org"]
    assert "Not read: lore/plan.txt, lore/why?.org" in repo.run("shelf", "list").stdout
    (finding,) = repo.memory.check()
    assert (finding.code, finding.level) == ("unread-file", "info")
    assert finding.message.startswith("2 files are not read: plan.txt, why?.org.")
    repo.run("check", "--strict")
    assert "plan.txt" not in repo.run("list").stderr


def test_of_two_decisions_with_one_name_the_markdown_is_read(repo):
    repo.write("doc/adr/0001-queues.rst", "Use pipes\n=========\n")
    assert repo.memory.get("0001-queues").title == "Use pipes"
    repo.write("doc/adr/0001-queues.md", "# Use queues\n")
    assert repo.memory.get("0001-queues").title == "Use queues"
    assert unread(repo) == ["doc/adr/0001-queues.rst"]


def test_a_shelf_at_the_root_names_only_documents(repo):
    for name in ("notes.md", "plan.rst", "package.json", "Makefile"):
        repo.write(name, "Words.\n")
    repo.run("shelf", "add", ".")
    assert unread(repo) == ["plan.rst"]
