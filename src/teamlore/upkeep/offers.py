"""Makes the proposals of one run of `tidy`, so that none gets in the way of another."""

import dataclasses
import functools
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.citations import verify
from teamlore.index import current
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import submit
from teamlore.proposals.clashes import Clashes
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.store import apply, inbox
from teamlore.system.project import Project
from teamlore.upkeep import keys
from teamlore.upkeep.agenda import Task
from teamlore.upkeep.scope import Scope, within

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


class Offers:
    """The proposals of one run. They and the `pending` ones can be accepted in any order.

    `postponed` counts the tasks that are left for a later run, and `waits_for` has the id of each
    earlier proposal that is in the way of one.
    """

    def __init__(
        self, project: Project, by: str, pending: Sequence[Proposal], dry_run: bool
    ) -> None:
        self._project = project
        self._by = by
        self._earlier = list(pending)
        self._made: list[Proposal] = []
        self._dry_run = dry_run
        self._clashes = Clashes(project)
        self.proposals: list[Offered] = []
        self.postponed = 0
        self.waits_for: list[str] = []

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
                return self._rehearse(task)
            with apply.writing(self._project):
                return self._submit(task)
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

    def _rehearse(self, task: Task) -> bool:
        plan = plan_for(self._project, task, verify.WHILE_SEARCHING)
        proposal = submit.make_proposal(self._project, plan, self._by)
        if self._postpone_if_blocked(proposal):
            return False
        self._made.append(proposal)
        self.proposals.append(_describe(task, plan, proposal_id=None, state="dry-run"))
        return True

    def _submit(self, task: Task) -> bool:
        plan = plan_for(self._project, task, verify.WHILE_LISTING)
        if self._postpone_if_blocked(submit.make_proposal(self._project, plan, self._by)):
            return False
        receipt = submit.submit(self._project, plan, self._by)
        if receipt.state == "rejected-before":
            return False
        if receipt.proposal and receipt.state == "pending":
            self._made.append(inbox.get(self._project, receipt.proposal))
        self.proposals.append(_describe(task, plan, receipt.proposal, receipt.state))
        return True

    def _postpone_if_blocked(self, proposal: Proposal) -> bool:
        """Say whether the proposal must wait. If so, an earlier run's copy of it is withdrawn."""
        copies = [other for other in self._earlier if other.key == proposal.key]
        if any(copy.revised or not copy.finding for copy in copies):
            return False  # That one is somebody's own work, so it stays.
        rivals = [other for other in self._earlier if other.key != proposal.key]
        if copies:
            # Of two that `tidy` made earlier, the one that this run comes to first stays.
            rivals = [other for other in rivals if other.revised or not other.finding]
        blocker = current.read(
            self._project,
            functools.partial(self._first_clash, proposal=proposal, rivals=rivals + self._made),
        )
        self._earlier = [other for other in self._earlier if other.key != proposal.key]
        if blocker is None:
            return False

        self.postponed += 1
        if blocker in rivals and blocker.id not in self.waits_for:
            self.waits_for.append(blocker.id)
        if not self._dry_run:
            for copy in copies:
                _withdraw_unless_revised(self._project, copy)
        return True

    def _first_clash(
        self, db: sqlite3.Connection, proposal: Proposal, rivals: Sequence[Proposal]
    ) -> Proposal | None:
        for rival in rivals:
            if self._clashes.between(db, proposal, rival):
                return rival
        return None


def _withdraw_unless_revised(project: Project, proposal: Proposal) -> None:
    """A reviewer may have edited it since this run began."""
    if proposal in inbox.pending(project):
        inbox.remove(project, proposal.id)


def _subjects(task: Task) -> set[str]:
    """Return the ids of the records that a fix changes, or its finding's key if there are none."""
    finding = task.first
    subjects = {finding.record or finding.key}
    if finding.fix == "merge":
        subjects.update(finding.related)
    return subjects


def plan_for(project: Project, task: Task, seconds: float) -> Plan:
    """Plan the task on a fresh snapshot, since an earlier task may have written to the files."""

    def plan_in(scope: Scope) -> Plan:
        staged = steps.staged_files(project, scope.db, task.first.message)
        if task.kind.plan_all:
            return task.kind.plan_all(scope, staged, task.findings)
        assert task.kind.plan_one
        return task.kind.plan_one(scope, staged, task.first)

    plan = within(project, plan_in, seconds=seconds)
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
