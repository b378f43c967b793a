"""Gathers all that a person needs in order to confirm or retire a doubted record in one step."""

import hashlib
import sqlite3
from dataclasses import dataclass

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.doubt.evidence import Doubt
from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import survey, views
from teamlore.model import citation, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import confirm, retire, submit
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.review import confirmations, doubted_code, preview
from teamlore.proposals.review.file_diffs import Diff
from teamlore.proposals.review.preview import Preview
from teamlore.store import inbox
from teamlore.system import actors, files
from teamlore.system.project import Project

CONFIRM = "confirm"
RETIRE = "retire"
_CODE_IS_GONE = Message("Code that it cites is gone. Edit it to cite other code, or retire it.")


@dataclass(frozen=True)
class Offer:
    """What a verdict would write, or else the `obstacle` to it."""

    preview: Preview | None = None
    obstacle: str = ""


@dataclass(frozen=True)
class Case:
    """One record in high doubt. `title`, `description` and `text` are without secrets.

    Nothing is offered while proposals about it are `pending`, or if its shelf `is_read_only`.
    `version` changes when the record does, or the code, or anything else that a verdict rests on.
    """

    record: views.Record
    line: int
    title: str
    description: str
    text: str
    version: str
    evidence: list[str]
    code: list[Diff]
    pending: list[Proposal]
    is_read_only: bool
    confirming: Offer
    retiring: Offer


@dataclass(frozen=True)
class Queue:
    """The records of `list --doubtful`. `case` is that of the one at `position`, if any."""

    records: list[IndexedRecord]
    position: int = 0
    case: Case | None = None


def queue(project: Project, chosen: str) -> Queue:
    """Return the queue, opened at the record with this id, or else at the first."""

    def read_queue(verifier: Verifier, db: sqlite3.Connection) -> Queue:
        checker = FreshnessChecker(project, verifier)
        records = [record for record in survey.listed(db) if checker.is_in_high_doubt(db, record)]
        if not records:
            return Queue(records)
        ids = [record.id for record in records]
        position = ids.index(chosen) if chosen in ids else 0
        return Queue(records, position, _case(verifier, db, records[position]))

    return views.read(project, read_queue, verify.WHILE_LISTING)


def _case(verifier: Verifier, db: sqlite3.Connection, record: IndexedRecord) -> Case:
    project = verifier.project
    # The version comes first, so that a change while the rest is gathered refuses the yes.
    version = version_of(verifier, db, record)
    pending = _pending_about(project, record)
    staged = steps.staged_files(project, db)
    is_read_only = steps.editable_record(project, staged, record, record.repository) is None
    confirming = Offer()
    retiring = Offer()
    if not pending and not is_read_only:
        confirming = _offer(verifier, db, record, CONFIRM)
        retiring = _offer(verifier, db, record, RETIRE)

    if confirming.preview and confirming.preview.confirmations:
        (confirmation,) = confirming.preview.confirmations
        text = confirmation.text
        code = confirmation.code
    else:
        text = confirmations.text_of(record.title, query.body(db, record))
        code = doubted_code.of_citations(verifier, record)
    doubts = high_doubts(verifier, db, record)
    return Case(
        record=views.record(verifier, db, record),
        line=record.line,
        title=secrets.redacted(record.title),
        description=secrets.redacted(query.fields_of(db, record).description),
        text=text,
        version=version,
        evidence=[secrets.redacted(doubt.reason) for doubt in doubts],
        code=code + doubted_code.beyond(project, doubts, code),
        pending=pending,
        is_read_only=is_read_only,
        confirming=confirming,
        retiring=retiring,
    )


def _offer(
    verifier: Verifier, db: sqlite3.Connection, record: IndexedRecord, verdict: str
) -> Offer:
    project = verifier.project
    try:
        planned = plan(verifier, db, record, verdict, is_for_show=True)
        proposal = submit.make_proposal(project, planned, actors.person(project))
    except TeamloreError as error:
        if error.code == "bad-citation":
            return Offer(obstacle=_CODE_IS_GONE)
        return Offer(obstacle=error.message)
    shown = preview.of_the_change(verifier, db, proposal)
    if shown.obstacle:
        return Offer(obstacle=shown.obstacle)
    return Offer(shown)


def plan(
    verifier: Verifier,
    db: sqlite3.Connection,
    record: IndexedRecord,
    verdict: str,
    is_for_show: bool = False,
) -> Plan:
    """Return what `confirm` or `retire` would propose for a live record."""
    if verdict == CONFIRM:
        return confirm.plan_confirmation(
            verifier, db, [record.id], confirm.USUAL_REASON, keeps_code=not is_for_show
        )
    planned = retire.plan_retirement(verifier, db, record.id, delete=False, reason=None)
    if isinstance(planned, Duplicate):
        raise TeamloreError("conflict", Message("{record} is retired already.", record=record.id))
    return planned


def high_doubts(verifier: Verifier, db: sqlite3.Connection, record: IndexedRecord) -> list[Doubt]:
    doubts = FreshnessChecker(verifier.project, verifier).doubts(db, record)
    return [doubt for doubt in doubts if doubt.level == "high"]


def version_of(verifier: Verifier, db: sqlite3.Connection, record: IndexedRecord) -> str:
    project = verifier.project
    view = views.record(verifier, db, record)
    paths = {record.path, *(doubt.path for doubt in view.doubts)}
    for cited in view.citations:
        paths.add(cited.path)
        if place := cited.now or cited.renamed_to:
            paths.add(citation.parse(place).path)
    facts = (
        view,
        query.body(db, record),
        vars(query.fields_of(db, record)),
        [proposal.id for proposal in _pending_about(project, record)],
        project.branch(),
        project.settings.review,
    )
    digest = hashlib.sha256(ascii(facts).encode())
    for path in sorted(paths):
        digest.update(hashlib.sha256(files.read_code(project, path) or b"").digest())
    return digest.hexdigest()


def _pending_about(project: Project, record: IndexedRecord) -> list[Proposal]:
    return [proposal for proposal in inbox.pending(project) if record.id in proposal.records]
