"""The stack of a person's decisions: the changes and the rejections that stand, newest first.

A change is taken back by a journal entry that undoes it, and made again by one that undoes that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.model.proposal import Change, Proposal
from teamlore.store import inbox, journal
from teamlore.system.project import Project

Decision = Change | Proposal
# The number of a journal entry, and then the time of a rejection that came after that entry.
_Place = tuple[int, int]
# A rejection that was stored without its place counts as older than every change.
_UNKNOWN_PLACE = (-1, 0)


@dataclass
class History:
    """A change, with each later entry that undid or redid it.

    `is_made` says of each of these entries, by id, whether it left the change in effect.
    `number` is that of the newest of them.
    """

    change: Change
    number: int = 0
    stands: bool = True
    entries: dict[str, Change] = field(default_factory=dict)
    is_made: dict[str, bool] = field(default_factory=dict)

    def add(self, number: int, entry: Change) -> None:
        self.number = number
        if entry.undoes:
            self.stands = not self.is_made.get(entry.undoes, True)
        self.entries[entry.id] = entry
        self.is_made[entry.id] = self.stands

    def can_undo(self, entry_id: str) -> bool:
        """Say whether things are as that entry left them."""
        return self.is_made[entry_id] == self.stands


class Decisions:
    """What has been decided in this clone, as of now."""

    def __init__(self, project: Project) -> None:
        self._checkout = project.checkout
        self._rejected = list(inbox.every_rejected(project))
        self._histories: list[History] = []
        self._history_by_entry: dict[str, History] = {}
        for number, entry in journal.numbered(project):
            history = self._history_by_entry.get(entry.undoes or "")
            if history is None:
                history = History(entry)
                self._histories.append(history)
            history.add(number, entry)
            self._history_by_entry[entry.id] = history

    def history_of(self, entry_id: str) -> History | None:
        return self._history_by_entry.get(entry_id)

    def last_here(self) -> Decision | None:
        """Return this checkout's newest decision that stands."""
        histories = [one for one in self._histories if one.change.checkout == self._checkout]
        rejected = []
        for proposal in self._rejected:
            if proposal.rejection and proposal.rejection.checkout == self._checkout:
                rejected.append(proposal)
        return _newest(histories, rejected)

    def last_on(self, proposal_id: str) -> Decision | None:
        """Return the newest decision on this proposal that stands."""
        rejected = [one for one in self._rejected if one.id == proposal_id]
        return _newest(self.accepts_of(proposal_id), rejected)

    def accepts_of(self, proposal_id: str) -> list[History]:
        return [one for one in self._histories if one.change.proposal == proposal_id]


def _newest(histories: Sequence[History], rejected: Sequence[Proposal]) -> Decision | None:
    by_place: dict[_Place, Decision] = {}
    for history in histories:
        # A history starts with an undo if somebody has deleted the entry that it undid.
        if history.stands and not history.change.undoes:
            by_place[history.number, 0] = history.change
    for proposal in rejected:
        if rejection := proposal.rejection:
            by_place[rejection.after, rejection.nanoseconds] = proposal
        else:
            by_place[_UNKNOWN_PLACE] = proposal
    if not by_place:
        return None
    return by_place[max(by_place)]
