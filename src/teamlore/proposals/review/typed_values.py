"""Refuses a bad value that somebody has typed into a record's whole text.

Reading a file sets such a value aside with a warning. While its author is still there, it is better
refused. One that the text had before passes, so that it never blocks another change.
"""

import functools
import sqlite3

from teamlore.index import current, query
from teamlore.layouts import stated_values
from teamlore.layouts.writing import Writable
from teamlore.lookup import resolve
from teamlore.markdown.fields import as_list, as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import RELATIONS, SEVERITIES, StoredRecord
from teamlore.proposals import drafts
from teamlore.proposals.planning import steps
from teamlore.system.project import Project

_TEXT_KEYS = ("type", "title", "description", "applies_when")
_GLOB_KEYS = ("paths", "changes_with")
# An item of `errors` or of a constraint may look like `key: value`. One of these may not.
_NAME_KEYS = ("tags", *_GLOB_KEYS, *RELATIONS)


def refuse_bad(project: Project, before: StoredRecord, typed: StoredRecord) -> None:
    """Raise for a value of a known key that is new in `typed`, and cannot mean what it says."""
    layout = steps.writer_for(project, before)
    _refuse_unclear(layout, before, typed)
    _refuse_skipped(layout, before, typed)
    old_values = layout.parts(before.raw).values
    for key, value in layout.parts(typed.raw).values.items():
        if value != old_values.get(key):
            _refuse_wrong_shape(key, value)
            _refuse_wrong_content(key, value, old_values.get(key, ""))
    current.read(project, functools.partial(_refuse_dead_relations, project, before, typed))


def _refuse_unclear(layout: Writable, before: StoredRecord, typed: StoredRecord) -> None:
    known = _warnings(layout, before)
    new = [warning for warning in _warnings(layout, typed) if warning not in known]
    if new:
        message = Message("The text was not saved, because a value in it would be lost.")
        raise TeamloreError("unclear-value", message, messages.joined(new))


def _warnings(layout: Writable, record: StoredRecord) -> list[str]:
    findings = layout.read_record(record.raw).findings
    return [finding.message for finding in findings if finding.code == "unclear-value"]


def _refuse_skipped(layout: Writable, before: StoredRecord, typed: StoredRecord) -> None:
    shelf = layout.shelf
    for word in stated_values.unknown_severities(shelf, typed.raw):
        if word not in stated_values.unknown_severities(shelf, before.raw):
            message = Message("`{value}` is not a severity.", value=word)
            hint = Message("Use one of: {choices}.", choices=", ".join(SEVERITIES))
            raise TeamloreError("unclear-value", message, hint)
    for day in stated_values.stated_dates(shelf, typed.raw):
        if day not in stated_values.stated_dates(shelf, before.raw):
            drafts.check_date(day)


def _refuse_wrong_shape(key: str, value: Value) -> None:
    if key in _TEXT_KEYS and not isinstance(value, str):
        message = Message("`{key}` takes one text, not a list or a mapping.", key=key)
        raise TeamloreError("unclear-value", message, Message("Put the value in double quotes."))
    if key in _NAME_KEYS and any(isinstance(item, dict) for item in as_list(value)):
        message = Message("`{key}` takes a list, not a mapping.", key=key)
        hint = Message('Write it as: {key}: ["one", "two"]', key=key)
        raise TeamloreError("unclear-value", message, hint)


def _refuse_wrong_content(key: str, value: Value, old_value: Value) -> None:
    if key == "title":
        drafts.check_title(as_text(value))
    elif key == "type":
        drafts.check_type(as_text(value))
    elif key in _GLOB_KEYS:
        for pattern in as_texts(key, value):
            if pattern not in as_texts(key, old_value):
                drafts.check_glob(pattern)


def _refuse_dead_relations(
    project: Project, before: StoredRecord, typed: StoredRecord, db: sqlite3.Connection
) -> None:
    old_targets = {link.target for link in before.links}
    for link in typed.links:
        if link.relation not in RELATIONS or link.is_doubtful or link.target in old_targets:
            continue
        if not query.by_id(db, f"{typed.shelf}:{link.target}"):
            resolve.one(project, db, link.target)
