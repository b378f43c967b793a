"""Who is acting, in the Open Knowledge Format's notation. A claim, not authentication."""

import os
import re

from teamlore.system import git
from teamlore.system.project import Project

# Each agent sets its variable for the commands that it runs.
_AGENTS = {
    "CODEX_THREAD_ID": "codex",
    "GEMINI_CLI": "gemini",
    "COPILOT_CLI": "copilot",
    "CURSOR_AGENT": "cursor",
    "OPENCODE": "opencode",
    "CLAUDECODE": "claude-code",
}
_SCRIPT = "process:script"
_UNATTENDED = ("CI", "GITHUB_ACTIONS", "CLAUDE_CODE_REMOTE")


def person(project: Project) -> str:
    """Return the actor for whoever uses this clone, such as `human:ines`."""
    address = git.line(project, "config", "user.email") or ""
    # Only the part before `@` is used, so that records do not spread e-mail addresses.
    name = (
        address.partition("@")[0]
        or git.line(project, "config", "user.name")
        or os.environ.get("USER")
        or os.environ.get("USERNAME")
        or "unknown"
    )
    return "human:" + re.sub(r"[^\w.+-]+", "-", name)


def proposer(project: Project) -> str:
    """Return the actor that runs this command: an agent, a person at a terminal, or a script."""
    for variable, agent in _AGENTS.items():
        if os.environ.get(variable):
            return f"process:{agent}"
    if os.isatty(0):
        return person(project)
    return _SCRIPT


def is_person(actor: str) -> bool:
    return actor.startswith("human:")


def is_agent(actor: str) -> bool:
    return not is_person(actor) and actor != _SCRIPT


def unattended() -> bool:
    """Say whether this runs in CI or in a remote session, where no person is there to ask."""
    for variable in _UNATTENDED:
        if os.environ.get(variable, "").lower() not in ("", "0", "false"):
            return True
    return False
