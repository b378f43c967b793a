"""Finds transcripts: this repository's in the hosts' own folders, or all that one folder holds."""

import glob
import hashlib
import os
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.sessions.contract import WITH_TRANSCRIPTS
from teamlore.sessions.transcript import Transcript, in_file
from teamlore.system.project import Project

_ENDINGS = (".jsonl", ".json", ".db", ".sqlite")
_SKIPPED_FOLDERS = (".git", ".teamlore", "node_modules")
_SUB_AGENTS = "subagents"
# Claude Code cuts a folder's name here, and adds a hash.
_LONGEST_FOLDER_NAME = 200
_LONGEST_PATH_BYTES = 4096


class Conversation(NamedTuple):
    main: Transcript
    sub_agents: list[Transcript]


class _Candidate(NamedTuple):
    """A file that may be a transcript, and its project's folder if the host has such folders."""

    location: str
    project_folder: str = ""


def under(project: Project, location: str) -> Iterator[Transcript]:
    """Yield the transcripts in a file, or in all the files under a folder."""
    if not os.path.isdir(location):
        yield from _transcripts_in(project, location)
        return
    for file in _files_under(location):
        yield from _transcripts_in(project, file)


def of_project(
    project: Project,
    roots: Collection[str],
    hosts: Collection[str] = WITH_TRANSCRIPTS,
    is_known: Callable[[Transcript], bool] = lambda transcript: False,
) -> Iterator[Transcript]:
    """Yield the transcripts of conversations in these checkouts, and those known to be so.

    Of another project's transcript only the first lines are read, which say whose it is.
    """
    for host in hosts:
        for candidate in _candidates(host, roots):
            for transcript in _transcripts_in(project, candidate.location, host):
                if is_known(transcript) or _belongs(project, roots, transcript, candidate):
                    yield transcript


def is_of_a_sub_agent(transcript: Transcript) -> bool:
    if is_part_of_another(transcript) or transcript.has_a_parent():
        return True
    return "sub-agent" in transcript.head()


def is_part_of_another(transcript: Transcript) -> bool:
    """Say whether it is a sub-agent's transcript that shares its parent's session."""
    return _SUB_AGENTS in transcript.location.split(os.sep)


def conversation_of(transcript: Transcript) -> Conversation:
    """Return the whole conversation of which the transcript is a part.

    Claude Code keeps the sub-agents of `NAME.jsonl` in the folder `NAME/subagents`.
    """
    stem = transcript.location.removesuffix(".jsonl")
    stem = stem.partition(os.sep + _SUB_AGENTS + os.sep)[0]
    main_location = f"{stem}.jsonl"
    if transcript.host != "claude" or not os.path.isfile(main_location):
        return Conversation(transcript, [])
    files = _files_under(os.path.join(stem, _SUB_AGENTS))
    sub_agents = [Transcript(file, "claude") for file in files if file.endswith(".jsonl")]
    if transcript.location == main_location:
        return Conversation(transcript, sub_agents)
    return Conversation(Transcript(main_location, "claude"), sub_agents)


def _candidates(host: str, roots: Collection[str]) -> Iterator[_Candidate]:
    if host == "claude":
        yield from _claude_candidates(roots)
    elif host == "gemini":
        for folder in _matching(_homes("GEMINI_CLI_HOME", "~"), ".gemini/tmp/*"):
            for file in _files_under(os.path.join(folder, "chats")):
                yield _Candidate(file, project_folder=folder)
    elif host == "codex":
        for folder in _matching(_homes("CODEX_HOME", "~/.codex"), "*sessions"):
            for file in _files_under(folder):
                yield _Candidate(file)
    elif host == "copilot":
        for file in _matching(_homes("COPILOT_HOME", "~/.copilot"), "session-state/*/events.jsonl"):
            yield _Candidate(file)
    elif host == "opencode":
        for file in _matching(_homes("XDG_DATA_HOME", "~/.local/share"), "opencode/opencode*.db"):
            yield _Candidate(file)


def _claude_candidates(roots: Collection[str]) -> Iterator[_Candidate]:
    homes = _homes("CLAUDE_CONFIG_DIR", "~/.claude", "~/.config/claude")
    names = _folder_names(roots)
    for folder in _matching(homes, "projects/*"):
        if not os.path.basename(folder).startswith(names):
            continue
        for file in _files_under(folder):
            if file.endswith(".jsonl"):
                yield _Candidate(file, project_folder=folder)


def _folder_names(roots: Collection[str]) -> tuple[str, ...]:
    """Return the name that Claude Code gives to each checkout's folder of transcripts."""
    return tuple(re.sub(r"[^a-zA-Z0-9]", "-", root)[:_LONGEST_FOLDER_NAME] for root in roots)


def _project_hashes(roots: Collection[str]) -> set[str]:
    """Return the hash by which Gemini CLI knows each checkout."""
    return {hashlib.sha256(root.encode(errors="replace")).hexdigest() for root in roots}


def _homes(variable: str, *defaults: str) -> list[str]:
    """Return the folders that the variable lists with commas, or else the default ones."""
    listed = os.environ.get(variable)
    folders = listed.split(",") if listed else defaults
    return [os.path.expanduser(folder.strip()) for folder in folders]


def _matching(folders: list[str], pattern: str) -> list[str]:
    locations = []
    for folder in folders:
        locations += glob.glob(os.path.join(glob.escape(folder), pattern))
    return sorted(locations)


def _files_under(folder: str) -> Iterator[str]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if name not in _SKIPPED_FOLDERS)
        for name in sorted(names):
            if name.endswith(_ENDINGS):
                yield os.path.join(parent, name)


def _transcripts_in(project: Project, location: str, host: str = "") -> list[Transcript]:
    try:
        return in_file(location, host)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        project.notify(Message("Skipped {location}: {reason}.", location=location, reason=reason))
        return []


def _belongs(
    project: Project, roots: Collection[str], transcript: Transcript, candidate: _Candidate
) -> bool:
    """Say whether the conversation took place in one of these checkouts."""
    try:
        head = transcript.head()
    except (OSError, sqlite3.Error):
        return False
    if head.get("project") in _project_hashes(roots):
        return True
    cwd = head.get("cwd") or _noted_root(candidate.project_folder)
    if cwd:
        return _is_inside(project, roots, cwd)
    return os.path.basename(candidate.project_folder) in _folder_names(roots)


def _noted_root(project_folder: str) -> str:
    """Return the project's root as Gemini CLI notes it beside the chats, or an empty string."""
    location = os.path.join(project_folder, ".project_root")
    if not project_folder or not os.path.isfile(location):
        return ""
    with open(location, "rb") as file:
        return os.fsdecode(file.read(_LONGEST_PATH_BYTES)).strip()


def _is_inside(project: Project, roots: Collection[str], cwd: str) -> bool:
    """Say whether the folder is in one of the checkouts, and not in a repository nested there."""
    folder = os.path.join(os.path.realpath(cwd.replace("\0", "")), "")
    if not any(folder.startswith(os.path.join(root, "")) for root in roots):
        return False
    try:
        return Project(folder).state == project.state or not project.git_dir
    except TeamloreError:
        return True  # It is a folder or a worktree that has been removed.
