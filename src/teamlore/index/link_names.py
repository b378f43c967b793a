"""Rough names, which tell the links that a changed record can affect.

A link can lead to a record only if its rough name is one of the record's. Many records may share
one, so `link_targets` still has to decide.
"""

import posixpath
import re

from teamlore.model import names
from teamlore.model.record import Link, StoredRecord

_DATE_PREFIX = re.compile(r"^\d{4}-\d\d-\d\d-")
# The 7 of `0007-use-queues` or `adr-7-use-queues`, but not the year of a date.
_DECISION_NUMBER = re.compile(r"(?:adr-?)?0*(\d{1,6})-(?!\d\d-)")
_ADR = re.compile(r"(?i)adr[- ]?0*(\d{1,6})")


def of_link(link: Link) -> str:
    if link.by_path:
        return _rough(posixpath.normpath(link.target))
    return _rough(link.target)


def of_record(record: StoredRecord) -> set[str]:
    every_name = [record.id, record.path, *short_names(record.id), *record.aliases]
    return {_rough(name) for name in every_name}


def _rough(name: str) -> str:
    """Leave out folders, the shelf, any extension, and the ways to write one decision's number."""
    last_part = re.split("[/:]", loosely(name))[-1]
    stem = last_part.partition(".")[0]
    number = decision_number(stem)
    if number:
        return f"adr-{number}"
    return stem


def decision_number(name: str) -> str | None:
    """Return the 7 of a name such as `ADR-007`."""
    match = _ADR.fullmatch(name)
    return match[1] if match else None


def loosely(name: str) -> str:
    """Return the form in which `Reply style`, `reply-style` and `reply_style` are one name."""
    return re.sub(r"[\s_-]+", "-", names.folded(name))


def short_names(record_id: str) -> set[str]:
    """Return an id's last part with and without its date, and `SHELF:adr-N` if it is numbered."""
    stem = names.folded(re.split("[/:]", record_id)[-1])
    found = {stem, _DATE_PREFIX.sub("", stem)}
    number = _DECISION_NUMBER.match(stem)
    if number:
        shelf_name = record_id.partition(":")[0]
        found.add(f"{shelf_name}:adr-{number[1]}")
    return found
