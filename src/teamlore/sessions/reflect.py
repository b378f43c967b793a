"""Makes episodes of finished conversations, keeps them, and proposes what they teach."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from teamlore.briefs.earlier import QUEUE, UNREFLECTED
from teamlore.index import current
from teamlore.index import episodes as index
from teamlore.lookup import episodes
from teamlore.model import names
from teamlore.model.episode import LOCAL_FOLDER, Episode
from teamlore.model.errors import TeamloreError
from teamlore.proposals import submit
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.sessions import lessons, places, story, transcript
from teamlore.sessions.contract import WITH_TRANSCRIPTS
from teamlore.sessions.transcript import Transcript
from teamlore.store import apply
from teamlore.store.episodes import team_folder
from teamlore.system import atomic
from teamlore.system.project import Project

_ENOUGH_FILES, _ENOUGH_CALLS = 3, 10


@dataclass(frozen=True)
class Proposed:
    id: str | None
    state: str
    path: str


@dataclass(frozen=True)
class Reflection:
    """`episode` is in tiered-memory's form. `skipped` counts the lines that were unknown or broken."""

    episode: Episode
    path: str
    proposals: list[Proposed]
    skipped: int


def reflect(project: Project, typed: str | None) -> Reflection:
    """Without a transcript, this repository's latest."""
    if typed is None:
        found = _latest(project, WITH_TRANSCRIPTS, None)
        hint = "Name one, or finish a conversation here with Claude Code, Codex, Gemini CLI, Copilot CLI or OpenCode."
        message = "No transcript of this repository was found."
    else:
        location = project.resolved(typed)
        found = (
            next(reversed(list(places.under(project, location))), None)
            if os.path.isfile(location)
            else None
        )
        message = (
            f"{typed} is not a transcript in a known format."
            if os.path.isfile(location)
            else f"{typed} is not a file."
        )
        hint = "Name a session's .jsonl file, or OpenCode's database."
    if found is None:
        raise TeamloreError("not-found", message, hint)
    if not (made := _reflected(project, found, is_asked_for=True)):
        raise TeamloreError(
            "empty", f"Nothing happens in {found.location}.", "Name another transcript."
        )
    return made


def catch_up(project: Project) -> None:
    """For each conversation that the end hook has queued. An entry goes only once it has been dealt with."""
    for name in project.state_files(QUEUE):
        entry = os.path.join(project.state, QUEUE, name)
        with contextlib.suppress(OSError, ValueError, KeyError):
            stamp = os.stat(entry).st_mtime_ns
            try:
                with open(entry, "rb") as file:
                    queued = json.load(file)
                given = transcript.in_file(queued["transcript"]) if queued["transcript"] else []
                if found := next(iter(given), None) or _latest(
                    project, [queued["host"]], queued["session"]
                ):
                    _reflected(project, found, is_asked_for=False)
            finally:
                if os.stat(entry).st_mtime_ns == stamp:
                    os.unlink(entry)


def _latest(project: Project, hosts: Collection[str], session: str | None) -> Transcript | None:
    """A sub-agent's transcript is part of its parent's conversation, not one of its own."""
    found = [
        one
        for one in places.of_project(project, project.checkouts(), hosts)
        if "subagents" not in one.location.split(os.sep)
    ]
    found.sort(
        key=lambda one: int(one.stamp.split()[0]) * (1_000_000 if one.part else 1), reverse=True
    )
    return next(
        (one for one in found if session is None or one.head().get("session") == session), None
    )


def _reflected(project: Project, found: Transcript, is_asked_for: bool) -> Reflection | None:
    episode = story.told(project, found)
    if found.too_long:
        project.notify(f"Skipped {found.too_long} line(s) of over 50 MiB.")
    if episode is None or not (is_asked_for or episode["metrics"]["tool_calls"]):
        return None
    metrics, text = episode["metrics"], json.dumps(episode, indent=2, ensure_ascii=False) + "\n"
    is_substantial = (
        bool(metrics["recoveries"] or metrics["commits"])
        or metrics["files_changed"] >= _ENOUGH_FILES
        or metrics["tool_calls"] >= _ENOUGH_CALLS
    )
    location = os.path.join(project.state, LOCAL_FOLDER, f"{episode['id']}.json")
    with apply.writing(project):
        atomic.write(location, text.encode(errors="replace"))
        # The second mark outlasts the first, so a conversation that goes on is not mentioned again.
        if is_substantial and not os.path.exists(
            noted := os.path.join(project.state, LOCAL_FOLDER, "noted", episode["id"])
        ):
            for mark in (noted, os.path.join(project.state, UNREFLECTED, episode["id"])):
                atomic.write(mark, b"")
    with index.current(project):  # The error hook only reads it.
        receipts = lessons.proposed(project, episode)
    if (folder := team_folder(project)) and (is_asked_for or is_substantial):
        receipts += _shared(project, f"{folder}/{episode['id']}.json", episode, text)
    path = project.path_to(location)
    return Reflection(
        episode,
        path,
        [Proposed(r.proposal, r.state, r.path) for r in receipts],
        found.skipped + found.too_long,
    )


def _shared(project: Project, path: str, episode: Episode, text: str) -> list[Receipt]:
    """An episode quotes prompts, so it waits for a yes in pull-request mode too."""

    def plan(db: sqlite3.Connection) -> Plan | Duplicate:
        staged = steps.staged_files(project, db)
        staged.put(path, text.encode(errors="replace").decode())
        if not staged.changes():
            return Duplicate(path)
        reason = (
            "The team keeps its episodes in the repository. This one quotes prompts and commands."
        )
        key = names.short_hash("episode", episode["id"])
        return Plan(
            "episode", episode["task"], reason, key, [episode["id"]], [], staged.changes(), path
        )

    try:
        with apply.writing(project):
            planned = current.read(project, plan)
            receipt = submit.submit(project, planned, "process:reflect", is_private=True)
    except TeamloreError as error:
        project.notify(f"The episode stays local: {error}")
        return []
    return [receipt] if receipt.state == "pending" else []


def mark_as_done(project: Project, name: str) -> str:
    if not (found := episodes.named(project, name)):
        raise TeamloreError(
            "not-found",
            f"No episode is named `{name}`.",
            "See them with: teamlore list --type episode",
        )
    with apply.writing(project):
        atomic.write(os.path.join(project.state, LOCAL_FOLDER, "noted", found[0]["id"]), b"")
        atomic.remove(os.path.join(project.state, UNREFLECTED, found[0]["id"]))
    return str(found[0]["id"])
