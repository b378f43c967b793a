"""The stack of a person's decisions: the changes and the rejections that stand, newest first.

A change is taken back by a journal entry that undoes it, and made again by one that undoes that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.model.proposal import Change, Proposal
from teamlore.store import inbox, journal, rejections
from teamlore.store.journal import Summary
from teamlore.store.rejections import Rejected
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

    change: Summary
    number: int = 0
    stands: bool = True
    entries: dict[str, Summary] = field(default_factory=dict)
    is_made: dict[str, bool] = field(default_factory=dict)

    def add(self, entry: Summary) -> None:
        self.number = entry.number
        if entry.undoes:
            self.stands = not self.is_made.get(entry.undoes, True)
        self.entries[entry.id] = entry
        self.is_made[entry.id] = self.stands

    def can_undo(self, entry_id: str) -> bool:
        """Say whether things are as that entry left them."""
        return self.is_made[entry_id] == self.stands


class Decisions:
    """What has been decided in this clone, as of now. Only a decision that is returned is read."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.rejected = rejections.every(project)
        self.histories: list[History] = []
        self._history_by_entry: dict[str, History] = {}
        for entry in journal.summarised(project):
            history = self._history_by_entry.get(entry.undoes or "")
            if history is None:
                history = History(entry)
                self.histories.append(history)
            history.add(entry)
            self._history_by_entry[entry.id] = history

    def history_of(self, entry_id: str) -> History | None:
        return self._history_by_entry.get(entry_id)

    def last_here(self) -> Decision | None:
        """Return this checkout's newest decision that stands, unless a later one was pruned."""
        checkout = self._project.checkout
        last_pruned = journal.last_pruned(self._project)
        histories = []
        for history in self.histories:
            if history.change.checkout == checkout and history.number >= last_pruned:
                histories.append(history)
        rejected = []
        for one in self.rejected:
            if one.rejection and one.rejection.checkout == checkout and not one.is_pruned:
                rejected.append(one)
        return self._newest(histories, rejected)

    def last_on(self, proposal_id: str) -> Decision | None:
        """Return the newest decision on this proposal that stands."""
        rejected = [one for one in self.rejected if one.id == proposal_id]
        return self._newest(self.accepts_of(proposal_id), rejected)

    def accepts_of(self, proposal_id: str) -> list[History]:
        return [one for one in self.histories if one.change.proposal == proposal_id]

    def _newest(
        self, histories: Sequence[History], rejected: Sequence[Rejected]
    ) -> Decision | None:
        by_place: dict[_Place, Summary | Rejected] = {}
        for history in histories:
            # A history starts with an undo if somebody has deleted the entry that it undid.
            if history.stands and not history.change.undoes:
                by_place[history.number, 0] = history.change
        for one in rejected:
            if rejection := one.rejection:
                by_place[rejection.after, rejection.nanoseconds] = one
            else:
                by_place[_UNKNOWN_PLACE] = one
        if not by_place:
            return None
        newest = by_place[max(by_place)]
        if isinstance(newest, Rejected):
            return inbox.rejected(self._project, newest.key)
        return journal.load(self._project, newest)
