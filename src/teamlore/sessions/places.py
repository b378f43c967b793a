"""Finds transcripts: this repository's in the hosts' own folders, or all of one folder's."""

import glob
import hashlib
import os
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator

from teamlore.model.errors import TeamloreError
from teamlore.sessions import transcript
from teamlore.sessions.contract import WITH_TRANSCRIPTS
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project

_ENDINGS = (".jsonl", ".json", ".db", ".sqlite")
# Claude Code cuts a folder's name here, and adds a hash.
_LONGEST_NAME = 200


def under(project: Project, folder: str) -> Iterator[Transcript]:
    for location in _files(folder) if os.path.isdir(folder) else [folder]:
        yield from _opened(project, location, "")


def of_project(
    project: Project,
    roots: Collection[str],
    hosts: Collection[str] = WITH_TRANSCRIPTS,
    is_known: Callable[[Transcript], bool] = lambda found: False,
) -> Iterator[Transcript]:
    """Of another project's transcript only the first lines are read, which say whose it is."""
    names = tuple(re.sub(r"[^a-zA-Z0-9]", "-", root)[:_LONGEST_NAME] for root in roots)
    hashes = {hashlib.sha256(root.encode(errors="replace")).hexdigest() for root in roots}
    for host in hosts:
        for folder, location in _candidates(host, names):
            for found in _opened(project, location, host):
                try:
                    head = {} if is_known(found) else found.head()
                except (OSError, sqlite3.Error):
                    continue
                cwd = head.get("cwd") or _project_root(folder)
                is_named = head.get("project") in hashes or (
                    not cwd and os.path.basename(folder) in names
                )
                if is_known(found) or is_named or (cwd and _is_inside(project, roots, cwd)):
                    yield found


def family(found: Transcript) -> list[Transcript]:
    """A conversation, then its sub-agents, which Claude Code keeps in a folder beside it."""
    stem = found.location.removesuffix(".jsonl").partition(f"{os.sep}subagents{os.sep}")[0]
    if found.host != "claude" or not os.path.isfile(f"{stem}.jsonl"):
        return [found]
    helpers = (
        Transcript(path, "claude")
        for path in _files(os.path.join(stem, "subagents"))
        if path.endswith(".jsonl")
    )
    return [
        found if found.location == f"{stem}.jsonl" else Transcript(f"{stem}.jsonl", "claude"),
        *helpers,
    ]


def _candidates(host: str, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each file, with its project's folder where the host has those."""

    def home(variable: str, *usual: str) -> list[str]:
        given = os.environ.get(variable)
        return [
            os.path.expanduser(place.strip()) for place in (given.split(",") if given else usual)
        ]

    def folders(bases: list[str], pattern: str) -> list[str]:
        return sorted(
            found for base in bases for found in glob.glob(os.path.join(glob.escape(base), pattern))
        )

    if host == "claude":
        for folder in folders(
            home("CLAUDE_CONFIG_DIR", "~/.claude", "~/.config/claude"), "projects/*"
        ):
            if os.path.basename(folder).startswith(names):
                yield from ((folder, path) for path in _files(folder) if path.endswith(".jsonl"))
    elif host == "gemini":
        for folder in folders(home("GEMINI_CLI_HOME", "~"), ".gemini/tmp/*"):
            yield from ((folder, path) for path in _files(os.path.join(folder, "chats")))
    elif host == "codex":
        yield from (
            ("", path)
            for folder in folders(home("CODEX_HOME", "~/.codex"), "*sessions")
            for path in _files(folder)
        )
    elif host == "copilot":
        yield from (
            ("", path)
            for path in folders(home("COPILOT_HOME", "~/.copilot"), "session-state/*/events.jsonl")
        )
    elif host == "opencode":
        yield from (
            ("", path)
            for path in folders(home("XDG_DATA_HOME", "~/.local/share"), "opencode/opencode*.db")
        )


def _files(folder: str) -> Iterator[str]:
    for base, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(
            name for name in subfolders if name not in (".git", ".teamlore", "node_modules")
        )
        yield from (os.path.join(base, name) for name in sorted(names) if name.endswith(_ENDINGS))


def _opened(project: Project, location: str, host: str) -> list[Transcript]:
    try:
        return transcript.in_file(location, host)
    except (OSError, sqlite3.Error) as error:
        project.notify(f"Skipped {location}: {getattr(error, 'strerror', None) or error}.")
        return []


def _project_root(folder: str) -> str:
    """Gemini CLI notes it beside the chats."""
    if not folder or not os.path.isfile(location := os.path.join(folder, ".project_root")):
        return ""
    with open(location, "rb") as file:
        return os.fsdecode(file.read(4096)).strip()


def _is_inside(project: Project, roots: Collection[str], cwd: str) -> bool:
    """Not in another repository that lies inside this one."""
    cwd = os.path.join(os.path.realpath(cwd.replace("\0", "")), "")
    if not any(cwd.startswith(os.path.join(root, "")) for root in roots):
        return False
    try:
        return Project(cwd).state == project.state or not project.git_dir
    except TeamloreError:
        return True  # A folder or a worktree that has been removed.
