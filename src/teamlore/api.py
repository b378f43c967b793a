"""teamlore from Python. Results carry the command line's JSON fields as attributes.

A program can read and propose here. Deciding is for a person, so there is no `accept`.
"""

import logging
import os
from collections.abc import Sequence

from teamlore.model.errors import TeamloreError
from teamlore.model.finding import Finding
from teamlore.model.record import Draft
from teamlore.ops import check, inbox, lookup, propose, records, search, show
from teamlore.ops.inbox import Pending
from teamlore.ops.show import FullRecord
from teamlore.ops.submit import Receipt
from teamlore.ops.views import Hit, Record
from teamlore.system.project import Project

__all__ = ["Finding", "FullRecord", "Hit", "Memory", "Pending", "Receipt", "Record", "TeamloreError"]

_log = logging.getLogger("teamlore")
_log.addHandler(logging.NullHandler())


class Memory:
    """The memory of the checkout that holds `directory`.

    It keeps nothing open, and each call sees the files as they are then. Notices, such as a file
    that had to be skipped, go to the `teamlore` logger.
    """

    def __init__(self, directory: str | os.PathLike[str] = ".") -> None:
        self._directory = Project(os.fspath(directory)).directory

    def search(
        self,
        query: str,
        limit: int = search.DEFAULT_LIMIT,
        *,
        type: str | None = None,
        tags: Sequence[str] = (),
        since: str | None = None,
        all: bool = False,
    ) -> list[Hit]:
        """Best first. The query is plain text; `all` includes retired records."""
        return search.search(self._project(), query, lookup.wanted(_many(type), _many(tags), since, all), limit)

    def get(self, id: str) -> FullRecord:
        """The record with this id, unique ending of an id, or file path."""
        return show.show(self._project(), id)

    def records(
        self,
        *,
        type: str | None = None,
        tags: Sequence[str] = (),
        since: str | None = None,
        all: bool = False,
    ) -> list[Record]:
        """By type, newest first."""
        return records.records(self._project(), lookup.wanted(_many(type), _many(tags), since, all))

    def propose(
        self,
        title: str,
        *,
        type: str | None = None,
        body: str | None = None,
        description: str | None = None,
        tags: Sequence[str] = (),
        severity: str | None = None,
        paths: Sequence[str] = (),
        errors: Sequence[str] = (),
        applies_when: str | None = None,
        outcome: str | None = None,
        sources: Sequence[str] = (),
        supersedes: Sequence[str] = (),
        links: Sequence[str] = (),
        shelf: str | None = None,
        reason: str | None = None,
    ) -> Receipt:
        """Puts a new record before a person. Each of `links` is `RELATION:ID`."""
        draft = Draft(
            title=title,
            type=type,
            body=body,
            description=description,
            tags=tags,
            severity=severity,
            paths=paths,
            errors=errors,
            applies_when=applies_when,
            outcome=outcome,
            sources=sources,
            supersedes=supersedes,
            links=links,
            shelf=shelf,
            reason=reason,
        )
        return propose.propose(self._project(), draft)

    def inbox(self, *, all: bool = False) -> list[Pending]:
        """Oldest first. `all` includes the clone's other worktrees."""
        return inbox.inbox(self._project(), all)

    def check(self) -> list[Finding]:
        """Errors first."""
        return check.check(self._project())

    def _project(self) -> Project:
        return Project(self._directory, notify=lambda message: _log.warning("%s", message))


def _many(values: str | Sequence[str] | None) -> Sequence[str]:
    return [values] if isinstance(values, str) else values or ()
