"""A record's details are all but its title and body. A repeat of its text may bring new ones."""

import dataclasses
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import exact
from teamlore.model.citation import Citation
from teamlore.model.record import RELATIONS, SEVERITIES, Draft, StoredRecord

_LISTS = ("tags", "paths", "errors", "sources")
# A record has one of each, so a second value cannot be added to the first.
_SINGLES = ("type", "description", "applies_when", "outcome", "stale_after")


def of_record(record: StoredRecord) -> Draft:
    links = [
        f"{link.relation}:{link.target}" for link in record.links if link.relation in RELATIONS
    ]
    return _details(vars(record), record.body, record.cites, links)


def of_row(db: sqlite3.Connection, row: IndexedRecord) -> Draft:
    links = [f"{link.relation}:{link.target_id}" for link in graph.links_from(db, row)]
    return _details(query.fields(db, row), query.body(db, row), row.cites, links)


def _details(
    fields: Mapping[str, Any], body: str, cites: Sequence[Citation], links: list[str]
) -> Draft:
    values: dict[str, Any] = {key: tuple(fields[key]) for key in _LISTS}
    values |= {key: fields[key] or None for key in _SINGLES}
    if fields["description"] == fields["title"] or exact.is_drawn_from(fields["description"], body):
        values["description"] = None
    return Draft(**values, severity=fields["severity"], citations=tuple(cites), links=tuple(links))


def clashing(new: Draft, old: Draft) -> dict[str, str]:
    """Return the new value of each key that both set, and set differently."""
    found = {}
    for key in _SINGLES:
        value, other = _single(new, key), _single(old, key)
        if value and other and value != other:
            found[key] = value
    return found


def added(new: Draft, old: Draft) -> Draft:
    """Return the details that only `new` has. Adding them takes nothing from `old`, and never lowers its severity."""
    values: dict[str, Any] = {}
    for key in _LISTS:
        values[key] = tuple(item for item in getattr(new, key) if item not in getattr(old, key))
    for key in _SINGLES:
        if not _single(old, key):
            values[key] = _single(new, key)
    if SEVERITIES.index(new.severity or "standard") > SEVERITIES.index(old.severity or "standard"):
        values["severity"] = new.severity
    cited = {str(one) for one in old.citations}
    values["citations"] = tuple(one for one in new.citations if str(one) not in cited)
    values["links"] = tuple(link for link in _links(new) if link not in _links(old))
    return Draft(**values)


def is_empty(details: Draft) -> bool:
    return not any(dataclasses.astuple(details))


def _single(draft: Draft, key: str) -> str | None:
    value: str | None = getattr(draft, key)
    # `fact` is what a record is when nobody says.
    return None if (key, value) == ("type", "fact") else value


def _links(draft: Draft) -> list[str]:
    return [f"{relation}:{name}" for relation in RELATIONS for name in draft.targets(relation)]
