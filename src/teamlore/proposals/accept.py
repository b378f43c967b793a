"""A person's yes: lock, load, refit, approve, write, report."""

import contextlib
import functools
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.constraints import catches
from teamlore.index import current, query
from teamlore.lookup import views
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.model.shelf import Mount
from teamlore.proposals import approvals, citing, refit, secret_check, writing
from teamlore.proposals.planning import steps
from teamlore.proposals.refit import Refitted
from teamlore.proposals.review import constraint_changes
from teamlore.store import apply, branches, inbox
from teamlore.system import actors
from teamlore.system.project import Project


@dataclass(frozen=True)
class Accepted:
    """A proposal that was written.

    `change` is the id that `undo` takes, and `reach` is that of the record's shelf.
    On a mounted shelf, the command `push` sends `branch`.
    `confirms` has the id of each record of a confirmation.
    """

    proposal: str
    change: str
    kind: str
    title: str
    record: str
    path: str
    reach: str = "project"
    branch: str | None = None
    push: str | None = None
    confirms: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Refusal:
    """A proposal that could not be written, with the error that stopped it."""

    proposal: str
    path: str
    code: str
    message: str
    hint: str
    title: str = ""
    kind: str = ""

    @property
    def stays_pending(self) -> bool:
        return not self.message.endswith(apply.STILL_DUE)


@dataclass(frozen=True)
class Verdicts:
    accepted: list[Accepted] = field(default_factory=list)
    conflicts: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def accept(project: Project, proposals: Sequence[Proposal]) -> Verdicts:
    """Write the proposals one by one, and report those that no longer fit.

    Pass them as the person saw them, so that a yes cannot land on other content.
    """
    by = actors.person(project)
    verdicts = Verdicts()
    citing_paths: set[str] = set()
    with apply.writing(project):
        for proposal in proposals:
            try:
                citing_paths |= _accept_one(project, proposal, by, verdicts)
            except TeamloreError as error:
                verdicts.conflicts.append(_refusal(proposal, error))
    if citing_paths:
        _judge_ahead(project, citing_paths)
    return verdicts


def _accept_one(project: Project, seen: Proposal, by: str, verdicts: Verdicts) -> set[str]:
    """Write one proposal, and return the files of those of its records that cite code."""
    proposal = _load(project, seen)
    refitted, losses = current.read(project, functools.partial(_refit, project, proposal))

    approving_steps = approvals.approve(project, refitted, by)
    steps.stage(project, refitted.staged, approving_steps)

    changes = refitted.staged.changes()
    change = writing.write_proposal(project, proposal, changes, by)
    for _proposed, (old, new) in refitted.steps:
        if old and new and old.id != new.id:
            catches.note_rename(project, old.id, new.id)

    verdicts.accepted.append(_report(project, refitted, change))
    verdicts.warnings.extend(_warnings(project, refitted, changes))
    verdicts.warnings.extend(constraint_changes.after_a_yes(loss) for loss in losses)
    return {step.record.path for step in refitted.vouched_steps if step.record.cites}


def _refit(
    project: Project, proposal: Proposal, db: sqlite3.Connection
) -> tuple[Refitted, list[constraint_changes.Loss]]:
    refitted = refit.refit_on(project, db, proposal)
    return refitted, constraint_changes.losses(project, db, refitted)


def _judge_ahead(project: Project, paths: set[str]) -> None:
    """Work out the records' doubt now, so that the first prompt hook to send them is quick."""

    def judge(verifier: Verifier, db: sqlite3.Connection) -> None:
        records = [record for record in query.cited(db) if record.path in paths]
        FreshnessChecker(project, verifier).judge_ahead(db, records)

    # The records are written, and whoever reads them next reports what is wrong with the index.
    with contextlib.suppress(TeamloreError):
        views.read(project, judge)


def _load(project: Project, seen: Proposal) -> Proposal:
    """Return the pending proposal, provided that it is still the one that the person saw."""
    if inbox.get(project, seen.id) != seen:
        message = Message("The proposal was revised after it was shown.")
        raise Conflict(seen.path, message, Message("Review it again."))
    # It was checked when it was made, but the inbox is a folder that anything can write to.
    secret_check.refuse_secrets(seen)
    return seen


def _report(project: Project, refitted: Refitted, change: Change) -> Accepted:
    proposal = refitted.proposal
    record_id = ""
    if refitted.subject:
        record_id = refitted.subject.id
    elif proposal.records:
        record_id = proposal.records[0]

    shelf = writing.separate_shelf(project, [refitted.path])
    branch = None
    push = None
    if isinstance(shelf, Mount):
        branch = branches.name_for(proposal.title, proposal.id)
        push = branches.push_command(project.at(shelf.clone), branch)
    return Accepted(
        proposal=proposal.id,
        change=change.id,
        kind=proposal.kind,
        title=proposal.title,
        record=record_id,
        path=refitted.path,
        reach=shelf.reach if shelf else "project",
        branch=branch,
        push=push,
        confirms=list(proposal.records) if proposal.kind == "confirm" else [],
    )


def _warnings(project: Project, refitted: Refitted, changes: Sequence[FileChange]) -> list[str]:
    vouched = refitted.vouched_steps
    warnings = writing.ignored_warnings(project, changes)
    warnings += approvals.heading_warnings(project, refitted.staged, vouched)
    warnings += approvals.secret_warnings(vouched)
    with Verifier(project) as verifier:
        warnings += citing.outdated_warnings(verifier, [step.record for step in vouched])
    return warnings


def _refusal(proposal: Proposal, error: TeamloreError) -> Refusal:
    path = error.path if isinstance(error, Conflict) else proposal.path
    return Refusal(
        proposal.id, path, error.code, error.message, error.hint, proposal.title, proposal.kind
    )
