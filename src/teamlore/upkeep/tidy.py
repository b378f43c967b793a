"""Turns findings into proposals: one for each mechanical kind, and the most pressing others."""

import dataclasses
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import tokens
from teamlore.lookup import views
from teamlore.model.errors import TeamloreError
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.proposals import reject, secret_check, submit
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.store import apply, inbox
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.upkeep import keys, run
from teamlore.upkeep.agenda import Agenda, Task, draw_up
from teamlore.upkeep.codes import MODULES, refuse_unknown
from teamlore.upkeep.findings import constraint_broken
from teamlore.upkeep.scope import USUAL_DAYS, Scope, within

# A broken constraint has no fix here, and finding one means reading all the code.
_MODULES = [module for module in MODULES if module is not constraint_broken]
# The default of `--limit`.
USUAL_LIMIT = 10
# How many questions a run asks, unless `--code` picks a kind.
_MOST_QUESTIONS = 3
# After one of these, the next proposal would fail too.
_FATAL_ERRORS = ("inbox-full", "read-only", "disk-full", "busy")


@dataclass(frozen=True)
class Offered:
    """One proposal. `id` is None in a dry run, and `findings` is how many it mends."""

    id: str | None
    state: str
    kind: str
    code: str
    title: str
    reason: str
    records: list[str]
    path: str
    findings: int


@dataclass(frozen=True)
class Tidied:
    """`questions` need a person's judgement first.

    `omitted` counts the fixes and questions that are left for a later run.
    """

    proposals: list[Offered]
    questions: list[Finding]
    omitted: int


def tidy(
    project: Project,
    days: int = USUAL_DAYS,
    dry_run: bool = False,
    limit: int = USUAL_LIMIT,
    codes: Sequence[str] = (),
) -> Tidied:
    """Propose every mechanical repair, and at most `limit` other fixes."""
    refuse_unknown(codes)

    def make_agenda(scope: Scope) -> Agenda:
        findings = run.run_checks(scope, _MODULES).findings
        return draw_up(scope, run.with_codes(findings, codes))

    agenda = within(project, make_agenda, days)
    if not dry_run:
        _withdraw_outdated(project, agenda, codes)

    offers = _Offers(project, dry_run)
    offers.offer_repairs(agenda.repairs)
    offers.offer_fixes(agenda.fixes, limit)

    most_questions = limit if codes else _MOST_QUESTIONS
    asked = agenda.questions[:most_questions]
    unasked = agenda.questions[most_questions:]
    return Tidied(
        proposals=offers.proposals,
        questions=[question.public() for question in asked],
        omitted=offers.postponed + len(unasked),
    )


def _withdraw_outdated(project: Project, agenda: Agenda, codes: Sequence[str]) -> None:
    """Remove an earlier run's proposals whose findings have changed or gone."""
    if agenda.is_merging:
        codes = ["conflict-markers"]
    current_keys = {task.key for task in agenda.repairs + agenda.fixes}
    with apply.writing(project):
        for proposal in inbox.pending(project):
            if not proposal.finding or proposal.revised or proposal.key in current_keys:
                continue
            if codes and proposal.finding not in codes:
                continue
            # It may come from a run with other `--days`.
            if proposal.finding == "stale" and reject.still_fits(project, proposal):
                continue
            inbox.remove(project, proposal.id)


class _Offers:
    """The proposals of one run, which must not get in each other's way."""

    def __init__(self, project: Project, dry_run: bool) -> None:
        self._project = project
        self._dry_run = dry_run
        self._proposer = actors.proposer(project)
        self.proposals: list[Offered] = []
        self.postponed = 0

    def offer_repairs(self, tasks: list[Task]) -> None:
        for task in tasks:
            if task.kind.waits_for_others and self.proposals:
                self.postponed += 1
            else:
                self._offer(task)

    def offer_fixes(self, tasks: list[Task], limit: int) -> None:
        """Offer the first `limit` fixes that can be made now, and at most one for a record."""
        leaving = {task.first.record for task in tasks if task.first.fix in keys.RETIRING_FIXES}
        busy: set[str] = set()
        room = limit
        for task in tasks:
            subjects = _subjects(task)
            if room <= 0 or subjects & busy or self._must_wait(task, leaving):
                self.postponed += 1
            elif self._offer(task):
                room -= 1
                busy |= subjects

    def _must_wait(self, task: Task, leaving: set[str | None]) -> bool:
        finding = task.first
        # A link is of no use until it is settled that its target stays.
        if finding.fix == "link" and leaving.intersection(finding.related):
            return True
        if task.kind.waits_for_others:
            return any(finding.record in proposal.records for proposal in self.proposals)
        return False

    def _offer(self, task: Task) -> bool:
        """Propose the task's change, and say whether that came to a proposal."""
        try:
            if self._dry_run:
                proposal = self._rehearse(task)
            else:
                proposal = self._submit(task)
        except TeamloreError as error:
            if error.code in _FATAL_ERRORS:
                raise
            notice = Message(
                "No fix for {path} [{code}]: {error}",
                path=task.first.path,
                code=task.first.code,
                error=error,
            )
            self._project.notify(notice)
            return False
        if proposal.state == "rejected-before":
            return False
        self.proposals.append(proposal)
        return True

    def _rehearse(self, task: Task) -> Offered:
        plan = _plan(self._project, task, verify.WHILE_SEARCHING)
        # A dry run must not promise what a real one would refuse.
        secret_check.refuse_secrets(plan)
        return _describe(task, plan, proposal_id=None, state="dry-run")

    def _submit(self, task: Task) -> Offered:
        with apply.writing(self._project):
            plan = _plan(self._project, task, verify.WHILE_LISTING)
            receipt = submit.submit(self._project, plan, self._proposer)
        return _describe(task, plan, proposal_id=receipt.proposal, state=receipt.state)


def _subjects(task: Task) -> set[str]:
    """Return the ids of the records that a fix changes, or its finding's key if there are none."""
    finding = task.first
    subjects = {finding.record or finding.key}
    if finding.fix == "merge":
        subjects.update(finding.related)
    return subjects


def _plan(project: Project, task: Task, seconds: float) -> Plan:
    """Plan the task on a fresh snapshot, since an earlier task may have written to the files."""

    def plan_on_snapshot(verifier: Verifier, db: sqlite3.Connection) -> Plan:
        with tokens.counter(project) as count_tokens:
            scope = Scope(project, db, verifier, count_tokens)
            staged = steps.staged_files(project, db, task.first.message)
            if task.kind.plan_all:
                return task.kind.plan_all(scope, staged, task.findings)
            assert task.kind.plan_one
            return task.kind.plan_one(scope, staged, task.first)

    plan = views.read(project, plan_on_snapshot, seconds)
    return dataclasses.replace(plan, key=task.key, finding=task.first.code)


def _describe(task: Task, plan: Plan, proposal_id: str | None, state: str) -> Offered:
    return Offered(
        id=proposal_id,
        state=state,
        kind=plan.kind,
        code=task.first.code,
        title=plan.title,
        reason=plan.reason,
        records=list(dict.fromkeys(plan.records)),
        path=plan.path,
        findings=len(task.findings),
    )
