"""teamlore from Python. Results carry the command line's JSON fields as attributes.

A program can read and propose here. Deciding is for a person, so there is no `accept`.
"""

import datetime
import logging
import os
from collections.abc import Sequence

from teamlore.index.query import Filter
from teamlore.leads import learn
from teamlore.leads.lead import Lead
from teamlore.lookup import brief, records, resolve, search, show, why
from teamlore.lookup.brief import Briefing
from teamlore.lookup.show import FullRecord
from teamlore.lookup.views import Hit, Record
from teamlore.lookup.why import Selection
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.finding import Finding
from teamlore.model.record import Draft
from teamlore.proposals import edit, inbox, propose
from teamlore.proposals.inbox import Pending
from teamlore.proposals.receipt import Receipt
from teamlore.system.project import Project
from teamlore.upkeep import check

__all__ = [
    "Briefing",
    "Finding",
    "FullRecord",
    "Hit",
    "Lead",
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
        self._directory = Project(_as_text(directory)).directory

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
        """Return the best matches first. The query is plain text; `all` adds retired records."""
        project = self._project()
        text = _as_text(query)
        wanted = _make_filter(type, tags, since, all).as_delivered(project)
        return search.search(project, text, wanted, limit)

    def get(self, id: str | os.PathLike[str]) -> FullRecord:
        """Return the record with this id, unique ending of an id, or file path."""
        return show.show(self._project(), _as_text(id))

    def records(
        self,
        *,
        type: str | None = None,
        tags: Sequence[str] = (),
        since: str | datetime.date | None = None,
        all: bool = False,
        doubtful: bool = False,
    ) -> list[Record]:
        """Return the records by type, and newest first. `all` adds retired ones.

        With `doubtful`, return only those in high doubt.
        """
        wanted = _make_filter(type, tags, since, all)
        if doubtful:
            return records.doubtful(self._project(), wanted)
        return records.records(self._project(), wanted)

    def brief(
        self, prompt: str | None = None, *, budget: int | None = None, host: str = ""
    ) -> Briefing:
        """Return what the hook would tell an agent with this prompt, which is often nothing.

        Without a prompt, return what it says at the start of a session. `hits` are the records.
        With a `host`, such as `codex`, the rules that it loads by itself are left out.
        """
        project = self._project()
        if prompt is not None:
            prompt = _as_text(prompt)
        return brief.brief(project, prompt, budget, host)

    def why(
        self, *paths: str | os.PathLike[str] | Sequence[str], limit: int = why.USUAL_LIMIT
    ) -> Selection:
        """Return as `hits` the records that cite, mention or cover these files, best first.

        `history` has the commits that explain them. A path may name a symbol or lines too.
        """
        project = self._project()
        every_path = []
        for given in paths:
            every_path += _as_texts(given)
        return why.why(project, every_path, limit)

    def learn(
        self,
        sources: Sequence[str] = (),
        *,
        since: str | datetime.date | None = None,
        limit: int = learn.USUAL_LIMIT,
    ) -> list[Lead]:
        """Return the best new leads, and change nothing. Reviews are read only when named."""
        since_text = str(since) if since else None
        return learn.learn(self._project(), _as_texts(sources), since_text, limit)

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
        forbid: Sequence[str] = (),
        require: Sequence[str] = (),
        forbid_command: Sequence[str] = (),
        changes_with: Sequence[str] = (),
        applies_when: str | None = None,
        outcome: str | None = None,
        sources: Sequence[str] = (),
        supersedes: Sequence[str] = (),
        links: Sequence[str] = (),
        shelf: str | None = None,
        reason: str | None = None,
    ) -> Receipt:
        """Put a new record before a person. Each of `links` is `RELATION:ID`."""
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
            forbid=forbid,
            require=require,
            forbid_command=forbid_command,
            changes_with=changes_with,
            applies_when=applies_when,
            outcome=outcome,
            sources=sources,
            supersedes=supersedes,
            links=links,
            shelf=shelf,
            reason=reason,
        )
        return propose.propose(self._project(), draft, may_reopen=False)

    def edit(
        self,
        id: str,
        *,
        title: str | None = None,
        body: str | None = None,
        cites: Sequence[str] = (),
        uncites: Sequence[str] = (),
        paths: Sequence[str] = (),
        forbid: Sequence[str] = (),
        require: Sequence[str] = (),
        forbid_command: Sequence[str] = (),
        changes_with: Sequence[str] = (),
        clear: Sequence[str] = (),
        reason: str | None = None,
    ) -> Receipt:
        """Propose a change to a record. `uncites` and the keys in `clear` go before lists add."""
        draft = Draft(
            title=title,
            body=body,
            cites=cites,
            uncites=uncites,
            paths=paths,
            forbid=forbid,
            require=require,
            forbid_command=forbid_command,
            changes_with=changes_with,
            clear=clear,
            reason=reason,
        )
        return edit.edit(self._project(), _as_text(id), draft, may_reopen=False)

    def inbox(self, *, all: bool = False) -> list[Pending]:
        """Return the pending proposals, oldest first. `all` adds the clone's other worktrees."""
        return inbox.inbox(self._project(), all)

    def check(self, *, since: str | None = None) -> list[Finding]:
        """Return the findings, errors first. `since` limits it to changes after a git revision."""
        project = self._project()
        if since:
            since = _as_text(since)
        return check.check(project, since).findings

    def _project(self) -> Project:
        return Project(self._directory, notify=lambda message: _log.warning("%s", message))


def _make_filter(
    type: str | None, tags: Sequence[str], since: str | datetime.date | None, retired: bool
) -> Filter:
    since_text = str(since) if since else None
    return resolve.wanted(_as_texts(type), _as_texts(tags), since_text, retired)


def _as_texts(values: object) -> list[str]:
    """Return a list of texts, where a caller may also give a single one or none."""
    if isinstance(values, list | tuple | set):
        return [_as_text(value) for value in values]
    if not values:
        return []
    return [_as_text(values)]


def _as_text(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"Expected text, not {type(value).__name__}.")
    return str(os.fspath(value))
