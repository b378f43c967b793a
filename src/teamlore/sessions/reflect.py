"""Makes episodes of finished conversations, keeps them, and proposes what they teach."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from teamlore.briefs.earlier import QUEUE
from teamlore.index import current
from teamlore.index import episodes as episode_index
from teamlore.lookup import episodes
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.proposals import submit
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.sessions import episode_marks, lessons, places, story
from teamlore.sessions.contract import WITH_TRANSCRIPTS
from teamlore.sessions.episode_json import OwnEpisode
from teamlore.sessions.transcript import Transcript, in_file
from teamlore.store import apply
from teamlore.store.episodes import team_folder
from teamlore.system import atomic
from teamlore.system.project import Project

# With either of these, an episode that has no commit and no recovery is still worth a mention.
_ENOUGH_FILES = 3
_ENOUGH_TOOL_CALLS = 10


@dataclass(frozen=True)
class Proposed:
    id: str | None
    state: str
    path: str


@dataclass(frozen=True)
class Reflection:
    """An episode and where it is kept. `skipped` counts the lines that were broken."""

    episode: OwnEpisode
    path: str
    proposals: list[Proposed]
    skipped: int


def reflect(project: Project, path: str | None) -> Reflection:
    """Make the episode of the transcript at this path, or else of this repository's latest."""
    catch_up(project)
    if path is None:
        transcript = _latest_transcript(project)
    else:
        transcript = _transcript_at(project, path)
    episode = _make_episode(project, transcript)
    if episode is None:
        message = Message("Nothing happens in {location}.", location=transcript.location)
        raise TeamloreError("empty", message, Message("Name another transcript."))
    location = _save(project, episode)
    receipts = _propose_lessons(project, episode) + _propose_to_share(project, episode)
    return Reflection(
        episode=episode,
        path=project.path_to(location),
        proposals=[Proposed(receipt.proposal, receipt.state, receipt.path) for receipt in receipts],
        skipped=transcript.skipped + transcript.too_long,
    )


def catch_up(project: Project) -> None:
    """Make the episode of each conversation that the end hook has queued."""
    for name in project.state_files(QUEUE):
        entry = os.path.join(project.state, QUEUE, name)
        with contextlib.suppress(OSError, ValueError, KeyError):
            queued_at = os.stat(entry).st_mtime_ns
            try:
                _reflect_on_queued(project, entry)
            finally:
                # An entry goes only once it has been dealt with, and stays if it was queued again.
                if os.stat(entry).st_mtime_ns == queued_at:
                    os.unlink(entry)


def mark_as_done(project: Project, name: str) -> str:
    """Keep briefs from mentioning the episode, and return its whole id."""
    episode = episodes.find(project, name)
    if episode is None:
        raise TeamloreError(
            "not-found",
            Message("No episode is named `{name}`.", name=name),
            Message("See them with: teamlore list --type episode"),
        )
    with apply.writing(project):
        atomic.write(episode_marks.noted(project, episode.id), b"")
        atomic.remove(episode_marks.unreflected(project, episode.id))
    return episode.id


def _reflect_on_queued(project: Project, entry: str) -> None:
    """Reflect on a conversation that nobody asked about, as far as it is worth that."""
    transcript = _queued_transcript(project, entry)
    if transcript is None:
        return
    episode = _make_episode(project, transcript)
    if episode is None or not episode["metrics"]["tool_calls"]:
        return
    _save(project, episode)
    _propose_lessons(project, episode)
    if _is_substantial(episode):
        _propose_to_share(project, episode)


def _queued_transcript(project: Project, entry: str) -> Transcript | None:
    """Return the transcript that the host named, or else the one that has the session's id."""
    with open(entry, "rb") as file:
        queued = json.load(file)
    if queued["transcript"]:
        transcripts = in_file(queued["transcript"])
        if transcripts:
            return transcripts[0]
    session = queued["session"]
    for transcript in _newest_first(project, [queued["host"]]):
        if session is None or transcript.head().get("session") == session:
            return transcript
    return None


def _latest_transcript(project: Project) -> Transcript:
    transcripts = _newest_first(project, WITH_TRANSCRIPTS)
    if transcripts:
        return transcripts[0]
    hint = Message(
        "Name one, or finish a conversation here with"
        " Claude Code, Codex, Gemini CLI, Copilot CLI or OpenCode."
    )
    raise TeamloreError("not-found", Message("No transcript of this repository was found."), hint)


def _newest_first(project: Project, hosts: Collection[str]) -> list[Transcript]:
    """Return this repository's conversations. A sub-agent's transcript is not one."""
    transcripts = places.of_project(project, project.checkouts(), hosts)
    conversations = [main for main in transcripts if not places.is_of_a_sub_agent(main)]
    return sorted(conversations, key=Transcript.changed_at, reverse=True)


def _transcript_at(project: Project, path: str) -> Transcript:
    """Return the file's transcript, or of a database the latest."""
    location = project.resolved(path)
    hint = Message("Name a session's .jsonl file, or OpenCode's database.")
    if not os.path.isfile(location):
        raise TeamloreError("not-found", Message("{path} is not a file.", path=path), hint)
    transcripts = list(places.under(project, location))
    if not transcripts:
        message = Message("{path} is not a transcript in a known format.", path=path)
        raise TeamloreError("not-found", message, hint)
    return transcripts[-1]


def _make_episode(project: Project, transcript: Transcript) -> OwnEpisode | None:
    episode = story.told(project, transcript)
    if transcript.too_long:
        notice = Message("Skipped {count} line(s) of over 50 MiB.", count=transcript.too_long)
        project.notify(notice)
    return episode


def _is_substantial(episode: OwnEpisode) -> bool:
    metrics = episode["metrics"]
    if metrics["recoveries"] or metrics["commits"]:
        return True
    return metrics["files_changed"] >= _ENOUGH_FILES or metrics["tool_calls"] >= _ENOUGH_TOOL_CALLS


def _save(project: Project, episode: OwnEpisode) -> str:
    """Write the episode to the local state, and return its location."""
    location = story.location_of(project, episode["id"])
    noted_mark = episode_marks.noted(project, episode["id"])
    with apply.writing(project):
        atomic.write(location, _as_json(episode))
        if _is_substantial(episode) and not os.path.exists(noted_mark):
            atomic.write(noted_mark, b"")
            atomic.write(episode_marks.unreflected(project, episode["id"]), b"")
    return location


def _as_json(episode: OwnEpisode) -> bytes:
    text = json.dumps(episode, indent=2, ensure_ascii=False) + "\n"
    return text.encode(errors="replace")


def _propose_lessons(project: Project, episode: OwnEpisode) -> list[Receipt]:
    # This also brings the index of episodes up to date for the error hook, which only reads it.
    with episode_index.current(project):
        return lessons.propose_from(project, episode)


def _propose_to_share(project: Project, episode: OwnEpisode) -> list[Receipt]:
    """Propose to put the episode in the team's folder, if there is one.

    An episode quotes prompts, so it waits for a yes in pull-request mode too.
    """
    folder = team_folder(project)
    if folder is None:
        return []
    path = f"{folder}/{episode['id']}.json"
    try:
        with apply.writing(project):
            planned = current.read(project, lambda db: _plan_to_share(project, db, episode, path))
            receipt = submit.submit(project, planned, lessons.AUTHOR, is_private=True)
    except TeamloreError as error:
        project.notify(Message("The episode stays local: {error}", error=error))
        return []
    if receipt.state != "pending":
        return []
    return [receipt]


def _plan_to_share(
    project: Project, db: sqlite3.Connection, episode: OwnEpisode, path: str
) -> Plan | Duplicate:
    staged = steps.staged_files(project, db)
    staged.put(path, _as_json(episode).decode())
    changes = staged.changes()
    if not changes:
        return Duplicate(path)
    reason = Message(
        "The team keeps its episodes in the repository. This one quotes prompts and commands."
    )
    return Plan(
        kind="episode",
        title=episode["task"],
        reason=reason,
        key=names.short_hash("episode", episode["id"]),
        records=[episode["id"]],
        approves=[],
        changes=changes,
        path=path,
    )
