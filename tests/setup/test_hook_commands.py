"""The hooks' command lines in POSIX shells, and the renewal of earlier ones.

tests/powershell runs them in PowerShell.
"""

import codecs
import json
import re
import shutil
import subprocess

import pytest
from setup.hook_lines import before_a_tool, handlers, refused_call

from teamlore.hosts import contract

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
PERSONAL = ".claude/settings.local.json"
# They are looked up now, since a test's own PATH is short.
SHELLS = {name: shutil.which(name) for name in ("sh", "bash", "zsh", "fish")}
LINES = [(host, shell) for host in (*FILES, "copilot") for shell in ("sh", "bash", "zsh")]


@pytest.mark.posix("Git Bash needs its own PATH")
@pytest.mark.parametrize(("host", "shell"), [*LINES, ("cursor", "fish")])
def test_the_line_answers_and_is_harmless_without_teamlore(repo, host, shell):
    if not SHELLS[shell]:
        pytest.skip(f"{shell} is not installed")
    command = [SHELLS[shell], "-c", before_a_tool(host, "command")]
    payload = refused_call(repo)
    before = repo.files()
    done = subprocess.run(command, cwd=repo.root, input=payload, capture_output=True)
    assert done.returncode == 0 and b"deny" in done.stdout

    variables = {"PATH": "/nowhere", "HOME": str(repo.root.parent)}
    done = subprocess.run(command, cwd=repo.root, env=variables, input=payload, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    assert host == "cursor" or done.stderr == b""
    assert repo.files() == before


def test_the_hook_ignores_what_cmd_passes_on_of_codex_s_line(repo):
    words = before_a_tool("codex", "commandWindows").split()
    done = subprocess.run(words, cwd=repo.root, input=refused_call(repo), capture_output=True)
    assert done.returncode == 0 and b"deny" in done.stdout


@pytest.mark.parametrize("misread", [True, False])
def test_input_that_powershell_has_handled_is_read_whole(request, misread):
    def western_windows(name):
        return codecs.lookup("cp1252") if name == "mbcs" else None

    codecs.register(western_windows)
    request.addfinalizer(lambda: codecs.unregister(western_windows))
    sent = "Café, 5 €"
    if misread:
        sent = sent.encode().decode("cp1252")
    assert contract.decoded(codecs.BOM_UTF8 * 2 + sent.encode()) == "Café, 5 €"


def as_released(text):
    """Return a host's settings with the commands that the first release wrote."""
    text = re.sub(r'\n *"commandWindows": .*', "", text)
    return re.sub(r'(teamlore-hook \w+ [\w-]+) [^"]*', r"\1 2>/dev/null || true", text)


def fix(repo, host):
    (found,) = [one for one in repo.json("status")["hosts"] if one["name"] == host]
    return found["fix"]


@pytest.mark.parametrize(("host", "path"), FILES.items())
def test_earlier_hooks_are_reported_renewed_and_removed(repo, host, path):
    repo.run("init", "--host", host, "--yes")
    today = json.loads(repo.read(path))
    repo.write(path, as_released(repo.read(path)))
    shutil.rmtree(repo.state)
    assert f"{path} are an earlier release's" in fix(repo, host)

    assert repo.json("uninstall", "--yes")["left"] == []
    assert repo.files() == {}
    repo.run("undo", "--yes")

    assert repo.json("init", "--host", host, "--yes")["left"] == []
    assert json.loads(repo.read(path)) == today
    assert "earlier" not in fix(repo, host)
    repo.run("uninstall", "--yes")
    assert repo.files() == {}


def test_renewal_keeps_what_the_team_adjusted_and_leaves_one_of_each(repo):
    today = handlers("cursor")[0]["command"]
    earlier = as_released(today)
    own = {"command": f"./log && {earlier}"}
    hooks = {
        "sessionStart": [{"command": earlier, "timeout": 30}],
        "preCompact": [{"command": earlier}, {"command": today}],
        "stop": [own],
    }
    repo.write(FILES["cursor"], json.dumps({"version": 1, "hooks": hooks}))
    repo.run("init", "--host", "cursor", "--yes")
    hooks = json.loads(repo.read(FILES["cursor"]))["hooks"]
    assert hooks["sessionStart"] == [{"command": today, "timeout": 30}]
    assert hooks["preCompact"] == [{"command": today}]
    assert hooks["stop"] == [own]


@pytest.mark.posix("On Windows there is no personal file")
@pytest.mark.parametrize("earlier", [[PERSONAL], [FILES["claude"], PERSONAL]])
def test_claude_code_s_two_files_end_up_with_one_form(repo, earlier):
    repo.run("init", "--host", "claude", "--yes")
    today = repo.files()
    for path in earlier:
        repo.write(path, as_released(repo.read(path)))
    assert PERSONAL in fix(repo, "claude")
    repo.run("init", "--host", "claude", "--yes")
    assert repo.files() == today
