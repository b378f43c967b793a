"""Confirms or retires a doubted record in one step, for a person who has been shown its case."""

import dataclasses
import functools
import sqlite3
from dataclasses import dataclass, field

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.lookup import views
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals import accept, propose, submit, undo
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.receipt import Receipt, read_record
from teamlore.proposals.review import doubt_case
from teamlore.store import apply, inbox
from teamlore.system import actors
from teamlore.system.project import Project


@dataclass(frozen=True)
class Settled:
    """A verdict that was written, on this `version` of a case. `change` is what `undo` takes.

    With `awaits_merge`, the pull request is the review, so no approval was written.
    """

    record: str
    title: str
    verdict: str
    version: str
    change: str
    awaits_merge: bool = False
    warnings: list[str] = field(default_factory=list)


def settle(project: Project, record_id: str, verdict: str, version: str) -> Settled:
    """Propose and accept at once. If that fails, nothing is left in the inbox."""
    with apply.writing(project):
        planning = functools.partial(_plan, record_id=record_id, verdict=verdict, version=version)
        plan = views.read(project, planning, verify.WHILE_LISTING)
        receipt = submit.submit(project, plan, actors.person(project))
        assert receipt.proposal
        settled = Settled(record_id, plan.title, verdict, version, change=receipt.proposal)
        if receipt.state == "written":
            return dataclasses.replace(settled, awaits_merge=True, warnings=receipt.warnings)
        proposal = inbox.get(project, receipt.proposal)

    verdicts = accept.accept(project, [proposal])
    if verdicts.conflicts:
        (refusal,) = verdicts.conflicts
        if refusal.stays_pending:
            with apply.writing(project):
                inbox.remove(project, proposal.id)
        raise TeamloreError(refusal.code, refusal.message, refusal.hint)
    (accepted,) = verdicts.accepted
    return dataclasses.replace(settled, change=accepted.change, warnings=verdicts.warnings)


def _plan(
    verifier: Verifier, db: sqlite3.Connection, record_id: str, verdict: str, version: str
) -> Plan:
    record = query.by_id(db, record_id)
    if record is None or not doubt_case.high_doubts(verifier, db, record):
        message = Message("{record} is no longer in high doubt.", record=record_id)
        raise TeamloreError("not-found", message)
    changed = Conflict(
        record.path,
        Message("“{title}” or its code changed after it was shown.", title=record.title),
    )
    if doubt_case.version_of(verifier, db, record) != version:
        raise changed
    plan = doubt_case.plan(verifier, db, record, verdict)
    # Planning reads the files anew, and so may have met an edit that came just now.
    if doubt_case.version_of(verifier, db, record) != version:
        raise changed
    return plan


def take_back(project: Project, settled: Settled) -> undo.Undone:
    """Undo a verdict, which puts the record back in doubt. Its proposal is not queued again."""
    return undo.undo(project, undo.find(project, settled.change))


def replace(project: Project, record_id: str, title: str, body: str) -> Receipt:
    """Propose a successor for a record on a read-only shelf. It cites the code that is left."""
    old = read_record(project, record_id)
    if old is None:
        message = Message("{record} went away a moment ago.", record=record_id)
        raise TeamloreError("not-found", message)
    places = [cited.now or cited.renamed_to for cited in old.citations]
    cites = [place for place in places if place]
    draft = Draft(title=title, body=body, cites=cites, supersedes=[record_id])
    return propose.propose(project, draft, by=actors.person(project))
