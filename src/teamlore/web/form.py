"""Reads the editor's form, and keeps one that was refused."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.proposals.by_field import values
from teamlore.proposals.by_field.checks import BadFields, Fault
from teamlore.proposals.by_field.values import Values
from teamlore.web.visit import Visit

_MOST_KEPT = 50


@dataclass(frozen=True)
class Submitted:
    """A form as it was sent. `marks` stand for the value that each field had when it was shown."""

    typed: Values
    version: str
    marks: dict[str, str]

    @property
    def changes(self) -> Values:
        """Return the fields that the person has changed."""
        changed = {}
        for name, items in self.typed.items():
            if mark(items) != self.marks.get(name, mark(())):
                changed[name] = items
        return changed


@dataclass(frozen=True)
class Refused:
    form: Submitted
    error: TeamloreError

    @property
    def faults(self) -> list[Fault]:
        if isinstance(self.error, BadFields):
            return list(self.error.faults)
        return []


# A refusal redirects to a page that finds the form here, so Back and reload keep what was typed.
_kept: dict[str, Refused] = {}


def read(visit: Visit, fields: Iterable[str]) -> Submitted:
    typed = {name: values.tidied(name, visit.fields.get(name, ())) for name in fields}
    return Submitted(typed, visit.get("version"), shown_marks(visit))


def shown_marks(visit: Visit) -> dict[str, str]:
    """Return the mark of each field that the form had."""
    marks = {}
    for pair in visit.get("shown").split():
        name, _, value = pair.partition(":")
        marks[name] = value
    return marks


def mark(items: tuple[str, ...]) -> str:
    return names.short_hash(*items)


def marks_of(shown: Values) -> dict[str, str]:
    return {name: mark(items) for name, items in shown.items()}


def keep(refused: Refused) -> str:
    """Keep the form, and return the key for its address."""
    for old_key in list(_kept)[:-_MOST_KEPT]:
        _kept.pop(old_key, None)
    key = secrets.token_hex(8)
    _kept[key] = refused
    return key


def kept(visit: Visit) -> Refused | None:
    return _kept.get(visit.get("kept"))


def forget(visit: Visit) -> None:
    _kept.pop(visit.get("kept"), None)
