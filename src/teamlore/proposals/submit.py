"""The way into the gate: a plan becomes a pending proposal, or in pull-request mode an unreviewed file."""

import dataclasses
import re
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.lookup import views
from teamlore.model import limits, names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.proposals import approving, plans, steps
from teamlore.proposals.plans import Plan
from teamlore.store import apply, inbox
from teamlore.system import actors, files, git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_WAITS = Message(
    "This needs a person's yes in pull-request mode too, so it waits in this clone's inbox."
)
_MAY_BE_LOST = Message(
    "This run looks unattended, and the inbox is local to this clone, so the"
    ' proposal may be lost with it. Set review = "pull-request" in .teamlore.toml'
    " to write records into the checkout instead."
)


@dataclass(frozen=True)
class Receipt:
    """`state` is `pending`, `observed`, `written`, `duplicate` or `rejected-before`.

    `record` is the record that was written, or the one that is repeated.
    A `duplicate` that brings new details has a `proposal`, which adds them to its record.
    """

    proposal: str | None
    state: str
    path: str
    record: views.Record | None = None
    similar: list[views.Hit] = field(default_factory=list)
    suggested_cites: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


Planner = Callable[[Verifier, sqlite3.Connection], tuple[Plan | None, Receipt]]


def submit(
    project: Project,
    by: str,
    planner: Planner,
    to_accept_now: bool = False,
    is_private: bool = False,
) -> Receipt:
    """Plans under the write lock. A planner that returns no plan has found that there is nothing to propose.

    A person who is about to accept their own text is not held to an earlier rejection or sent to a pull request.
    Nor is anything that this repository's pull request would not show, or would publish.
    """
    with apply.writing(project):
        plan, receipt = views.read(project, planner, verify.WHILE_LISTING)
        if plan is None:
            return receipt
        for change in plan.changes:
            files.located(project, change.path)
        separate = steps.separate_shelf(project, [change.path for change in plan.changes])
        if not to_accept_now and (rejected := inbox.rejected(project, plan.key)):
            return dataclasses.replace(receipt, proposal=rejected.id, state="rejected-before")
        proposal = proposal_from(project, plan, by)
        is_for_a_pull_request = project.settings.review == "pull-request" and not (
            to_accept_now or separate
        )
        if is_for_a_pull_request and not is_private and _suits_a_pull_request(project, plan):
            changes = approving.without_a_yes(project, plan.changes)
            steps.apply(
                project, changes, kind=plan.kind, title=plan.title, by=by, proposal=proposal.id
            )
            return dataclasses.replace(
                receipt,
                proposal=proposal.id,
                state="written",
                record=record_named(project, plan.subject),
            )
        queued = enqueue(project, proposal, alone=to_accept_now)
        if plan.builds_on and plan.builds_on.id != queued.id:
            inbox.remove(project, plan.builds_on.id)
        warnings = []
        if is_for_a_pull_request:
            warnings += [*ignored_warnings(project, plan.changes), _WAITS]
        elif actors.unattended() and not to_accept_now:
            warnings.append(_MAY_BE_LOST)
        return dataclasses.replace(
            receipt, proposal=queued.id, path=queued.path, warnings=receipt.warnings + warnings
        )


def _suits_a_pull_request(project: Project, plan: Plan) -> bool:
    """Whether a pull request would show all of the change, and publish nothing that waits for a yes."""
    if plan.is_private or plan.builds_on:
        return False
    changes_a_file = any(change.old != change.new for change in plan.changes)
    return changes_a_file and not _ignored(project, plan.changes)


def proposal_id(project: Project, plan: Plan) -> str:
    """The id follows the content, so an id that a person has seen never comes to mean another text."""
    texts = [decode_loosely(data) for change in plan.changes for data in (change.old, change.new)]
    timeless = [re.sub(r"(?m)^generated: .*", "", text) for text in texts]
    return names.short_hash(project.checkout, plan.key, *timeless)[:8]


def proposal_from(project: Project, plan: Plan, by: str) -> Proposal:
    return Proposal(
        id=proposal_id(project, plan),
        key=plan.key,
        kind=plan.kind,
        title=plan.title,
        reason=plan.reason,
        by=by,
        at=datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z"),
        checkout=project.checkout,
        branch=project.branch(),
        commit=git.commit_of(project),
        records=tuple(dict.fromkeys(plan.records)),
        approves=tuple(plan.approves),
        changes=tuple(plan.changes),
        file=plan.path,
        notes=tuple(plan.notes),
        finding=plan.finding,
        revised=bool(plan.builds_on and plan.builds_on.revised),
    )


def enqueue(project: Project, proposal: Proposal, alone: bool = False) -> Proposal:
    """A repeat with more details takes the earlier proposal's place, unless that would undo a reviewer's changes."""
    pending = inbox.pending(project, everywhere=True)
    repeats = [
        p for p in pending if not alone and p.key == proposal.key and inbox.belongs_here(project, p)
    ]
    for other in repeats:
        if (
            other.id == proposal.id
            or other.changes == proposal.changes
            or (other.revised and not proposal.revised)
        ):
            return other
    from_agents = sum(not actors.is_person(other.by) for other in pending)
    if (
        not repeats
        and not actors.is_person(proposal.by)
        and from_agents >= limits.PENDING_PROPOSALS
    ):
        message = Message(
            "The inbox holds {from_agents} proposals from agents; the limit is {pending_proposals}.",
            from_agents=from_agents,
            pending_proposals=limits.PENDING_PROPOSALS,
        )
        raise TeamloreError(
            "inbox-full", message, Message("Ask a person to run: teamlore review --all")
        )
    inbox.put(project, proposal)
    for other in repeats:
        inbox.remove(project, other.id)
    return proposal


def record_named(project: Project, record_id: str | None) -> views.Record | None:
    def found(code: Verifier, db: sqlite3.Connection) -> views.Record | None:
        row = query.by_id(db, record_id or "")
        return views.record(code, db, row) if row else None

    return views.read(project, found)


def ignored_warnings(project: Project, changes: Sequence[FileChange]) -> list[str]:
    return [
        Message(
            "git ignores {path}, so teammates will not get it. Find the rule with: git check-ignore -v {path}",
            path=path,
        )
        for path in _ignored(project, [change for change in changes if change.new is not None])
    ]


def _ignored(project: Project, changes: Sequence[FileChange]) -> list[str]:
    """Not a layout's backups, which are meant to be ignored."""
    backups = tuple(steps.also_written(project))
    paths = [
        change.path
        for change in changes
        if project.owns(change.path) and not change.path.startswith(backups)
    ]
    return git.ignored(project, paths)


def checked(plan: Plan) -> tuple[Plan, Receipt]:
    """A planner's answer for a plan, once its files are known to hold no secret."""
    plans.refuse_secrets(plan.changes)
    return plan, Receipt(None, "pending", plan.path, warnings=list(plan.notes))
