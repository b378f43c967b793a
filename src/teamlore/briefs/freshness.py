"""Whether a record still holds, going by its citations, its expiry date and the doubts about it.

Most records cite nothing, so the verifier is loaded only when one does.
"""

import sqlite3

from teamlore.doubt import judge
from teamlore.doubt.evidence import Claim, Doubt
from teamlore.index import excerpts, query
from teamlore.index.indexed import IndexedRecord
from teamlore.model.shelf import COPY_OF
from teamlore.system.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.citations.verify import Verifier
    from teamlore.model.citation import Verdict


def claim_of(db: sqlite3.Connection, record: IndexedRecord) -> Claim:
    fields = query.fields_of(db, record)
    text = excerpts.whole_text(record.title, fields.description, query.body(db, record))
    is_binding = record.is_approved and record.is_in_force
    return Claim(
        record.path,
        f"{record.title}\n{text}",
        record.cites,
        record.id,
        day=max(record.date or "", record.approved_on or "") or None,
        is_entry=record.is_entry,
        is_copy=any(source.startswith(COPY_OF) for source in fields.sources),
        requires=tuple(fields.require) if is_binding else (),
    )


class FreshnessChecker:
    """Checks records with the given verifier, or without one uses only what is known at once."""

    def __init__(self, project: Project, verifier: "Verifier | None" = None) -> None:
        self.project = project
        self.is_thorough = verifier is not None
        self._verifier = verifier
        self._needs_a_parser = False
        self._doubts: dict[IndexedRecord, list[Doubt]] = {}

    @property
    def verifier(self) -> "Verifier":
        if self._verifier is None:
            from teamlore.citations.verify import Verifier

            self._verifier = Verifier(self.project, seconds=0)
        return self._verifier

    @property
    def gave_up(self) -> bool:
        """Say whether a question about a citation was left open, for lack of time or a parser."""
        if self._needs_a_parser:
            return True
        return self._verifier is not None and self._verifier.gave_up

    def note_that_a_parser_is_needed(self) -> None:
        self._needs_a_parser = True

    def verdicts(self, record: IndexedRecord) -> "list[Verdict]":
        """Return the verdict on each of the record's citations."""
        return [self.verifier.verdict(citation, record.path) for citation in record.cites]

    def doubts(self, db: sqlite3.Connection, record: IndexedRecord) -> list[Doubt]:
        """Return the evidence that a live record of this repository has stopped being true."""
        if record.is_retired or not (record.is_in_this_repository or record.is_a_rule):
            return []
        if record not in self._doubts:
            self._doubts[record] = self._doubts_about(claim_of(db, record))
        return self._doubts[record]

    def judge_ahead(self, db: sqlite3.Connection, records: list[IndexedRecord]) -> None:
        """Fill the cache from which a prompt hook reads, for as long as the verifier has time."""
        for record in records:
            if self.verifier.gave_up:
                return
            if record.cites:
                self.doubts(db, record)

    def _doubts_about(self, claim: Claim) -> list[Doubt]:
        if self.is_thorough:
            return judge.doubts(self.verifier, claim)
        if not claim.cites:
            return judge.cached_for_uncited(self.project, claim)
        found = judge.cached_for_cited(self.verifier, claim)
        if found is None:
            self.note_that_a_parser_is_needed()
        return found or []

    def is_in_high_doubt(self, db: sqlite3.Connection, record: IndexedRecord) -> bool:
        return judge.level(self.doubts(db, record)) == "high"

    def freshness(self, record: IndexedRecord) -> str:
        """Return the worst that is known about a record."""
        states = [verdict.state for verdict in self.verdicts(record)]
        if "missing" in states:
            return "missing"
        if "changed" in states:
            return "changed"
        if record.has_expired:
            return "expired"
        if "unknown" in states:
            return "unknown"
        if states:
            return "current"
        return "uncited"
