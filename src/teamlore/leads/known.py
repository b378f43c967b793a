"""Tells which leads the team has had already: as a record, in the inbox, or rejected."""

import re
import sqlite3

from teamlore.index import fulltext, query
from teamlore.leads.lead import Candidate
from teamlore.model.proposal import LEAD_PREFIX, Proposal
from teamlore.store import inbox, rejections
from teamlore.system.project import Project

_KEY = re.compile(rf"{LEAD_PREFIX}([0-9a-f]+)")
_COMMIT = re.compile(r"commit:([0-9a-f]{7})")
# A record that has this many of a quote's words in a row, all along the quote, repeats it.
_WORDS_IN_A_RUN = 8
_LEAST_SHARE_OF_RUNS = 0.6


def answered_keys(project: Project, db: sqlite3.Connection) -> set[str]:
    """Return the keys that any record names, or a pending or rejected proposal."""
    keys = {key for named in keys_by_record(db).values() for key in named}
    for proposal in inbox.pending(project, everywhere=True):
        keys.update(keys_in(proposal))
    for rejected in rejections.every(project):
        keys.update(rejected.leads)
    return keys


def keys_in(proposal: Proposal) -> set[str]:
    """Return the keys of the leads that the proposal's files name."""
    keys = set()
    for change in proposal.changes:
        keys.update(_KEY.findall((change.new or b"").decode(errors="replace")))
    return keys


def keys_by_record(db: sqlite3.Connection) -> dict[str, list[str]]:
    """Return the keys that each record names, by its id, for the records made from leads."""
    found = {}
    for record in fulltext.with_phrase(db, LEAD_PREFIX.removesuffix(":")):
        if keys := _KEY.findall(query.whole_text(db, record)):
            found[record.id] = keys
    return found


def is_in_memory(db: sqlite3.Connection, candidate: Candidate) -> bool:
    """Say whether a record names the candidate's commit, or has its words."""
    commit = _COMMIT.match(candidate.source)
    if commit and fulltext.with_prefix(db, commit[1], most=1):
        return True
    words = re.findall(r"[^\W_]+", candidate.quote)
    starts = range(0, max(1, len(words) - _WORDS_IN_A_RUN + 1), _WORDS_IN_A_RUN)
    runs = [" ".join(words[start : start + _WORDS_IN_A_RUN]) for start in starts]
    found = [run for run in runs if run and fulltext.has_phrase(db, run)]
    return len(found) >= _LEAST_SHARE_OF_RUNS * len(runs)
