"""The records that an agent's own edits have put in high doubt, worded for that agent."""

import sqlite3

from teamlore.briefs import wording
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.doubt import uncited
from teamlore.doubt.evidence import Doubt
from teamlore.index import excerpts, query
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import views
from teamlore.store import inbox
from teamlore.system import git
from teamlore.system.project import Project

# The hook stops waiting soon after.
_SECONDS = 2.5
_CLAIM_CHARACTERS = 300


def caused_by_edits(project: Project, paths: list[str], since: int) -> dict[str, str]:
    """Return a line for each record, by its id. The edits of `paths` began at the time `since`."""
    pending_ids = {record for proposal in inbox.pending(project) for record in proposal.records}
    allowed = query.Filter().as_delivered(project)

    def read_lines(verifier: Verifier, db: sqlite3.Connection) -> dict[str, str]:
        checker = FreshnessChecker(project, verifier)
        uncited.refresh(verifier)
        cited_first = sorted(query.live_in_this_repository(db), key=lambda one: not one.cites)
        lines = {}
        for record in cited_first:
            if record.id in pending_ids or not allowed.admits(record):
                continue
            for doubt in checker.doubts(db, record):
                if doubt.level == "high" and _is_caused(project, doubt, paths, since):
                    lines[record.id] = _line(db, record, doubt)
                    break
        return lines

    return views.read(project, read_lines, _SECONDS)


def _is_caused(project: Project, doubt: Doubt, paths: list[str], since: int) -> bool:
    if not any(f"{doubt.path}/".startswith(f"{path}/") for path in paths):
        return False
    if doubt.commit is None:
        return True
    committed_at = git.line(project, "log", "-1", "--format=%ct", doubt.commit, "--")
    return committed_at is not None and committed_at.isdigit() and int(committed_at) >= since


def _line(db: sqlite3.Connection, record: IndexedRecord, doubt: Doubt) -> str:
    description = query.fields_of(db, record).description
    text = excerpts.whole_text(record.title, description, query.body(db, record))
    line = f"- {record.title} [{record.id}]"
    if text:
        line += f" says: “{excerpts.shortened(' '.join(text.split()), _CLAIM_CHARACTERS)}”"
    return wording.as_line(line + wording.in_doubt(doubt.reason))
