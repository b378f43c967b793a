"""Adding, removing and copying shelves that are read where they are."""

import json
import time

import pytest


def names(repo):
    return [shelf["name"] for shelf in repo.json("shelf")["shelves"]]


def test_add_and_remove_keep_the_settings_other_lines(repo):
    settings = '# Ours.\r\ngate = "all"  # wide\r\n\r\n[future]\r\nkey = 1\r\n'
    repo.write(".teamlore.toml", settings)
    repo.write('my "notes"/a.md', "# Otters\n")
    assert repo.json("shelf", "add", 'my "notes"', "--shared")["shelf"]["records"] == 1
    assert repo.found("otters") == ["my-notes:a"]
    repo.run("shelf", "remove", "my-notes")
    assert names(repo) == ["lore"]
    assert "my-notes" in repo.read(".teamlore.toml")
    repo.run("shelf", "add", 'my "notes"')
    assert names(repo) == ["lore", "my-notes"]
    repo.run("shelf", "remove", "my-notes", "--shared")
    assert names(repo) == ["lore"]
    assert repo.read(".teamlore.toml") == settings


def test_a_found_shelf_is_hidden_at_once_and_comes_back(repo):
    repo.write(
        "memory-bank/techContext.md", "# Invoice exports time out\n\nThe proxy closes them.\n"
    )
    time.sleep(0.05)
    assert repo.ids() == ["cline:techContext"]
    repo.run("shelf", "remove", "memory-bank")
    assert repo.hook("claude", "prompt", prompt="why do invoice exports time out") == {}
    repo.run("shelf", "add", "memory-bank")
    assert repo.ids() == ["cline:techContext"]


def test_private_notes_are_lifted_by_choice(repo, tmp_path):
    private = tmp_path / "personal" / "memory"
    private.mkdir(parents=True)
    (private / "MEMORY.md").write_text("- [Tests](tests.md)\n")
    for name, text in (
        ("tests", "Use a real database."),
        ("salary", "Private."),
        ("login", "postgres://u:FAKEPASS@db.invalid/x"),
    ):
        (private / f"{name}.md").write_text(f"---\nname: {name}\ntype: feedback\n---\n{text}\n")
    assert repo.error("shelf", "add", str(private), "--shared")["code"] == "outside-root"
    repo.run("shelf", "add", str(private), "--name", "mine")
    copied = repo.json("shelf", "copy", "mine", "lore", "tests", "login")
    assert "were private" in copied["warnings"][0]
    assert "Left out mine:login" in copied["warnings"][1]
    repo.run("accept", copied["proposal"], "--yes")
    ((path, data),) = repo.files().items()
    assert b"real database" in data
    assert b"personal" not in data
    repo.write(path, data.replace(b"a real", b"the test"))
    assert repo.json("shelf", "copy", "mine", "lore", "tests")["state"] == "duplicate"
    assert repo.error("shelf", "copy", "lore", "mine")["code"] == "read-only-shelf"


@pytest.mark.parametrize("path", ["../outside", "~", "/"])
def test_committed_settings_reach_nothing_outside(repo, tmp_path, path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "a.md").write_text("# Secret\n")
    repo.write(".teamlore.toml", f'shelves.x = {{ layout = "markdown", path = "{path}" }}\n')
    assert repo.ids() == []
    assert repo.findings() == [("ignored-setting", ".teamlore.toml", None)]


def test_copies_link_to_each_other_and_keep_their_citations(repo):
    repo.write("a.py", "def post(): return 1\n")
    first = repo.add("First", "--cite", "a.py#post", "--type", "bug")
    repo.add(
        "Second", "--link", f"depends_on:{first['id']}", "--body", f"See [it](../{first['id']}.md)."
    )
    repo.apply("shelf", "copy", "lore", "serena")
    assert repo.json("shelf", "copy", "serena", "lore")["copies"] == []
    links = repo.memory.get("serena:fact/second").links
    assert {link.record for link in links} == {"serena:bug/first"}
    assert repo.memory.get("serena:bug/first").freshness == "current"


def test_init_makes_a_store_the_default_and_the_hook_guards_it(repo):
    repo.write(".serena/memories/a.md", "A.")
    edit = {
        "tool_name": "Write",
        "tool_input": {"file_path": str(repo.root / ".serena/memories/b.md")},
    }
    assert "init --shelf serena" in repo.run("init", "--dry-run").stderr
    assert repo.hook("claude", "before-tool", **edit) == {}
    repo.run("init", "--shelf", "serena", "--yes")
    assert repo.memory.propose("B").path == ".serena/memories/b.md"
    assert "only through review" in json.dumps(repo.hook("claude", "before-tool", **edit))
    command = {"tool_name": "Bash", "tool_input": {"command": "teamlore shelf add ~/notes"}}
    assert "decide for the person" in json.dumps(repo.hook("claude", "before-tool", **command))
    repo.run("uninstall", "--yes")
    assert list(repo.files()) == [".serena/memories/a.md"]
