"""What the verbs that change records share: a plan's parts, and retiring what a record replaces."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve
from teamlore.markdown import lines
from teamlore.model import names, secrets
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals import steps
from teamlore.proposals.steps import Step
from teamlore.system import git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


@dataclass(frozen=True)
class Plan:
    """A proposal's substance, before it has an author and a place in the inbox. `subject` is what it is about.

    `is_private` says that its text comes from one person's own notes. It holds all of the pending proposal
    `builds_on`, and takes its place.
    """

    kind: str
    title: str
    reason: str
    key: str
    records: Sequence[str]
    approves: Sequence[str]
    changes: Sequence[FileChange]
    path: str
    subject: str | None = None
    notes: Sequence[str] = ()
    finding: str = ""
    is_private: bool = False
    builds_on: Proposal | None = None


def newly_superseded(project: Project, db: sqlite3.Connection, step: Step) -> list[IndexedRecord]:
    """The records that the step starts to supersede. Refuses a second successor, and a cycle."""
    _refuse_crossing(project, db, step)
    before, after = map(_supersedes, step)
    this = query.by_id(db, step.old.id) if step.old else None
    named = {name: query.by_id(db, f"{step.record.shelf}:{name}") for name in after}
    rows = [named[name] or resolve.one(project, db, name) for name in after if name not in before]
    siblings = {*after, *(row.id for row in named.values() if row), this and this.id}
    for row in rows:
        if this and this.id in (row.id, *(old.id for old in graph.superseded(db, row))):
            message = Message(
                "{record} cannot supersede {other_record}: it would then supersede itself.",
                record=this.id,
                other_record=row.id,
            )
            raise TeamloreError(
                "cycle", message, Message("Propose a new record that supersedes the current one.")
            )
        rivals = {later.id for later in graph.successors(db, row)} - siblings
        if rivals:
            message = Message(
                "{record} is already superseded by {rivals}.", record=row.id, rivals=min(rivals)
            )
            raise Conflict(
                row.path,
                message,
                Message("Replace that one instead: --supersedes {rivals}", rivals=min(rivals)),
            )
    return rows


def may_link(repository: str, row: IndexedRecord) -> bool:
    """From a record of that realm. Whoever reads the link must have its target too."""
    return row.repository == repository or (not repository and row.reach == "mounted")


def refuse_link(shelf: str, repository: str, row: IndexedRecord) -> None:
    if not may_link(repository, row):
        message = Message(
            "A record on `{shelf}` cannot link to {record}, which its other readers do not have.",
            shelf=shelf,
            record=row.id,
        )
        hint = Message(
            "Leave the link out, or first: teamlore shelf copy {shelf} {other_shelf} {record}",
            shelf=row.shelf,
            other_shelf=shelf,
            record=row.id,
        )
        raise TeamloreError("separate-shelf", message, hint)


def _refuse_crossing(project: Project, db: sqlite3.Connection, step: Step) -> None:
    record, before = step.record, {link.target for link in step.old.links} if step.old else ()
    for link in (link for link in record.links if not link.by_path and link.target not in before):
        if row := query.by_id(db, f"{record.shelf}:{link.target}") or query.by_id(db, link.target):
            refuse_link(record.shelf, steps.repository(project, record), row)
    if steps.repository(project, record) and set(record.cites) - set(
        step.old.cites if step.old else ()
    ):
        message = Message(
            "The shelf `{shelf}` serves other repositories too, so it cannot cite this one's code.",
            shelf=record.shelf,
        )
        raise TeamloreError(
            "separate-shelf", message, Message("Leave out --cite. --path GLOB works everywhere.")
        )


def _supersedes(record: StoredRecord | None) -> list[str]:
    return [link.target for link in record.links if link.relation == "supersedes"] if record else []


def retirements(
    project: Project, staged: StagedFiles, rows: Sequence[IndexedRecord], repository: str
) -> list[Step]:
    """On a shelf that is only read, or in another realm, the successor's `supersedes` alone deprecates a record."""
    live = (
        steps.editable_record(project, staged, row, repository)
        for row in rows
        if row.stated_status != "deprecated"
    )
    return [Step(old, steps.writer(project, old).retired(old, staged.at)) for old in live if old]


def private_among(project: Project, rows: Sequence[IndexedRecord]) -> list[IndexedRecord]:
    """Return the records that only this person has: personal ones, outside ones, and those that git ignores."""
    ours = [row.path for row in rows if row.reach == "project"]
    ignored = set(git.ignored(project, ours)) if ours else set()
    return [row for row in rows if row.reach in ("outside", "personal") or row.path in ignored]


def heading_notes(project: Project, staged: StagedFiles, step: Step) -> list[str]:
    """An entry is served with the headings above it, which its diff need not show."""
    record = step.new
    if not record or not record.raw.is_entry:
        return []
    for filed in staged.records(steps.writer(project, record).shelf, record.path):
        heading = filed.raw.section
        is_new_there = (
            not step.old or step.old.review != "approved" or step.old.raw.section != heading
        )
        if filed.id == record.id and heading and is_new_there:
            return [
                Message(
                    "{record} stands under the heading “{heading}”, which agents get with it.",
                    record=record.id,
                    heading=heading,
                )
            ]
    return []


def new_texts(changes: Sequence[FileChange]) -> list[str]:
    """The lines that each change brings in. A line that only moves to another file is not new."""
    known = {line for change in changes for line in decode_loosely(change.old).split("\n")}
    return [lines.without(decode_loosely(change.new), known) for change in changes]


def refuse_secrets(changes: Sequence[FileChange]) -> None:
    """Only in new lines, so that a proposal can take an existing secret out.

    Each file is scanned whole, since an old line may be what names a new value as a secret.
    """
    for change, new_text in zip(changes, new_texts(changes), strict=True):
        text, new_lines = decode_loosely(change.new), new_text.split("\n")
        for kind, start in secrets.found_in(text) if new_text.strip() else ():
            line = text.count("\n", 0, start)
            if new_lines[line]:
                raise secrets.refusal(Message("Line {line} of the record", line=line + 1), kind)


def key_of(kind: str, changes: Sequence[FileChange]) -> str:
    diffs = [
        lines.unified(decode_loosely(change.old), decode_loosely(change.new), 0)
        for change in changes
    ]
    kept = [line for diff in diffs for line in diff.split("\n") if not line.startswith("@@")]
    return names.short_hash(kind, *(change.path for change in changes), *kept)


def key_of_steps(kind: str, made: Sequence[Step]) -> str:
    """From the records alone, since a changelog's or a backup's date is no part of what is proposed."""
    changes = []
    for old, new in made:
        before, after = (
            f"{r.raw.text}{r.raw.json_half}".encode() if r else None for r in (old, new)
        )
        if old and new and old.path != new.path:
            changes += [FileChange(old.path, before, None), FileChange(new.path, None, after)]
        elif before != after:
            changes.append(FileChange(Step(old, new).record.path, before, after))
    return key_of(kind, changes)
