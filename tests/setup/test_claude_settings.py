"""Claude Code's two settings files: the team's, and the personal one that sub-folders need."""

import json
import shutil
from pathlib import Path

import pytest

from teamlore.hosts import configs, wiring

pytestmark = pytest.mark.posix("On Windows there is no personal file")

TEAM = ".claude/settings.json"
PERSONAL = ".claude/settings.local.json"
EXCLUDE = ".git/info/exclude"
INIT = ("init", "--host", "claude", "--yes")
ROOT_ONLY = "Started in a sub-folder, it runs no hook."
MENDED_BY_INIT = ("root-only", f"{ROOT_ONLY} Run: teamlore init --host claude")


def settings(repo, path):
    return json.loads(repo.read(path))


def rules(*tools):
    names = []
    for tool in tools:
        names += [f"mcp__teamlore__{tool}", f"mcp__plugin_teamlore_teamlore__{tool}"]
    return names


def state(repo):
    """Run a hook, and return what `status` then says of Claude Code."""
    repo.hook("claude", "start")
    (host,) = repo.json("status")["hosts"]
    return host["state"], host["fix"]


def test_both_files_get_the_same_and_only_the_team_s_is_committed(repo):
    exclude = repo.read(EXCLUDE)
    assert repo.error("init", "--host", "claude")["code"] == "not-confirmed"
    shown = repo.run("init", "--host", "claude", "--dry-run").stdout
    assert f"{PERSONAL} (new)" in shown
    assert "which only read: search, get, why." in shown
    assert (repo.files(), repo.read(EXCLUDE)) == ({}, exclude)

    summary = repo.run(*INIT).stdout
    repo.commit()
    committed = repo.git("ls-files").split()
    assert PERSONAL not in committed
    assert f"Changed {len(committed)} files. Commit them" in summary
    assert settings(repo, PERSONAL) == settings(repo, TEAM)
    assert settings(repo, PERSONAL)["permissions"] == {"allow": rules("search", "get", "why")}
    assert state(repo) == ("working", "")
    assert repo.json(*INIT)["changes"] == []

    repo.run("uninstall", "--yes")
    assert repo.files() == {}
    repo.run("undo", "--yes")
    assert PERSONAL in repo.files()
    assert repo.git("status", "--porcelain") == ""


def test_the_plugin_is_switched_off_under_its_own_name(repo):
    listing = Path(__file__).resolve().parents[2] / ".claude-plugin/marketplace.json"
    marketplace = json.loads(listing.read_text())
    name = f"{marketplace['plugins'][0]['name']}@{marketplace['name']}"
    repo.write(TEAM, json.dumps({"enabledPlugins": {name: True}}))
    assert repo.json(*INIT)["left"] == []
    assert settings(repo, TEAM)["enabledPlugins"] == {name: True}
    assert settings(repo, PERSONAL)["enabledPlugins"] == {name: False}


def test_undo_takes_back_both_files(repo):
    repo.run(*INIT)
    repo.run("undo", "--yes")
    assert repo.files() == {}


def test_a_teammate_is_told_what_to_run_and_has_nothing_to_commit(repo, tmp_path):
    repo.run(*INIT)
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    assert state(clone) == MENDED_BY_INIT
    assert "Commit" not in clone.run(*INIT).stdout
    assert clone.git("status", "--porcelain") == ""
    assert state(clone) == ("working", "")


def test_a_project_with_the_hooks_alone_is_told_the_same(repo):
    for path in (TEAM, ".mcp.json"):
        entries = [entry for entry in wiring.wirings()["claude"].entries if entry.path == path]
        repo.write(path, configs.with_entries("", entries))
    assert state(repo) == MENDED_BY_INIT
    repo.run(*INIT)
    assert state(repo) == ("working", "")
    repo.run("uninstall", "--yes")
    assert repo.files() == {}


def test_a_linked_worktree_uses_the_main_checkout_s_file(repo, tmp_path):
    repo.commit()
    tree = repo.worktree(tmp_path / "tree")
    assert tree.json(*INIT)["personal"] == f"../project/{PERSONAL}"
    assert list(repo.files()) == [PERSONAL]
    assert PERSONAL not in tree.files()
    assert repo.git("status", "--porcelain") == ""
    assert state(tree) == ("working", "")
    repo.write(PERSONAL, json.dumps(settings(repo, PERSONAL) | {"disableAllHooks": False}))
    tree.run("uninstall", "--yes")
    assert settings(repo, PERSONAL) == {"disableAllHooks": False}
    repo.write(PERSONAL, '{"disableAllHooks": true}')
    tree.run(*INIT)
    assert state(tree) == ("broken", f"../project/{PERSONAL} sets disableAllHooks. Remove that.")


@pytest.mark.parametrize("place", ["no git", "bare", "home"])
def test_where_no_file_reaches_a_sub_folder_none_is_written(repo, new_repo, tmp_path, place):
    if place == "no git":
        repo = new_repo(init=False)
    elif place == "bare":
        repo.commit()
        repo = repo.clone(tmp_path / "bare.git", "--bare").worktree(tmp_path / "tree")
    else:
        repo = new_repo(Path.home())
    assert repo.json(*INIT)["personal"] is None
    assert not (repo.root / PERSONAL).exists()
    advice = "Start it at the project's root, or install teamlore's plugin too."
    assert state(repo) == ("root-only", f"{ROOT_ONLY} {advice}")


def test_a_tracked_personal_file_is_left_until_git_forgets_it(repo):
    repo.write(PERSONAL, "{}\n")
    repo.commit()
    command = f"git rm --cached {PERSONAL}"
    assert command in repo.run(*INIT).stderr
    assert repo.read(PERSONAL) == "{}\n"
    assert command in state(repo)[1]
    repo.git(*command.split()[1:])
    assert state(repo) == MENDED_BY_INIT
    repo.run(*INIT)
    repo.commit()
    assert PERSONAL not in repo.git("ls-files")


def test_a_file_that_git_is_told_not_to_ignore_is_not_written(repo):
    repo.write(".gitignore", "*.log\n!.claude/**\n")
    assert ".gitignore:2 keeps git from ignoring it" in repo.run(*INIT).stderr
    assert PERSONAL not in repo.files()
    assert ".gitignore:2" in state(repo)[1]
    repo.write(".gitignore", f"!.claude/**\n{PERSONAL}\n")
    exclude = repo.read(EXCLUDE)
    assert "teammates will not get it" not in repo.run(*INIT).stderr
    assert state(repo) == ("working", "")
    assert repo.read(EXCLUDE) == exclude


def test_a_broken_or_linked_personal_file_is_named(repo):
    repo.run(*INIT)
    file = repo.write(PERSONAL, "{\n\nbroken")
    assert f"{PERSONAL}:3" in repo.error(*INIT)["message"]
    assert f"{PERSONAL}:3" in state(repo)[1]
    file.unlink()
    file.symlink_to(repo.write("mine.json", "{}"))
    assert [left["path"] for left in repo.json(*INIT)["left"]] == [PERSONAL]
    assert "symbolic link" in state(repo)[1]
    assert repo.read("mine.json") == "{}"


@pytest.mark.parametrize("path", [TEAM, PERSONAL])
@pytest.mark.parametrize("is_edited_since", [False, True])
@pytest.mark.parametrize(
    "own",
    [
        {"model": "x", "permissions": {"allow": ["Bash(ls)"]}},
        {"permissions": {"allow": ["mcp__teamlore__search"]}},
        {"permissions": {"allow": ["mcp__plugin_teamlore_teamlore__get"]}},
        {"permissions": {"allow": rules("why", "propose")}},
        {"enabledPlugins": {"teamlore@teamlore": False}},
        {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./mine"}]}]}},
    ],
)
def test_uninstall_takes_back_only_what_init_added(repo, path, is_edited_since, own):
    before = json.dumps(own, indent="\t").replace("\n", "\r\n")
    repo.write(path, before)
    repo.run(*INIT)
    if is_edited_since:
        repo.write(path, json.dumps(settings(repo, path) | {"theme": "dark"}))
    assert repo.json("uninstall", "--yes")["left"] == []
    if is_edited_since:
        assert settings(repo, path) == own | {"theme": "dark"}
    else:
        assert repo.files() == {path: before.encode()}


def test_the_team_s_own_rule_stays_without_a_journal(repo):
    repo.write(TEAM, '{"permissions": {"allow": ["mcp__teamlore__get"]}}')
    before = repo.files()
    repo.run(*INIT)
    shutil.rmtree(repo.state)
    repo.run("uninstall", "--yes")
    assert repo.files() == before


@pytest.mark.parametrize("path", [TEAM, PERSONAL])
@pytest.mark.parametrize(
    ("restriction", "allowed"),
    [
        ({"deny": ["mcp__teamlore__get"]}, ["search", "why"]),
        ({"ask": ["mcp__plugin_teamlore_teamlore__why"]}, ["search", "get"]),
        ({"ask": ["mcp__teamlore"]}, []),
        ({"deny": ["mcp__*"]}, []),
        ({"ask": ["mcp__teamlore__propose", "mcp__team"]}, ["search", "get", "why"]),
    ],
)
def test_a_deny_or_ask_rule_stands(repo, path, restriction, allowed):
    repo.write(path, json.dumps({"permissions": restriction}))
    repo.run(*INIT)
    assert restriction.items() <= settings(repo, path)["permissions"].items()
    for file in {path, PERSONAL}:
        assert settings(repo, file).get("permissions", {}).get("allow", []) == rules(*allowed)
    assert state(repo) == ("working", "")


def test_the_personal_file_follows_a_hook_that_the_team_has_adjusted(repo):
    repo.run(*INIT)
    team = settings(repo, TEAM)
    handlers = team["hooks"]["Stop"][0]["hooks"]
    handlers[0]["command"] = "uvx teamlore-hook claude stop"
    handlers.append({"type": "command", "command": "./notify"})
    repo.write(TEAM, json.dumps(team))
    repo.run(*INIT)
    assert settings(repo, PERSONAL)["hooks"]["Stop"] == [{"hooks": handlers[:1]}]
    assert repo.json(*INIT)["changes"] == []
    repo.run("uninstall", "--yes")
    assert list(repo.files()) == [TEAM]
