"""What is waiting for a person."""

from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.model.proposal import Proposal
from teamlore.store import inbox as stored
from teamlore.system.project import Project


@dataclass(frozen=True)
class Pending:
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
    return [summary(proposal) for proposal in stored.pending(project, everywhere)]


def summary(proposal: Proposal) -> Pending:
    fields = {name: getattr(proposal, name) for name in Pending.__dataclass_fields__}
    fields["records"] = list(proposal.records)
    return Pending(**fields)


def with_ids(project: Project, ids: Sequence[str]) -> list[Proposal]:
    return [stored.get(project, proposal_id) for proposal_id in dict.fromkeys(ids)]
