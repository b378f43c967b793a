"""Asks the guard about shell commands, in this process."""

from teamlore.hook import tools
from teamlore.hook.turn import Turn
from teamlore.hosts import codex
from teamlore.system.project import Project

# The record that the `team` fixture commits.
RECORD = "lore/fact/a.md"


def patch_for(path):
    return f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-old\n+new\n"


def is_stopped(repo, command):
    payload = {"cwd": str(repo.root), "tool_name": "Bash", "tool_input": {"command": command}}
    call = codex.read(payload, "before-tool")
    turn = Turn(Project(str(repo.root)), "codex", call)
    return bool(tools.handle(turn).refusal)


def misjudged(repo, stopped="", allowed=""):
    """Return the commands that the guard gets wrong, or None.

    Each text has one command a line. `⏎` stands for a line break inside a command.
    """
    missed = [command for command in _commands(stopped) if not is_stopped(repo, command)]
    refused = [command for command in _commands(allowed) if is_stopped(repo, command)]
    if missed or refused:
        return {"missed": missed, "refused": refused}
    return None


def _commands(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]
