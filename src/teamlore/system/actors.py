"""Who is acting, in the Open Knowledge Format's notation. A claim, not authentication."""

import os
import re

from teamlore.system import git
from teamlore.system.project import Project

_AGENTS = {
    "CODEX_THREAD_ID": "codex",
    "GEMINI_CLI": "gemini",
    "COPILOT_CLI": "copilot",
    "CURSOR_AGENT": "cursor",
    "OPENCODE": "opencode",
    "CLAUDECODE": "claude-code",
}
_UNATTENDED = ("CI", "GITHUB_ACTIONS", "CLAUDE_CODE_REMOTE")


def person(project: Project) -> str:
    """Only the part of the address before `@`, so that records do not spread e-mail addresses."""
    name = (
        (git.line(project, "config", "user.email") or "").partition("@")[0]
        or git.line(project, "config", "user.name")
        or os.environ.get("USER")
        or os.environ.get("USERNAME")
        or "unknown"
    )
    return "human:" + re.sub(r"[^\w.+-]+", "-", name)


def proposer(project: Project) -> str:
    for variable, agent in _AGENTS.items():
        if os.environ.get(variable):
            return f"process:{agent}"
    return person(project) if os.isatty(0) else "process:script"


def is_person(actor: str) -> bool:
    return actor.startswith("human:")


def unattended() -> bool:
    return any(
        os.environ.get(variable, "").lower() not in ("", "0", "false") for variable in _UNATTENDED
    )
