"""What an episode's errors propose.

A known error is a sighting of its record, and one that has now been overcome twice is a new record.
"""

import dataclasses
import functools
import re
import sqlite3
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import current, errors, query, recoveries, references
from teamlore.index import episodes as episode_index
from teamlore.lookup import resolve, views
from teamlore.markdown import prose
from teamlore.model import dates
from teamlore.model import episode as episodes
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft, Sighting
from teamlore.proposals import propose, submit
from teamlore.proposals.planning import changed_record, steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.sessions.episode_json import OwnEpisode, Recovery
from teamlore.store import apply, inbox, rejections
from teamlore.system import files
from teamlore.system.project import Project

AUTHOR = "process:reflect"

_MOST_PROPOSALS = 3
_MOST_EARLIER_FIXES = 3
# A record that was written this soon after an error is taken to have been written because of it.
_SAME_WORK = timedelta(hours=1)
# The time in a record's `generated:` field, or in the `"verified":` field of one in JSON.
_WRITTEN_AT = re.compile(r'(?:generated|"verified"):.*?at"?: ?"?([\dT:-]+Z)')


class _Occasion(NamedTuple):
    """One time that an error was overcome."""

    day: str | None
    episode_id: str
    fix: str


def propose_from(project: Project, episode: OwnEpisode) -> list[Receipt]:
    """Propose what the episode teaches. A second run for the same episode proposes nothing more.

    The proposals quote a private transcript, so they wait for a yes in pull-request mode too.
    """
    lessons: list[Callable[[], Receipt]] = []
    for record_id in _records_met_again(project, episode):
        lessons.append(functools.partial(_propose_sighting, project, record_id, episode))
    for draft in _bugs_overcome_twice(project, episode):
        lessons.append(functools.partial(propose.propose, project, draft, AUTHOR, is_private=True))

    receipts = []
    for propose_lesson in lessons[:_MOST_PROPOSALS]:
        try:
            receipts.append(propose_lesson())
        except TeamloreError as error:
            project.notify(Message("A lesson was not proposed: {error}", error=error))
    return [receipt for receipt in receipts if receipt.state in ("pending", "observed")]


def _records_met_again(project: Project, episode: OwnEpisode) -> list[str]:
    """Return the ids of the records whose error came up in the episode, and that do not say so."""
    error_events = [event for event in episode["events"] if event["type"] == "error"]
    if not error_events:
        return []
    errors_met = errors.form("\n".join(event["content"] for event in error_events))
    last_error_at = max(event["timestamp"] for event in error_events)

    def find(db: sqlite3.Connection) -> list[str]:
        ids = []
        for reference in references.of_kind(db, "error"):
            record = reference.record
            if reference.target not in errors_met or record.repository or record.id in ids:
                continue
            text = query.whole_text(db, record)
            # A record that was written because of this very error has not seen it recur.
            if episode["id"] not in text and not _was_written_just_after(text, last_error_at):
                ids.append(record.id)
        return ids

    return current.read(project, find)


def _was_written_just_after(record_text: str, timestamp: str) -> bool:
    match = _WRITTEN_AT.search(record_text)
    if not match:
        return False
    written_at = episodes.moment(match[1])
    start = episodes.moment(timestamp)
    if not written_at or not start:
        return False
    return start <= written_at <= start + _SAME_WORK


def _propose_sighting(project: Project, record_id: str, episode: OwnEpisode) -> Receipt:
    day = episodes.day(episode) or dates.now()[:10]
    sighting = Sighting(day, episode["host"], f"The error came up again, in {episode['id']}.")

    def plan(verifier: Verifier, db: sqlite3.Connection) -> Plan | Duplicate:
        staged = steps.staged_files(project, db, "An agent met this record's error again.")
        old = steps.record_to_change(project, staged, resolve.one(project, db, record_id))
        draft = Draft(sightings=[sighting], frequency=old.frequency + 1)
        new = steps.writer_for(project, old).edited(old, draft, staged.at)
        change = changed_record.plan_change(verifier, db, staged, old, new)
        if isinstance(change, Duplicate):
            return change
        return dataclasses.replace(change, state="observed")

    with apply.writing(project):
        planned = views.read(project, plan, verify.WHILE_LISTING)
        return submit.submit(project, planned, AUTHOR, is_private=True)


def _bugs_overcome_twice(project: Project, episode: OwnEpisode) -> list[Draft]:
    """Return a draft for each error that another episode overcame too, unless it is known."""
    proposed_titles = {proposal.title for proposal in inbox.pending(project, everywhere=True)}
    proposed_titles |= {rejected.title for rejected in rejections.every(project)}
    drafts = []
    for recovery in episode["recoveries"]:
        title = prose.headline(recovery["error"])
        pattern = errors.pattern(recovery["error"])
        if not recovery["fix"] or not pattern or title in proposed_titles:
            continue
        earlier = _in_other_episodes(project, episode, recovery, pattern)
        if not earlier or is_recorded(project, pattern):
            continue
        if any(prose.headline(other.error) in proposed_titles for other in earlier):
            continue
        proposed_titles.add(title)
        drafts.append(_draft(project, episode, recovery, earlier))
    return drafts


def _in_other_episodes(
    project: Project, episode: OwnEpisode, recovery: Recovery, pattern: str
) -> list[recoveries.Recovery]:
    """Return the recoveries from the same error in other episodes, oldest first."""
    # The time leaves out a fork, which repeats its parent's lines with their times.
    with episode_index.current(project) as db:
        others = recoveries.elsewhere(db, pattern, episode["id"], recovery["at"])
    if not errors.is_commonplace(pattern):
        return others
    # `No such file` twice is one lesson only if it is the same file, mended in the same way.
    error = recovery["error"]
    return [other for other in others if other.error == error and other.fix == recovery["fix"]]


def is_recorded(project: Project, pattern: str) -> bool:
    """Say whether a record has the error. A retired one counts, since somebody decided that."""

    def search(db: sqlite3.Connection) -> bool:
        return any(reference.target in pattern for reference in references.to_errors(db))

    return current.read(project, search)


def _draft(
    project: Project, episode: OwnEpisode, recovery: Recovery, earlier: list[recoveries.Recovery]
) -> Draft:
    occasions = [
        _Occasion(other.date, other.episode, other.fix) for other in earlier[-_MOST_EARLIER_FIXES:]
    ]
    occasions.append(_Occasion(episodes.day(episode), episode["id"], recovery["fix"]))
    occasions.sort(key=lambda occasion: occasion.day or "")
    sessions = len(earlier) + 1
    return Draft(
        title=prose.headline(recovery["error"]),
        type="bug",
        body=_body(recovery, occasions),
        errors=[recovery["error"].removesuffix("…")],
        cites=[path for path in recovery["files"] if files.read_code(project, path)],
        sources=[occasion.episode_id for occasion in occasions],
        date=occasions[0].day,
        reason=(
            f"Agents overcame this error in {sessions} sessions."
            " Check that the fix names the cause."
        ),
    )


def _body(recovery: Recovery, occasions: list[_Occasion]) -> str:
    """Return this episode's fix, and a line for each occasion after the first."""
    fix = recovery["fix"]
    first, *repeats = occasions
    opening = f"`{recovery['command']}` fails with this error. The fix: {fix}."
    if first.fix != fix:
        opening += f" The first time it was: {first.fix}."
    lines = [opening, ""]
    for repeat in repeats:
        line = f"- [{repeat.day}] [{repeat.episode_id}]: Overcome again"
        if repeat.fix != fix:
            line += f": {repeat.fix}"
        lines.append(line + ".")
    return "\n".join(lines)
