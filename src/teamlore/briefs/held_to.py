"""A few words on a record's constraints, so that an agent knows them before it is refused."""

import sqlite3

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord

_MOST_NAMED = 3
_LONGEST_TEXT = 60


def sentence(db: sqlite3.Connection, record: IndexedRecord) -> str:
    """Return the words that follow a record in a brief, or "" if it holds the agent to nothing."""
    fields = query.fields_of(db, record)
    if not (fields.forbid or fields.require or fields.forbid_command or fields.changes_with):
        return ""
    # Most records have no constraint, and the hook then starts sooner without these.
    from teamlore.constraints.constraint import is_binding
    from teamlore.model import globs

    if not is_binding(record):
        return ""
    covered = globs.without_exceptions(fields.paths)
    excepted = [pattern[1:] for pattern in fields.paths if pattern not in covered]
    place = _place(covered, excepted)
    acts = []
    if fields.forbid:
        acts.append(f"adding {_listed(fields.forbid)}{place}")
    if fields.require and not record.repository:
        acts.append(f"removing {_listed(fields.require)} from the cited code")
    if fields.forbid_command:
        acts.append(f"running {_listed(fields.forbid_command)}{place}")
    if fields.changes_with and covered:
        acts.append(f"changing files{place} without {_listed(fields.changes_with)}")
    if not acts:
        return ""
    return f" teamlore refuses: {'; '.join(acts)}."


def _place(covered: list[str], excepted: list[str]) -> str:
    place = ""
    if covered:
        place += f" in {_listed(covered)}"
    if excepted:
        place += f" outside {_listed(excepted)}"
    return place


def in_short(text: str) -> str:
    """Return a constraint's text on one line, and cut if it is long."""
    one_line = " ".join(text.split())
    if len(one_line) > _LONGEST_TEXT:
        return one_line[:_LONGEST_TEXT] + "…"
    return one_line


def _listed(texts: list[str]) -> str:
    listed = ", ".join(f"`{in_short(text)}`" for text in texts[:_MOST_NAMED])
    if len(texts) > _MOST_NAMED:
        listed += f" and {len(texts) - _MOST_NAMED} more"
    return listed
