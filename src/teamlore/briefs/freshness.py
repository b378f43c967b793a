"""Freshness for a brief. Most records cite nothing, so the verifier is loaded only when one does."""

from teamlore.index.indexed import IndexedRecord
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier
    from teamlore.model.citation import Verdict


class FreshnessChecker:
    """Without a verifier, only what is known at once is used, and `gave_up` says whether that was too little."""

    def __init__(self, project: Project, verifier: "Verifier | None" = None) -> None:
        self.project = project
        self.is_thorough = verifier is not None
        self._verifier = verifier

    @property
    def verifier(self) -> "Verifier":
        if self._verifier is None:
            from teamlore.citations.verify import Verifier

            self._verifier = Verifier(self.project, seconds=0)
        return self._verifier

    @property
    def gave_up(self) -> bool:
        return self._verifier is not None and self._verifier.gave_up

    def verdicts(self, row: IndexedRecord) -> "list[Verdict]":
        return [self.verifier.verdict(cited, row.path) for cited in row.cites]

    def freshness(self, row: IndexedRecord) -> str:
        """The worst that is known about a record."""
        states = [verdict.state for verdict in self.verdicts(row)]
        for state in ("missing", "changed"):
            if state in states:
                return state
        if row.has_expired:
            return "expired"
        return "uncited" if not states else "unknown" if "unknown" in states else "current"
