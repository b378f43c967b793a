"""What an episode's errors propose: a sighting of a known one, or a record of one that has now been overcome twice."""

import dataclasses
import functools
import re
import sqlite3
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import current, errors, query, recoveries, references
from teamlore.index import episodes as index
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import resolve, views
from teamlore.markdown import prose
from teamlore.model import dates
from teamlore.model import episode as episodes
from teamlore.model.episode import Episode
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft, Sighting
from teamlore.proposals import propose, submit
from teamlore.proposals.planning import changed_record, steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply, inbox
from teamlore.system import files
from teamlore.system.project import Project

_MOST = 3
_SAME_WORK_HOURS = 1
_BY = "process:reflect"


def proposed(project: Project, episode: Episode) -> list[Receipt]:
    """Running it again for the same episode proposes nothing more.

    They quote a private transcript, so they wait for a yes in pull-request mode too.
    """
    receipts = []
    for make in [*_sightings(project, episode), *_bugs(project, episode)][:_MOST]:
        try:
            receipts.append(make())
        except TeamloreError as error:
            project.notify(f"A lesson was not proposed: {error}")
    return [receipt for receipt in receipts if receipt.state in ("pending", "observed")]


def _explaining(db: sqlite3.Connection, text: str) -> list[IndexedRecord]:
    form = errors.form(text)
    return [
        found.record
        for found in references.of_kind(db, "error")
        if found.target in form and not found.record.repository
    ]


def _sightings(project: Project, episode: Episode) -> Iterator[Callable[[], Receipt]]:
    met = "\n".join(event["content"] for event in episode["events"] if event["type"] == "error")
    day = episodes.day(episode) or dates.now()[:10]

    def new_to(db: sqlite3.Connection) -> list[str]:
        # A record that was written just after the error, and so because of it, has not seen it recur.
        rows = (
            row for row in _explaining(db, met) if not _is_later(query.whole_text(db, row), episode)
        )
        return list(
            dict.fromkeys(row.id for row in rows if episode["id"] not in query.whole_text(db, row))
        )

    for name in current.read(project, new_to) if met else ():
        yield functools.partial(
            _sighted,
            project,
            name,
            Sighting(day, episode["host"], f"The error came up again, in {episode['id']}."),
        )


def _is_later(text: str, episode: Episode) -> bool:
    made = re.search(r'(?:generated|"verified"):.*?at"?: ?"?([\dT:-]+Z)', text)
    last = max(event["timestamp"] for event in episode["events"] if event["type"] == "error")
    until, at = episodes.moment(last), made and episodes.moment(made[1])
    return bool(until and at and until <= at <= until + timedelta(hours=_SAME_WORK_HOURS))


def _sighted(project: Project, name: str, sighting: Sighting) -> Receipt:
    def plan(code: Verifier, db: sqlite3.Connection) -> Plan | Duplicate:
        staged = steps.staged_files(project, db, "An agent met this record's error again.")
        old = steps.record_to_change(project, staged, resolve.one(project, db, name))
        new = steps.writer_for(project, old).edited(
            old, Draft(sightings=[sighting], frequency=old.frequency + 1), staged.at
        )
        change = changed_record.plan_change(code, db, staged, old, new)
        if isinstance(change, Duplicate):
            return change
        return dataclasses.replace(change, state="observed")

    with apply.writing(project):
        planned = views.read(project, plan, verify.WHILE_LISTING)
        return submit.submit(project, planned, _BY, is_private=True)


def _bugs(project: Project, episode: Episode) -> Iterator[Callable[[], Receipt]]:
    asked = {
        proposal.title
        for proposal in (*inbox.pending(project, everywhere=True), *inbox.every_rejected(project))
    }
    for recovery in episode["recoveries"]:
        error, pattern = recovery["error"], errors.pattern(recovery["error"])
        if not recovery["fix"] or not pattern or prose.headline(error) in asked:
            continue
        # A fork repeats its parent's lines, with their times.
        with index.current(project) as db:
            earlier = recoveries.elsewhere(db, pattern, episode["id"], recovery["at"])
        # `No such file` twice is one lesson only if it is the same file, mended in the same way.
        earlier = [
            row
            for row in earlier
            if not errors.is_commonplace(pattern)
            or (row.error, row.fix) == (error, recovery["fix"])
        ]
        is_known = any(prose.headline(row.error) in asked for row in earlier) or current.read(
            project, functools.partial(_is_recorded, pattern)
        )
        if earlier and not is_known:
            asked.add(prose.headline(error))
            draft = _draft(project, episode, recovery, earlier)
            yield functools.partial(propose.propose, project, draft, _BY, is_private=True)


def _is_recorded(pattern: str, db: sqlite3.Connection) -> bool:
    """Also by a record that has been retired, which somebody decided."""
    return any(found.target in pattern for found in references.to_errors(db))


def _draft(
    project: Project, episode: Episode, recovery: dict[str, Any], earlier: list[recoveries.Recovery]
) -> Draft:
    fixes = [
        *((row.date, row.episode, row.fix) for row in earlier[-3:]),
        (episodes.day(episode), episode["id"], recovery["fix"]),
    ]
    fixes.sort(key=lambda fix: fix[0] or "")
    lines = [f"`{recovery['command']}` fails with this error. The fix: {recovery['fix']}.", ""]
    lines += [
        f"- [{day}] [{name}]: Overcome again{f': {fix}' * (fix != recovery['fix'])}."
        for day, name, fix in fixes[1:]
    ]
    lines[0] += f" The first time it was: {fixes[0][2]}." * (fixes[0][2] != recovery["fix"])
    return Draft(
        title=prose.headline(recovery["error"]),
        type="bug",
        body="\n".join(lines),
        errors=[recovery["error"].removesuffix("…")],
        cites=[path for path in recovery["files"] if files.read_code(project, path)],
        sources=[name for _, name, _ in fixes],
        date=fixes[0][0],
        reason=f"Agents overcame this error in {len(earlier) + 1} sessions. Check that the fix names the cause.",
    )
