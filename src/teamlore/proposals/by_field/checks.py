"""Turns typed fields into a draft, and says which field each refusal is about."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

from teamlore.citations import cite
from teamlore.citations.worktree import Worktree
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.model.record import CONSTRAINTS, Draft
from teamlore.proposals import drafts
from teamlore.proposals.by_field.values import LIST_FIELDS, Values, text_of
from teamlore.proposals.planning import dead_constraints
from teamlore.system.project import Project

_LISTS_IN_A_DRAFT = (*LIST_FIELDS, "tags", "supersedes")
_ABOUT_OTHER_RECORDS = ("conflict", "cycle")


class Fault(NamedTuple):
    """This is why a field was refused. In a list, `item` is the one at fault."""

    field: str
    error: TeamloreError
    item: str = ""


class BadFields(TeamloreError):
    """One or more fields have a value that cannot be saved."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__("bad-fields", messages.joined([str(fault.error) for fault in faults]))
        self.args = (faults,)
        self.faults = faults


def draft_of(project: Project, values: Values) -> Draft:
    """Return a draft that sets these fields, or raise `BadFields` with every bad one."""
    faults = []
    fields: dict[str, Any] = {}
    worktree = Worktree(project)
    for name, items in values.items():
        if name in _LISTS_IN_A_DRAFT:
            fields[name] = items
            for item in items:
                faults += _faults_of(worktree, name, item)
        elif items or name in ("title", "body"):
            fields[name] = text_of(values, name)
            faults += _faults_of(worktree, name, fields[name])
    if faults:
        raise BadFields(faults)
    return drafts.validate_typed(Draft(**fields))


def _faults_of(worktree: Worktree, name: str, item: str) -> list[Fault]:
    # A lone text counts as a list of one.
    alone: dict[str, Any] = {name: item}
    try:
        drafts.validate_typed(dataclasses.replace(Draft(), **alone))
        if name == "cites":
            cite.cite(worktree, item)
    except TeamloreError as error:
        return [Fault(name, error, item)]
    return []


def placed(error: TeamloreError, values: Values) -> TeamloreError:
    """Return a refusal of the whole record as one of a field, if it is about just that field."""
    if error.code == "does-not-fit":
        return BadFields([Fault("body", error)])
    if error.code in _ABOUT_OTHER_RECORDS and values.get("supersedes"):
        return BadFields([Fault("supersedes", error)])
    if error.code == "separate-shelf" and "shelf" in values:
        return BadFields([Fault("shelf", error)])
    if error.code != "bad-constraint":
        return error
    for kind in CONSTRAINTS:
        for text in values.get(kind, ()):
            if f"`{dead_constraints.named(kind, text)}`" in error.message:
                return BadFields([Fault(kind, error, text)])
    return error
