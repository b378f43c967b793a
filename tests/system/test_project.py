import os

import pytest


def test_a_nested_checkout_leaves_the_outer_one_alone(repo, new_repo):
    repo.record("outer", "Outer")
    inner = new_repo(repo.root / "vendor" / "inner")
    assert inner.ids() == []
    assert (inner.root / inner.add("Inner")["path"]).is_file()
    assert repo.ids() == ["outer"]


def test_paths_are_from_the_root_wherever_the_command_runs(repo):
    repo.record("a", "A")
    repo.write("src/deep/x.py", "")
    assert (
        repo.json("-C", "src", "show", "../../lore/a.md", "-C", "deep")["record"]["path"]
        == "lore/a.md"
    )
    assert repo.error("-C", "nowhere", "list")["code"] == "no-directory"


def test_outside_git(new_repo):
    folder = new_repo(init=False)
    assert folder.ids() == [] and folder.files() == {}
    record = folder.add("Works anywhere")
    assert folder.read(".teamlore/.gitignore") == "*\n"
    assert folder.json("-C", "lore", "list")["records"][0]["id"] == record["id"]


def test_a_git_hook_s_variables_do_not_redirect_git(repo, new_repo):
    repo.record("a", "A")
    repo.commit("Ours")
    shown = repo.json("show", "a", env={"GIT_DIR": str(new_repo().root / ".git")})
    assert [commit["subject"] for commit in shown["record"]["history"]] == ["Ours"]


@pytest.mark.posix("It needs a named pipe, or a script as a program")
def test_git_does_not_inherit_standard_input(repo, tmp_path):
    stub = tmp_path / "bin" / "git"
    stub.parent.mkdir()
    stub.write_text("#!/bin/sh\ncat >/dev/null\nexit 1\n")
    stub.chmod(0o755)
    repo.memory.propose("A")
    result = repo.json("review", typed="a\n", env={"PATH": f"{stub.parent}:{os.environ['PATH']}"})
    assert len(result["accepted"]) == 1


def test_settings_override_in_order(repo):
    repo.write(".teamlore.toml", '\ufeffreview = "pull-request"\r\n')
    assert repo.json("propose", "A")["state"] == "written"
    repo.write(".git/teamlore/settings.toml", 'review = "local"')
    assert repo.json("propose", "B")["state"] == "pending"
    assert repo.json("propose", "C", env={"TEAMLORE_REVIEW": "pull-request"})["state"] == "written"


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("\nreview = local", "bad-settings", "line 2"),
        ('review = "never"', "bad-settings", "`review` in .teamlore.toml"),
        ("format = 2", "newer-format", "format 2"),
    ],
)
def test_bad_settings_name_the_cause(repo, text, code, said):
    repo.write(".teamlore.toml", text)
    error = repo.error("list")
    assert error["code"] == code and said in error["message"]


def test_an_unknown_setting_is_only_a_warning(repo):
    repo.write(".teamlore.toml", "reveiw = 1")
    assert [finding["code"] for finding in repo.json("check")["findings"]] == ["ignored-setting"]
    repo.run("check", "--strict", status=1)


def test_links_are_neither_read_nor_written_through(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "dummy.md").write_text("# Otter")
    repo.record("a", "A")
    (repo.root / "lore/linked.md").symlink_to(outside / "dummy.md")
    (repo.root / "lore/bug").symlink_to(outside)
    assert repo.found("otter") == []
    assert repo.findings() == [("symlink", "lore/bug", 1), ("symlink", "lore/linked.md", 1)]
    assert repo.error("add", "B", "--type", "bug", "--yes")["code"] == "symlink"
    assert repo.error("edit", "linked", "--body", "x")["code"] == "symlink"
    assert [path.name for path in outside.iterdir()] == ["dummy.md"]


def test_a_shelf_may_link_inside_the_project_only(repo, tmp_path):
    repo.write("docs/notes/a.md", "# Otter")
    (repo.root / "lore").symlink_to("docs/notes")
    (repo.root / ".serena").symlink_to(tmp_path)
    (tmp_path / "memories").mkdir()
    (tmp_path / "memories/b.md").write_text("# Otter")
    assert repo.found("otter") == ["a"]
    assert repo.findings() == [("symlink", ".serena/memories", 1)]


@pytest.mark.posix("It needs a named pipe, or a script as a program")
def test_odd_files_are_reported(repo):
    for name in ("api", "API", "aux/x"):
        repo.record(name, "A")
    os.mkfifo(repo.root / "lore/pipe.md")
    if len(list((repo.root / "lore").glob("*.md"))) < 3:
        pytest.skip("this file system ignores case")
    assert [code for code, _, _ in repo.findings()] == [
        "name-clash",
        "unportable-name",
        "unreadable",
    ]


def test_an_ignored_shelf_is_pointed_out(repo):
    repo.write(".gitignore", "lore/\n")
    assert "teammates will not get it" in repo.run("add", "A", "--yes").stderr
    assert repo.findings() == [("ignored-by-git", "lore", None)]
