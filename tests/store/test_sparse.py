"""A tracked file that is not checked out is not absent."""

import json
import os
import shlex
import shutil

import pytest

from teamlore.markdown import rules
from teamlore.model.errors import TeamloreError
from teamlore.system import files
from teamlore.system.project import Project

DECISIONS = "memory/decisions.md"
SETTINGS = ".claude/settings.json"
BUG = "docs/harness/memory/bugs/2026-03-02-uploads.md"
STORE = {
    "src/app.py": "x = 1\n",
    DECISIONS: "# Decisions\n\n---\n\n[2026-03-02] Decision: Keep the otters\nWhy: Fish.\n",
    SETTINGS: '{"permissions": {"deny": ["Bash(rm:*)"]}}\n',
    "lore/fact/herons.md": "# Herons\n\nThey watch the pond.\n",
    BUG: "# Uploads\n\n## Summary\n\nThe bucket drops connections.\n",
    "docs/harness/memory/README.md": "# Team Memory\n\n## Index\n",
}
RULE = rules.line("Herons", "lore/fact/herons.md", "fact/herons")
WAYS = ("cone", "patterns", "sparse index", "worktree", "skip-worktree")


@pytest.fixture(autouse=True)
def store(repo):
    for path, text in STORE.items():
        repo.write(path, text)
    repo.commit()


def only_the_code(repo, way):
    """Return a checkout that has nothing but `src/`."""
    if way == "worktree":
        repo = repo.worktree(repo.root.with_name("linked"))
    if way == "skip-worktree":
        for path in STORE.keys() - {"src/app.py"}:
            repo.git("update-index", "--skip-worktree", path)
        for folder in ("memory", ".claude", "lore", "docs"):
            shutil.rmtree(repo.root / folder)
    elif way == "patterns":
        repo.git("sparse-checkout", "set", "--no-cone", "/src/")
    elif way == "sparse index":
        repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "src")
    else:
        repo.git("sparse-checkout", "set", "--cone", "src")
    return repo


def leave_out(repo, *paths):
    repo.git("sparse-checkout", "set", "--no-cone", "/*", *(f"!/{path}" for path in paths))


def follow(repo, advice):
    _, *arguments = shlex.split(advice.rpartition("with: ")[2])
    repo.git(*arguments)


def refusal(repo, *command):
    before = repo.files(), repo.memory.inbox()
    error = repo.error(*command)
    assert error["code"] == "not-checked-out"
    assert (repo.files(), repo.memory.inbox()) == before
    return error


@pytest.mark.parametrize("way", WAYS)
def test_a_write_is_refused_until_its_advice_is_followed(repo, way):
    repo = only_the_code(repo, way)
    add = ("add", "Feed the lynx", "--type", "decision", "--shelf", "keeper", "--yes")
    error = refusal(repo, *add)
    assert DECISIONS in error["message"]
    follow(repo, error["hint"])
    repo.run(*add)
    assert "Keep the otters" in repo.read(DECISIONS)

    init = ("init", "--host", "claude", "--yes")
    follow(repo, refusal(repo, *init)["hint"])
    repo.run(*init)
    assert json.loads(repo.read(SETTINGS))["permissions"]["deny"] == ["Bash(rm:*)"]


@pytest.mark.parametrize("way", WAYS)
def test_a_search_names_each_shelf_and_how_to_get_it(repo, way):
    repo = only_the_code(repo, way)
    notices = repo.run("search", "otters").stderr.splitlines()
    assert [notice.partition(",")[0] for notice in notices] == [
        "The shelf `lore` is not checked out",
        "The shelf `team` is not checked out",
        "The shelf `keeper` is not checked out",
    ]
    for notice in notices:
        follow(repo, notice)
    done = repo.run("search", "otters")
    assert "Keep the otters" in done.stdout
    assert done.stderr == ""


def test_every_reader_says_that_a_part_is_left_out(repo):
    repo.write("lore/bug/leak.md", "# Leak\n")
    repo.write("memory/.notes/draft.md", "No record.")
    repo.commit()
    leave_out(repo, "lore/fact/", "memory/.notes/")
    commands = (
        ["search", "pond", "--grep"],
        ["list"],
        ["why", "src/app.py"],
        ["shelf", "list"],
        ["status"],
        ["retire", "bug/leak"],
    )
    for command in commands:
        said = repo.run(*command).stderr
        assert "Part of the shelf `lore` is not checked out" in said
        assert "keeper" not in said
    follow(repo, repo.json("status")["next"])
    assert repo.found("pond") == ["fact/herons"]


def test_added_shelves_and_the_settings_that_name_them(repo):
    repo.write("notes/pond.md", "# Pond\n")
    repo.run("shelf", "add", "notes", "--shared")
    repo.run("shelf", "remove", "team", "--shared")
    repo.commit()
    leave_out(repo, "notes/", "docs/")
    (notice,) = repo.run("shelf", "list").stderr.splitlines()
    assert notice.startswith("The shelf `notes` is not checked out")

    leave_out(repo, ".teamlore.toml")
    assert ".teamlore.toml is not checked out" in repo.run("list").stderr
    refusal(repo, "mute", "orphan", "--shared")


@pytest.mark.parametrize("name", ["fact/herons", "herons", "keeper:decisions/keep-the-otters"])
def test_a_record_that_is_left_out_is_not_called_unknown(repo, name):
    only_the_code(repo, "cone")
    refusal(repo, "edit", name, "--tag", "birds")


def test_an_index_that_is_left_out_stops_a_new_record(repo):
    leave_out(repo, "docs/harness/memory/README.md")
    error = refusal(repo, "propose", "Leak", "--type", "bug", "--shelf", "team")
    assert "README.md" in error["message"]


def test_a_store_that_is_left_out_is_not_started_again_elsewhere(repo):
    repo.write(".meowkit/memory/fixes.md", "# Fixes\n")
    repo.commit()
    leave_out(repo, ".meowkit/")
    error = refusal(repo, "propose", "Leak", "--type", "bug", "--body", "Shut.", "--shelf", "mk")
    assert ".meowkit/memory/fixes" in error["message"]


def test_a_new_file_takes_no_tracked_name(repo):
    taken = repo.add("Otters", "--body", "They guard the queue.")["path"]
    repo.commit()
    leave_out(repo, taken)
    repo.run("add", "Otters", "--body", "They eat fish.", "--yes", status=None)
    repo.run("edit", "herons", "--rename", taken.upper().removeprefix("LORE/")[:-3], status=1)
    repo.add("Badgers")
    repo.git("sparse-checkout", "disable")
    assert "They guard the queue." in repo.read(taken)
    assert repo.git("diff", "--name-only") == ""


def test_no_folder_is_made_over_a_tracked_link(repo):
    (repo.root / ".claude/skills").symlink_to("../src")
    repo.commit()
    leave_out(repo, ".claude/skills")
    assert ".claude/skills " in refusal(repo, "init", "--host", "claude", "--yes")["message"]


def test_an_earlier_proposal_and_an_undo_wait_for_the_file(repo):
    change = repo.apply("edit", "herons", "--tag", "birds")["change"]
    repo.commit()
    proposals = [
        repo.json("edit", "herons", "--tag", "pond")["proposal"],
        repo.json("propose", "Feed lynxes", "--type", "decision", "--shelf", "keeper")["proposal"],
    ]
    only_the_code(repo, "cone")
    conflicts = repo.json("accept", *proposals, "--yes", status=1)["conflicts"]
    assert [conflict["code"] for conflict in conflicts] == ["not-checked-out"] * 2
    refusal(repo, "undo", change, "--yes")
    assert list(repo.files()) == ["src/app.py"]
    repo.git("sparse-checkout", "disable")
    assert len(repo.json("accept", *proposals, "--yes")["accepted"]) == 2


def test_an_interrupted_change_waits_for_the_file(repo):
    repo.apply("edit", "herons", "--tag", "birds")
    (entry,) = (repo.state / "journal").iterdir()
    entry.rename(repo.state / "unfinished" / entry.name.partition("-")[2])
    repo.git("restore", "lore")
    leave_out(repo, "lore/")
    follow(repo, refusal(repo, "propose", "Badgers")["hint"])
    repo.run("propose", "Badgers")
    assert repo.memory.get("herons").tags == ["birds"]


def test_uninstall_and_a_settings_file_with_the_other_ending(repo):
    repo.write("opencode.jsonc", "{}\n")
    repo.run("init", "--host", "claude", "--yes")
    repo.commit()
    leave_out(repo, SETTINGS, "opencode.jsonc")
    refusal(repo, "uninstall", "--yes")
    assert "opencode.jsonc" in refusal(repo, "init", "--host", "opencode", "--yes")["message"]


def test_a_marked_file_that_is_on_disk_is_written_with_a_warning(repo):
    repo.git("update-index", "--skip-worktree", SETTINGS)
    done = repo.run("init", "--host", "claude", "--yes")
    assert f"git update-index --no-skip-worktree {SETTINGS}" in done.stderr
    assert "deny" in repo.read(SETTINGS)
    assert repo.run("list").stderr == ""


@pytest.mark.parametrize("index", ["--index-version=4", "--split-index"])
@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_the_mark_is_found_in_any_index(new_repo, index, hashes):
    repo = new_repo(init=False)
    repo.git("init", "--quiet", f"--object-format={hashes}")
    repo.write("a.md", "A")
    repo.commit()
    repo.git("update-index", "--skip-worktree", "a.md")
    repo.git("update-index", index)
    (repo.root / "a.md").unlink()
    project = Project(str(repo.root))
    assert files.read(project, "b.md") is None
    with pytest.raises(TeamloreError, match="not checked out"):
        files.read(project, "a.md")


@pytest.mark.parametrize("version", ["2", "4"])
def test_an_ordinary_checkout_waits_for_no_git_process(repo, tmp_path, version):
    repo.git("update-index", "--index-version", version)
    if version == "4":
        repo.write("new.py", "")
        repo.git("add", "--intent-to-add", "new.py")
    repo.run("search", "otters")
    log = tmp_path / "git.log"
    traced = {"GIT_TRACE": os.fspath(log)}
    assert "Keep the otters" in repo.run("search", "otters", env=traced).stdout
    repo.hook("claude", "prompt", env=traced, prompt="Do we keep the otters?")
    edit = {"file_path": str(repo.root / "src/app.py")}
    repo.hook("claude", "before-tool", env=traced, tool_name="Edit", tool_input=edit)
    # A prompt starts this one in the background, to learn later what the turn has changed.
    assert [line for line in log.read_text().splitlines() if "git status" not in line] == []
    repo.hook("claude", "start", env=traced)
    assert "ls-files -t" not in log.read_text()


def test_upkeep_takes_no_record_that_is_left_out_for_deleted(repo):
    row = "| 2026-03-02 | 2026-03-02-uploads.md | Drops |"
    repo.write("docs/harness/memory/README.md", f"# Team Memory\n\n### bugs\n{row}\n")
    repo.write("AGENTS.md", rules.with_rule("", "fact/herons", RULE))
    repo.record("egrets", "Egrets", supersedes="fact/herons")
    repo.commit()
    leave_out(repo, BUG, "lore/fact/")
    assert "Part of the shelf `team` is not checked out" in repo.run("check").stderr
    assert repo.findings() == []
    assert repo.json("tidy")["proposals"] == []


@pytest.mark.parametrize(
    ("shelf", "path"),
    [
        ("serena", ".serena/memories/memory-index.md"),
        ("serena", ".serena/memories/skills-net-index.md"),
        ("keeper", "CLAUDE.md"),
    ],
)
def test_a_record_is_not_filed_without_the_table_that_places_it(repo, shelf, path):
    repo.write(".serena/memories/net/uploads.md", "# Uploads\n")
    repo.write(path, "| Keywords | File |\n|---|---|\n| bucket | [net/uploads](net/uploads.md) |\n")
    repo.commit()
    leave_out(repo, path)
    assert path in refusal(repo, "propose", "Leak", "--tag", "net", "--shelf", shelf)["message"]
