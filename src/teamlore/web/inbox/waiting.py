"""The list of pending proposals, which keeps track of each when a repeat gives it a new id."""

from dataclasses import dataclass

from teamlore.model.proposal import Proposal
from teamlore.proposals.review import versions
from teamlore.store import inbox
from teamlore.web.visit import Listed, Visit


@dataclass(frozen=True)
class Row:
    """A pending proposal. `ids` has its own id, and then any that it had before a repeat."""

    proposal: Proposal
    version: str
    ids: list[str]
    place: tuple[str, str]

    @property
    def name(self) -> str:
        """What a form calls this version of the proposal."""
        return f"{self.proposal.id}:{self.version}"


class Waiting:
    """The proposals that wait now, oldest first. A repeat stands where the first one stood."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._listed = visit.session.listed
        pending = inbox.pending(visit.project)
        earlier_by_id = self._predecessors(pending)
        self.rows: list[Row] = []
        for proposal in pending:
            row = self._row(proposal, earlier_by_id[proposal.id])
            self.rows.append(row)
            self._listed[proposal.id] = Listed(
                proposal.id, proposal.key, proposal.title, row.place, until=pending[-1].at
            )
        self.rows.sort(key=lambda row: row.place)

    def _predecessors(self, pending: list[Proposal]) -> dict[str, list[Listed]]:
        earlier_by_id: dict[str, list[Listed]] = {proposal.id: [] for proposal in pending}
        # It is a copy, since another request may add to it meanwhile.
        for listed in list(self._listed.values()):
            if listed.id in earlier_by_id:
                continue
            repeat = versions.successor(pending, listed.key, made_after=listed.until)
            if repeat:
                earlier_by_id[repeat.id].append(listed)
        return earlier_by_id

    def _row(self, proposal: Proposal, earlier: list[Listed]) -> Row:
        places = [(proposal.at, proposal.id), *(listed.place for listed in earlier)]
        return Row(
            proposal=proposal,
            version=versions.version_of(self._visit.project, proposal),
            ids=[proposal.id, *(listed.id for listed in earlier)],
            place=min(places),
        )

    def find(self, proposal_id: str) -> Row | None:
        """Return the proposal that has this id, or had it before a repeat."""
        for row in self.rows:
            if proposal_id in row.ids:
                return row
        return None

    def after(self, proposal_id: str) -> Row | None:
        """Return the next proposal, even if this one has gone. The first follows the last."""
        place = self._place_of(proposal_id)
        later = [row for row in self.rows if row.place > place]
        return next(iter(later or self.rows), None)

    def before(self, proposal_id: str) -> Row | None:
        place = self._place_of(proposal_id)
        earlier = [row for row in self.rows if row.place < place]
        return next(reversed(earlier or self.rows), None)

    def _place_of(self, proposal_id: str) -> tuple[str, str]:
        known = self.find(proposal_id) or self._listed.get(proposal_id)
        if known:
            return known.place
        return ("", "")

    def no_longer_pending(self, proposal_id: str) -> str:
        """Return a sentence that says so, with the proposal's title if that is known."""
        listed = self._listed.get(proposal_id)
        if listed:
            return f"“{listed.title}” is no longer pending."
        return f"Proposal {proposal_id} is no longer pending."
