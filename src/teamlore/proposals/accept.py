"""A person's yes: applies proposals one by one, and reports those that no longer fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.citations.verify import Verifier
from teamlore.index import current
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.shelf import Mount
from teamlore.proposals import approving, citing, plans, refit, steps, submit
from teamlore.store import apply, branches, inbox
from teamlore.system import actors
from teamlore.system.project import Project


@dataclass(frozen=True)
class Accepted:
    """`change` is what `undo` takes. `reach` is its shelf's. On a mounted one, the command `push` sends `branch`."""

    proposal: str
    change: str
    kind: str
    title: str
    record: str
    path: str
    reach: str = "project"
    branch: str | None = None
    push: str | None = None


@dataclass(frozen=True)
class Refusal:
    proposal: str
    path: str
    code: str
    message: str
    hint: str

    @property
    def stays_pending(self) -> bool:
        return not self.message.endswith(apply.STILL_DUE)


@dataclass(frozen=True)
class Verdicts:
    accepted: list[Accepted] = field(default_factory=list)
    conflicts: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def accept(project: Project, shown: Sequence[Proposal]) -> Verdicts:
    """Takes the proposals as the person saw them, so that a yes cannot land on other content."""
    by = actors.person(project)
    verdicts = Verdicts()
    with apply.writing(project):
        for proposal in shown:
            try:
                _accept(project, proposal, by, verdicts)
            except TeamloreError as error:
                path = error.path if isinstance(error, Conflict) else proposal.path
                verdicts.conflicts.append(
                    Refusal(proposal.id, path, error.code, error.message, error.hint)
                )
    return verdicts


def _accept(project: Project, proposal: Proposal, by: str, verdicts: Verdicts) -> None:
    if inbox.get(project, proposal.id) != proposal:
        raise Conflict(
            proposal.path,
            Message("The proposal was revised after it was shown."),
            Message("Review it again."),
        )
    if proposal.kind != "undo":
        plans.refuse_secrets(proposal.changes)
    staged, pairs = current.read(project, lambda db: refit.rebased(project, db, proposal))
    vouched = [(proposed, now) for proposed, now in pairs if steps.is_vouched(proposal, proposed)]
    steps.file(project, staged, approving.approvals(project, proposal, pairs, by))
    changes = staged.changes()
    change = steps.apply(
        project, changes, kind=proposal.kind, title=proposal.title, by=by, proposal=proposal.id
    )
    record, path = (
        (pairs[0][1].record.id, pairs[0][1].record.path)
        if pairs
        else ((*proposal.records, "")[0], proposal.path)
    )
    shelf, branch, push = steps.separate_shelf(project, [path]), None, None
    if isinstance(shelf, Mount):
        branch = branches.name_for(proposal.title, proposal.id)
        push = branches.push_command(project.at(shelf.clone), branch)
    reach = shelf.reach if shelf else "project"
    verdicts.accepted.append(
        Accepted(
            proposal.id, change.id, proposal.kind, proposal.title, record, path, reach, branch, push
        )
    )
    verdicts.warnings.extend(submit.ignored_warnings(project, changes))
    for _, now in vouched:
        verdicts.warnings.extend(plans.heading_notes(project, staged, now))
    verdicts.warnings.extend(approving.secret_warnings([now for _, now in vouched]))
    with Verifier(project) as code:
        verdicts.warnings.extend(citing.warnings(code, [now.record for _, now in vouched]))
