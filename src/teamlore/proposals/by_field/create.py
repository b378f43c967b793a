"""Proposes a new record from typed fields."""

import dataclasses
import functools
import sqlite3

from teamlore.index import current
from teamlore.layouts import shelves
from teamlore.layouts.writing import can_write
from teamlore.lookup import resolve
from teamlore.model.errors import TeamloreError
from teamlore.proposals import propose
from teamlore.proposals.by_field import checks
from teamlore.proposals.by_field.checks import BadFields, Fault
from teamlore.proposals.by_field.values import Values
from teamlore.proposals.receipt import Receipt
from teamlore.system.project import Project


def shelf_choices(project: Project) -> list[str]:
    """Return the names of the shelves that take a new record, with the default one first."""
    candidates = [shelves.shelf_named(project, None), *shelves.shelves(project)]
    return list(dict.fromkeys(shelf.name for shelf in candidates if can_write(shelf)))


def create(project: Project, values: Values, by: str) -> Receipt:
    """Propose the record. `values` may also have `shelf`, `supersedes` and `reason`."""
    faults = current.read(project, functools.partial(_unknown_records, project, values))
    try:
        draft = checks.draft_of(project, {"title": (), **values})
    except BadFields as refusal:
        raise BadFields([*refusal.faults, *faults]) from None
    if faults:
        raise BadFields(faults)
    if draft.status == "stable":
        draft = dataclasses.replace(draft, status=None)  # The default is not written down.
    try:
        return propose.propose(project, draft, by)
    except TeamloreError as error:
        raise checks.placed(error, values) from None


def _unknown_records(project: Project, values: Values, db: sqlite3.Connection) -> list[Fault]:
    faults = []
    for name in values.get("supersedes", ()):
        try:
            resolve.target(project, db, name)
        except TeamloreError as error:
            faults.append(Fault("supersedes", error, name))
    return faults
