"""Freshness for a brief. Most records cite nothing, so the verifier is loaded only when one does."""

import json
import sqlite3

from teamlore.model import dates
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier
    from teamlore.model.citation import Verdict


class Code:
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

    def verdicts(self, row: sqlite3.Row) -> "list[Verdict]":
        return [self.verifier.of_stored(parts, row["path"]) for parts in json.loads(row["cites"])]

    def freshness(self, row: sqlite3.Row) -> str:
        """The worst that is known about a record."""
        states = [verdict.state for verdict in self.verdicts(row)]
        for state in ("missing", "changed"):
            if state in states:
                return state
        if row["stale_after"] and row["stale_after"] <= dates.now():
            return "expired"
        return "uncited" if not states else "unknown" if "unknown" in states else "current"
