"""Bad input and a silent host neither block the agent nor switch the guard off."""

import subprocess
import sys

import pytest
from hook.answers import denied


def test_a_hook_gives_up_at_its_deadline(repo):
    shortened = "from teamlore.hook import main; main._DEADLINE_SECONDS = 0.2; main.main()"
    command = [sys.executable, "-c", shortened, "claude", "prompt"]
    with subprocess.Popen(command, cwd=repo.root, stdin=subprocess.PIPE) as hook:
        assert hook.wait(60) == 0
    assert "gave up" in repo.json("status")["last_errors"][0]["message"]


@pytest.mark.parametrize("sent", [b'{"cwd": ', b"[" * 5000], ids=["cut short", "too deep"])
def test_input_that_is_no_json_is_logged_in_words(repo, sent):
    command = ["teamlore-hook", "claude", "prompt"]
    done = subprocess.run(command, cwd=repo.root, input=sent, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "cannot be read as JSON" in repo.run("status").stdout


@pytest.mark.parametrize(
    "tool_input",
    [
        {"command": "touch \ud800 ~\ud800/a lore/a.md"},
        {"command": "touch lore/a.md", "workdir": "\0"},
        {"command": f"touch {'a/' * 30_000} lore/a.md"},
    ],
    ids=["half a character", "null byte", "too long"],
)
def test_an_impossible_path_does_not_switch_the_guard_off(repo, tool_input):
    assert denied(repo.hook("claude", "before-tool", tool_name="Bash", tool_input=tool_input))
