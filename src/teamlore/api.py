"""teamlore from Python. Results carry the command line's JSON fields as attributes.

A program can read and propose here. Deciding is for a person, so there is no `accept`.
"""

import datetime
import logging
import os
from collections.abc import Sequence

from teamlore.index.query import Filter
from teamlore.lookup import brief, records, resolve, search, show, why
from teamlore.lookup.brief import Briefing
from teamlore.lookup.show import FullRecord
from teamlore.lookup.views import Hit, Record
from teamlore.lookup.why import Selection
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.finding import Finding
from teamlore.model.record import Draft
from teamlore.proposals import inbox, propose
from teamlore.proposals.inbox import Pending
from teamlore.proposals.submit import Receipt
from teamlore.system.project import Project
from teamlore.upkeep import check

__all__ = [
    "Briefing",
    "Finding",
    "FullRecord",
    "Hit",
    "Memory",
    "Pending",
    "Receipt",
    "Record",
    "Selection",
    "TeamloreError",
]

_log = logging.getLogger("teamlore")
_log.addHandler(logging.NullHandler())


class Memory:
    """The memory of the checkout that holds `directory`.

    It keeps nothing open, and each call sees the files as they are then. Notices, such as a file
    that had to be skipped, go to the `teamlore` logger.
    """

    def __init__(self, directory: str | os.PathLike[str] = ".") -> None:
        self._directory = Project(_text(directory)).directory

    def search(
        self,
        query: str,
        limit: int = search.USUAL_LIMIT,
        *,
        type: str | None = None,
        tags: Sequence[str] = (),
        since: str | datetime.date | None = None,
        all: bool = False,
    ) -> list[Hit]:
        """Best first. The query is plain text; `all` includes retired records."""
        project = self._project()
        return search.search(
            project, _text(query), _wanted(type, tags, since, all).as_delivered(project), limit
        )

    def get(self, id: str | os.PathLike[str]) -> FullRecord:
        """The record with this id, unique ending of an id, or file path."""
        return show.show(self._project(), _text(id))

    def records(
        self,
        *,
        type: str | None = None,
        tags: Sequence[str] = (),
        since: str | datetime.date | None = None,
        all: bool = False,
    ) -> list[Record]:
        """By type, newest first."""
        return records.records(self._project(), _wanted(type, tags, since, all))

    def brief(self, prompt: str | None = None, *, budget: int | None = None) -> Briefing:
        """`hits` are what the hook would push with this prompt, often nothing; or without one, at the start."""
        return brief.brief(self._project(), None if prompt is None else _text(prompt), budget)

    def why(
        self, *paths: str | os.PathLike[str] | Sequence[str], limit: int = why.USUAL_LIMIT
    ) -> Selection:
        """`hits` are the records that cite, mention or cover these files, most important first."""
        return why.why(self._project(), [path for given in paths for path in _many(given)], limit)

    def propose(
        self,
        title: str,
        *,
        type: str | None = None,
        body: str | None = None,
        description: str | None = None,
        tags: Sequence[str] = (),
        severity: str | None = None,
        cites: Sequence[str] = (),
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
            cites=cites,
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

    def check(self, *, since: str | None = None) -> list[Finding]:
        """Errors first. With `since`, only what has changed since that git revision."""
        return check.check(self._project(), since and _text(since)).findings

    def _project(self) -> Project:
        return Project(self._directory, notify=lambda message: _log.warning("%s", message))


def _wanted(
    type: str | None, tags: Sequence[str], since: str | datetime.date | None, retired: bool
) -> Filter:
    return resolve.wanted(_many(type), _many(tags), str(since) if since else None, retired)


def _many(values: object) -> list[str]:
    return [
        _text(value)
        for value in (values if isinstance(values, list | tuple | set) else [values] * bool(values))
    ]


def _text(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"Expected text, not {type(value).__name__}.")
    return str(os.fspath(value))
