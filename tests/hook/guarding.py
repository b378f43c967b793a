"""Asks the guard about shell commands, in this process."""

from teamlore.hook import tools
from teamlore.hook.turn import Turn
from teamlore.hosts import claude
from teamlore.system.project import Project

# The record that the `team` fixture commits.
RECORD = "lore/fact/a.md"


def patch_for(path):
    return f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-old\n+new\n"


def is_stopped(repo, command, tool="Bash"):
    payload = {"cwd": str(repo.root), "tool_name": tool, "tool_input": {"command": command}}
    call = claude.read(payload, "before-tool")
    turn = Turn(Project(str(repo.root)), "claude", call)
    return bool(tools.handle(turn).refusal)


def misjudged(repo, stopped="", allowed="", tool="Bash"):
    """Return the commands that the guard gets wrong, or None.

    Each text has one command a line. `⏎` stands for a line break inside a command.
    """
    missed = [command for command in _commands(stopped) if not is_stopped(repo, command, tool)]
    refused = [command for command in _commands(allowed) if is_stopped(repo, command, tool)]
    if missed or refused:
        return {"missed": missed, "refused": refused}
    return None


def _commands(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]
