"""The records that an agent's own edits have put in high doubt, worded for that agent."""

import re
import sqlite3

from teamlore.briefs import wording
from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.tokens import bare_name
from teamlore.citations.verify import Verifier
from teamlore.doubt import uncited
from teamlore.doubt.evidence import Doubt
from teamlore.index import excerpts, query
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import views
from teamlore.store import inbox
from teamlore.system import files, git
from teamlore.system.project import Project

# The hook stops waiting soon after.
_SECONDS = 2.5
_CLAIM_CHARACTERS = 300
# A word or an operator. A formatter changes what is left: spaces, quotes, brackets and commas.
_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|^~]")
# The first thing that a doubt's reason quotes is what has left or entered the code.
_QUOTED = re.compile(r'"[^"]+"|`[^`]+`')


def caused_by_edits(
    project: Project, paths: list[str], since: int, uncommitted: dict[str, list[str]]
) -> dict[str, str]:
    """Return a line for each record, by its id. The edits of `paths` began at the time `since`.

    For a file that had uncommitted work by then, `uncommitted` has git's text and that one.
    """
    pending_ids = {record for proposal in inbox.pending(project) for record in proposal.records}
    allowed = query.Filter().as_delivered(project)

    def is_own(record: IndexedRecord, doubt: Doubt) -> bool:
        if doubt.level != "high" or not _is_caused(project, doubt, paths, since):
            return False
        texts = uncommitted.get(doubt.path)
        return not texts or not _was_there_before(project, record, doubt, *texts)

    def lines_about(
        records: list[IndexedRecord], checker: FreshnessChecker, db: sqlite3.Connection
    ) -> dict[str, str]:
        lines = {}
        for record in records:
            if record.id in pending_ids or not allowed.admits(record):
                continue
            own = [doubt for doubt in checker.doubts(db, record) if is_own(record, doubt)]
            if own:
                lines[record.id] = _line(db, record, own[0])
        return lines

    def read_lines(verifier: Verifier, db: sqlite3.Connection) -> dict[str, str]:
        checker = FreshnessChecker(project, verifier)
        records = query.live_in_this_repository(db)
        lines = lines_about([record for record in records if record.cites], checker, db)
        # Reading a long history takes all the time that is left, so it comes after those.
        if citing_nothing := [record for record in records if not record.cites]:
            uncited.refresh(verifier)
            lines |= lines_about(citing_nothing, checker, db)
        return lines

    return views.read(project, read_lines, _SECONDS)


def _is_caused(project: Project, doubt: Doubt, paths: list[str], since: int) -> bool:
    if not any(f"{doubt.path}/".startswith(f"{path}/") for path in paths):
        return False
    if doubt.commit is None:
        return True
    committed_at = git.line(project, "log", "-1", "--format=%ct", doubt.commit, "--")
    return committed_at is not None and committed_at.isdigit() and int(committed_at) >= since


def _was_there_before(
    project: Project, record: IndexedRecord, doubt: Doubt, committed_text: str, earlier_text: str
) -> bool:
    """Say whether the doubt comes from work that was uncommitted when the agent began."""
    committed = _TOKEN.findall(committed_text)
    earlier = _TOKEN.findall(earlier_text)
    now = _TOKEN.findall((files.read_code(project, doubt.path) or b"").decode(errors="replace"))
    if earlier == now:
        return True
    subject = [bare_name(cited.symbol) for cited in record.cites if cited.symbol]
    if quoted := _QUOTED.search(doubt.reason):
        subject = _TOKEN.findall(quoted[0])
    had_changed = any(committed.count(token) != earlier.count(token) for token in subject)
    has_changed_since = any(earlier.count(token) != now.count(token) for token in subject)
    return had_changed and not has_changed_since


def _line(db: sqlite3.Connection, record: IndexedRecord, doubt: Doubt) -> str:
    description = query.fields_of(db, record).description
    text = excerpts.whole_text(record.title, description, query.body(db, record))
    line = f"- {record.title} [{record.id}]"
    if text:
        line += f" says: “{excerpts.shortened(' '.join(text.split()), _CLAIM_CHARACTERS)}”"
    return wording.as_line(line + wording.in_doubt(doubt.reason))
