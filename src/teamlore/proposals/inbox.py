"""Lists the proposals that wait for a person."""

from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.model.proposal import Proposal
from teamlore.store import inbox as stored
from teamlore.system.project import Project


@dataclass(frozen=True)
class Pending:
    """A proposal without its file changes. Each attribute is a public JSON field."""

    id: str
    kind: str
    title: str
    records: list[str]
    path: str
    reason: str
    by: str
    at: str
    checkout: str
    branch: str | None
    commit: str | None


def inbox(project: Project, everywhere: bool = False) -> list[Pending]:
    """Return this checkout's proposals, oldest first. `everywhere` adds the other worktrees'."""
    return [_summary(proposal) for proposal in stored.pending(project, everywhere)]


def load(project: Project, proposal_id: str) -> Proposal:
    """Return the whole proposal. Raise if it is not pending."""
    return stored.get(project, proposal_id)


def load_all(project: Project, ids: Sequence[str]) -> list[Proposal]:
    return [load(project, proposal_id) for proposal_id in dict.fromkeys(ids)]


def _summary(proposal: Proposal) -> Pending:
    return Pending(
        id=proposal.id,
        kind=proposal.kind,
        title=proposal.title,
        records=list(proposal.records),
        path=proposal.path,
        reason=proposal.reason,
        by=proposal.by,
        at=proposal.at,
        checkout=proposal.checkout,
        branch=proposal.branch,
        commit=proposal.commit,
    )
