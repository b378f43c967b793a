import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from teamlore.hosts import configs, host_files, wiring
from teamlore.hosts.contract import HOSTS
from teamlore.system import jsonc

PROJECT = Path(__file__).resolve().parents[2]
EVERY_HOST = [flag for host in HOSTS for flag in ("--host", host)]
RELEASED = Path(__file__).with_name("released")
COPILOT = ".github/hooks/teamlore.json"
PLUGIN = ".opencode/plugins/teamlore.js"
SWEEP = ".claude/skills/teamlore-sweep/SKILL.md"
EXISTING = {
    ".claude/settings.json": (
        '\ufeff{\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "./mine"}]}]}\r\n}'
    ),
    ".gemini/settings.json": '{\n  // ours\n  "theme": "dark" // really\n}\n',
    ".codex/config.toml": '# ours\nmodel = "x"\n\n[features]\napps = false',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "./mine"},]}}',
    "opencode.jsonc": '{\n    "model": "x"\n}\n',
}


@pytest.fixture
def configured(repo):
    for path, text in EXISTING.items():
        repo.write(path, text)
    repo.record("a", "A")
    repo.commit()
    return repo


def test_init_keeps_everything_runs_twice_and_is_reversed_exactly(configured):
    configured.write(".mcp.json", '{"mcpServers": {}}')
    before = configured.files()
    assert "teamlore-hook claude prompt" in configured.run("init", *EVERY_HOST, "--dry-run").stdout
    assert (
        configured.error("init", *EVERY_HOST)["code"] == "not-confirmed"
        and configured.files() == before
    )
    configured.run("init", *EVERY_HOST, "--yes")
    installed = configured.files()
    assert (
        len(json.loads(installed[".claude/settings.json"])["hooks"]["Stop"]) == 2
        and "opencode.json" not in installed
    )
    assert b'"dark", // really' in installed[".gemini/settings.json"]
    assert tomllib.loads(configured.read(".codex/config.toml"))["features"] == {"apps": False}
    assert (
        configured.json("init", *EVERY_HOST, "--yes")["changes"] == []
        and configured.files() == installed
    )
    configured.run("uninstall", "--yes")
    assert configured.files() == before and not (configured.root / ".agents").exists()


def test_a_teammate_s_uninstall_needs_no_journal(configured, tmp_path):
    before = configured.files()
    configured.run("init", *EVERY_HOST, "--yes")
    configured.commit()
    clone = configured.clone(tmp_path / "clone")
    clone.run("uninstall", "--yes")
    assert clone.files() == before


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff# ours\r\nmodel = "x"\r\n\r\n[features]\r\napps = false # for now',
        '[mcp_servers.docs]\ncommand = "docs"\n\n# The end.\n\n',
        # tomlkit would bring the two `Stop` tables together.
        "[[hooks.Stop]]\na = 1\n[[hooks.PreToolUse]]\nb = 2\n[[hooks.Stop]]\nc = 3\n",
    ],
)
def test_codex_s_settings_come_back_byte_for_byte_without_a_journal(repo, text):
    repo.write(".codex/config.toml", text)
    before = repo.files()
    repo.run("init", "--host", "codex", "--yes")
    shutil.rmtree(repo.state)
    repo.run("uninstall", "--yes")
    assert repo.files() == before


def test_comments_in_and_below_teamlore_s_toml_table_stay():
    blocks = wiring.wirings()["codex"].blocks
    installed = configs.with_blocks("a = 1\n", blocks)
    assert configs.without_blocks(installed + "# Mine.\n", blocks) == "a = 1\n# Mine.\n"
    commented = installed.replace('["mcp"]\n', '["mcp"]\n# Mine.\n')
    assert '["mcp"]\n# Mine.\n' in configs.without_blocks(commented, blocks)


def test_uninstall_keeps_what_was_added_since(repo):
    repo.run("init", "--host", "claude", "--yes")
    settings = json.loads(repo.read(".claude/settings.json"))
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "./mine"})
    repo.write(".claude/settings.json", json.dumps(settings))
    repo.run("uninstall", "--yes")
    assert list(repo.files()) == [".claude/settings.json"]
    assert json.loads(repo.read(".claude/settings.json")) == {
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./mine"}]}]}
    }


def test_what_a_person_wrote_survives_both_commands(repo):
    repo.write(".mcp.json", own := '{"mcpServers": {"teamlore": {"command": "uvx"}}}')
    repo.write(".cursor/mcp.json", "{broken")
    repo.run("init", "--host", "claude", "--host", "codex", "--yes")
    repo.write(".claude/skills/teamlore-gate/SKILL.md", "Mine.")
    assert repo.json("init", "--host", "claude", "--yes")["changes"] == []
    head, _, tail = repo.read(".codex/config.toml").rpartition("# teamlore: end")
    repo.write(".codex/config.toml", f"{head}[other]\nx = 1\n# teamlore: end{tail}")
    repo.run("uninstall", "--yes")
    assert (repo.read(".mcp.json"), tomllib.loads(repo.read(".codex/config.toml"))) == (
        own,
        {"other": {"x": 1}},
    )


@given(
    st.dictionaries(
        st.text(max_size=3),
        st.recursive(st.none() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=2)),
        min_size=1,
    ),
    st.sampled_from([None, 2, "\t"]),
)
def test_any_json_file_comes_back_as_it_was(value, indent):
    text = json.dumps(value, indent=indent)
    entries = wiring.claude_hooks("")
    added = configs.with_entries(text, entries)
    assert (
        jsonc.parse(added).value
        == json.loads(added)
        == value | {"hooks": json.loads(added)["hooks"]}
    )
    assert configs.without_entries(added, entries) == text


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mcp.json", '{\n"a": 1\n"b": 2}'),
        (".claude/settings.json", '{\n\n"hooks": []}'),
        (".codex/config.toml", "\n\n[x"),
    ],
)
def test_a_broken_file_stops_init_with_its_line(repo, path, text):
    repo.write(path, text)
    assert f"{path}:3" in repo.error("init", *EVERY_HOST, "--yes")["message"]
    assert repo.files() == {path: text.encode()}


def test_hosts_are_detected_and_status_says_what_is_left(repo):
    repo.write("GEMINI.md", "")

    def state(**options):
        (host,) = repo.json("status", **options)["hosts"]
        return host["state"], host["fix"]

    assert state() == (
        "not-wired",
        "Missing from .gemini/settings.json. Run: teamlore init --host gemini",
    )
    assert repo.json("init", "--yes")["hosts"] == ["gemini"] and (repo.root / "lore").is_dir()
    assert state()[0] == "wired"
    assert "not on the PATH" in state(env={"PATH": os.environ["PATH"].rpartition(os.pathsep)[2]})[1]
    repo.hook("gemini", "start")
    assert state() == (
        "root-only",
        "Started in a sub-folder, it runs no hook. Start it at the project's root.",
    )


def test_codex_starts_for_a_teammate_without_teamlore(repo):
    repo.run("init", "--host", "codex", "--yes")
    assert "required" not in repo.read(".codex/config.toml")


def test_skills_follow_the_format(repo):
    repo.run("init", "--host", "claude", "--host", "codex", "--yes")
    skills = sorted(repo.root.glob(".*/skills/*/SKILL.md"))
    assert len(skills) == 20
    for skill in skills:
        keys = yaml.safe_load(skill.read_text().split("---")[1])
        assert keys.pop("name") == skill.parent.name and 0 < len(keys.pop("description")) <= 1024
        assert not keys


def test_the_marketplace_s_plugin_has_the_same_hooks_as_init():
    (listed,) = json.loads((PROJECT / ".claude-plugin/marketplace.json").read_text())["plugins"]
    plugin = PROJECT / listed["source"]
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_text())["name"] == listed["name"]
    assert (plugin / "hooks/hooks.json").read_text() == configs.with_entries(
        "", wiring.claude_hooks("")
    )


def left(answer):
    return [file["path"] for file in answer["left"]]


@pytest.mark.parametrize("has_journal", [True, False])
def test_a_team_s_own_copilot_hook_survives_both_commands(repo, has_journal):
    own = {"type": "command", "bash": "./audit.sh"}
    text = json.dumps({"version": 1, "hooks": {"preToolUse": [own]}}, indent=4)
    repo.write(COPILOT, text)
    repo.run("init", "--host", "copilot", "--yes")
    hooks = json.loads(repo.read(COPILOT))["hooks"]
    assert hooks["preToolUse"][0] == own
    assert "copilot before-tool" in hooks["preToolUse"][1]["command"]
    if not has_journal:
        shutil.rmtree(repo.state)
    assert left(repo.json("uninstall", "--yes")) == []
    assert repo.files() == {COPILOT: text.encode()}


def test_edited_skills_and_plugins_are_left_and_named(repo):
    repo.run("init", *EVERY_HOST, "--yes")
    edited = {
        SWEEP: repo.files()[SWEEP] + b"Ask Ines first.\n",
        ".agents/skills/teamlore-gate/SKILL.md": "Caf\xe9 rules.\n".encode("cp1252"),
        PLUGIN: b"export const Ours = async () => ({});\n",
    }
    for path, data in edited.items():
        repo.write(path, data)
    again = repo.json("init", *EVERY_HOST, "--yes")
    assert (again["changes"], left(again)) == ([], list(edited))
    hosts = {host["name"]: host for host in repo.json("status")["hosts"]}
    assert hosts["opencode"]["fix"].startswith(f"{PLUGIN} lacks some hooks")
    assert hosts["claude"]["state"] == "wired"
    stderr = repo.run("uninstall", "--yes").stderr
    assert all(f"Left {path}: It has text" in stderr for path in edited)
    assert repo.files() == edited


@pytest.mark.parametrize(
    ("host", "path", "ours", "theirs"),
    [
        ("claude", ".claude/settings.json", "claude stop 2>", "claude stop && ./notify 2>"),
        ("claude", ".claude/settings.json", '"Stop": [\n      {', '"Stop": [{"matcher": "Bash",'),
        ("claude", ".mcp.json", '"stdio"', '"stdio", "env": {"TEAM": "otters"}'),
        ("gemini", ".gemini/settings.json", '"timeout": 10000', '"timeout": 10000 /* slow CI */'),
        ("copilot", COPILOT, '"timeoutSec": 10', '"timeoutSec": 45'),
        ("cursor", ".cursor/hooks.json", '{continue}"', '{continue}", "loop_limit": 2'),
        ("codex", ".codex/config.toml", "= 8000", "= 9000"),
        ("codex", ".codex/config.toml", "]\n# teamlore: end", "]\n# teamlore: end\nx = 1"),
        ("opencode", "opencode.json", '"local"', '"local", "enabled": false'),
    ],
)
def test_an_entry_that_a_person_changed_is_left_and_named(repo, host, path, ours, theirs):
    repo.run("init", "--host", host, "--yes")
    repo.write(path, repo.read(path).replace(ours, theirs, 1))
    assert left(repo.json("uninstall", "--yes")) == [path]
    assert list(repo.files()) == [path]
    assert theirs in repo.read(path)
    assert repo.read(path).count("teamlore-hook ") <= 2


def test_comments_beside_teamlore_s_entries_stay():
    entries = wiring.claude_hooks("")
    text = configs.with_entries("", entries).replace('"Stop": [', '"Stop": [ // ask Ines')
    rest = configs.without_entries(text, entries)
    assert "// ask Ines" in rest
    assert jsonc.parse(rest).value == {"hooks": {"Stop": []}}


def test_an_earlier_release_s_unedited_files_are_renewed_or_removed(repo):
    for path, name in ((SWEEP, "teamlore-sweep.md"), (COPILOT, "copilot-hooks.json")):
        repo.write(path, (RELEASED / name).read_text().replace("\n", "\r\n"))
    before = repo.files()
    assert left(repo.json("uninstall", "--yes")) == []
    assert repo.files() == {}

    repo.run("undo", "--yes")
    repo.run("init", "--host", "claude", "--host", "copilot", "--yes")
    assert repo.files()[COPILOT] == before[COPILOT]
    assert repo.read(SWEEP).replace("\r\n", "\n") == wiring.wirings()["claude"].files[SWEEP]
    repo.run("uninstall", "--yes")
    assert repo.files() == {}


def test_the_next_release_will_know_this_one_s_files():
    unlisted = set()
    for host in wiring.wirings().values():
        for path, text in host.files.items():
            if host_files.digest(text) not in host_files.released_digests():
                unlisted.add(f"{host_files.digest(text)} {path}")
    assert not unlisted, "Add to src/teamlore/hosts/released.txt:\n" + "\n".join(sorted(unlisted))


@pytest.mark.parametrize(
    ("host", "path", "event"),
    [
        ("claude", ".claude/settings.json", "PostToolUseFailure"),
        ("copilot", COPILOT, "postToolUseFailure"),
        ("cursor", ".cursor/hooks.json", "postToolUseFailure"),
    ],
)
def test_a_failed_tool_call_reaches_the_hook(repo, host, path, event):
    repo.run("init", "--host", host, "--yes")
    assert f"{host} after-tool" in json.dumps(json.loads(repo.read(path))["hooks"][event])
