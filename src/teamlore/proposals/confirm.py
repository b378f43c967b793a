"""Proposes that records are still true, which renews their citations and their approval."""

import functools
import sqlite3
from collections.abc import Sequence

from teamlore.briefs.freshness import FreshnessChecker, claim_of
from teamlore.citations import cite, kept, owner_mark, verify
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import Worktree
from teamlore.doubt import judge
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.doubt.uncited import gone_paths
from teamlore.index.query import Filter
from teamlore.lookup import resolve, views
from teamlore.lookup.records import doubtful
from teamlore.model import citation, names
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import approvals, citing, drafts, renamed_symbols, submit, trials
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.receipt import Receipt
from teamlore.store import apply
from teamlore.system import actors
from teamlore.system.project import Project

USUAL_REASON = Message("Renews citations and approval.")


def confirm(
    project: Project, wanted: Sequence[str], reason: str | None = None, by: str | None = None
) -> Receipt:
    """Make one proposal for all the records. One that cannot be renewed is left out."""
    reason = drafts.validate_reason(reason) or USUAL_REASON
    author = by or actors.proposer(project)
    with apply.writing(project):
        plan = views.read(
            project,
            functools.partial(plan_confirmation, wanted=wanted, reason=reason),
            verify.WHILE_LISTING,
        )
        receipt = submit.submit(project, plan, author)
    return trials.added_to(receipt, project, plan)


def doubtful_ids(project: Project) -> list[str]:
    """Return the ids of the records in high doubt. It is an error if there are none."""
    ids = [record.id for record in doubtful(project, Filter())]
    if not ids:
        raise TeamloreError("not-found", Message("No record is in high doubt."))
    return ids


def plan_confirmation(
    verifier: Verifier,
    db: sqlite3.Connection,
    wanted: Sequence[str],
    reason: str,
    keeps_code: bool = True,
) -> Plan:
    """Without `keeps_code`, nothing is added to git's objects, so the plan is only fit to show."""
    project = verifier.project
    targets = [resolve.target(project, db, name) for name in wanted]
    worktree = Worktree(project)
    staged = steps.staged_files(project, db, reason)
    renewals = []
    refusals = []
    notes = []
    for indexed in dict.fromkeys(targets):
        try:
            record = steps.record_to_change(project, staged, indexed)
            renewal = _renew_record(verifier, worktree, record, keeps_code)
            doubts = FreshnessChecker(project, verifier).doubts(db, indexed)
            # Low doubt in a record that cites nothing is a passing mention, and needs no answer.
            doubts = [doubt for doubt in doubts if doubt.cited or doubt.level == "high"]
            doubts += gone_paths.unanswered(verifier, claim_of(db, indexed))
            renewals.append(_with_doubts_settled(verifier, renewal, doubts, staged.at))
            notes += renamed_symbols.old_name_notes(verifier, record)
        except TeamloreError as error:
            refusals.append(error)
    if not renewals:
        raise refusals[0]

    steps.stage(project, staged, renewals)
    records = [step.record for step in renewals]
    for record in records:
        # A file that does not change is still part of the proposal, since a yes approves it.
        staged.put_data(record.path, staged.data(record.path))
    ids = [record.id for record in records]
    texts = [record.raw.text + record.raw.json_half for record in records]
    left_out = [Message("Left out: {refusal}", refusal=refusal) for refusal in refusals]
    return Plan(
        kind="confirm",
        title=_title(records),
        reason=reason,
        key=names.short_hash("confirm", *texts),
        records=ids,
        approves=ids,
        changes=staged.changes(unchanged_too=True),
        path=records[0].path,
        subject=records[0].id,
        notes=notes,
        warnings=[*notes, *left_out],
    )


def _title(records: Sequence[StoredRecord]) -> str:
    first, *others = records
    if others:
        return f"{first.title}, and {len(others)} more"
    return first.title


def _renew_record(
    verifier: Verifier, worktree: Worktree, record: StoredRecord, keeps_code: bool
) -> Step:
    if approvals.has_unseen_secret(Step(record, record)):
        message = Message(
            "{record} holds what looks like a secret, so it cannot be shown whole or approved.",
            record=record.id,
        )
        hint = Message("Take it out first, with: teamlore edit {record}", record=record.id)
        raise TeamloreError("secret", message, hint)
    cites = [
        _renew_citation(verifier, worktree, record, cited, keeps_code) for cited in record.cites
    ]
    return Step(record, steps.writer_for(verifier.project, record).recited(record, cites))


def _with_doubts_settled(verifier: Verifier, renewal: Step, doubts: list[Doubt], at: str) -> Step:
    """Answer each doubt that no new fingerprint would end."""
    record = renewal.record
    answers = [
        judge.settlement(verifier.project, doubt)
        for doubt in doubts
        if _outlasts_the_renewal(doubt, record)
    ]
    if not answers:
        return renewal
    draft = Draft(observe=" ".join(dict.fromkeys(answers)))
    return Step(renewal.old, steps.writer_for(verifier.project, record).edited(record, draft, at))


def _outlasts_the_renewal(doubt: Doubt, renewed: StoredRecord) -> bool:
    if doubt.cited is None:
        return True
    return doubt.is_compared and doubt.cited in renewed.cites


def _renew_citation(
    verifier: Verifier, worktree: Worktree, record: StoredRecord, cited: Citation, keeps_code: bool
) -> Citation:
    """Return a citation of the code where it is now. Raise if it is gone."""
    verdict = verifier.verdict(cited, record.path)
    if verdict.renamed_to:
        return renamed_symbols.followed(verifier, record, cited)
    if verdict.state == "missing":
        message = citing.describe_outdated(record.id, cited, verdict.reason)
        command = citation.to_replace(record.id, cited)
        hint = Message("Retire it, or cite other code: {command}", command=command)
        raise TeamloreError("bad-citation", message, hint)
    if verdict.now is None:
        notice = Message(
            "{record}: {cited} stays as it is, because {reason}.",
            record=record.id,
            cited=cited,
            reason=verdict.reason,
        )
        verifier.project.notify(notice)
        return cited
    renewed = cite.cite_at(worktree, citation.parse(verdict.now))
    if verdict.state == "holds" and _needs_no_renewal(verifier, record, cited, renewed):
        return cited
    if keeps_code:
        kept.keep(worktree, renewed)
    return renewed


def _needs_no_renewal(
    verifier: Verifier, record: StoredRecord, cited: Citation, renewed: Citation
) -> bool:
    """Say whether a citation that holds can keep its line, which then conflicts with no branch."""
    if not cited.fingerprint or str(renewed) != str(cited):
        return False
    if owner_mark.read(renewed) != owner_mark.read(cited):
        return False
    # If what the code rests on has changed, only a new fingerprint ends the doubt.
    claim = Claim(record.path, f"{record.title}\n{record.body}", [cited], record.id)
    return not judge.doubts(verifier, claim) and not verifier.gave_up
