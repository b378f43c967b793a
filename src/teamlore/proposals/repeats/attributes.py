"""Compares what two records have beside their title and body: tags, citations, links and so on.

A repeat of a record's text may bring new attributes. They are held in a `Draft`, so that a
layout can apply them as an edit.
"""

import dataclasses
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import exact
from teamlore.model.citation import Citation
from teamlore.model.record import CONSTRAINTS, RELATIONS, SEVERITIES, Draft, StoredRecord
from teamlore.proposals.repeats import reach

_LIST_KEYS = ("tags", "paths", "errors", "sources", *CONSTRAINTS)
# A record has one of each, so a second value cannot be added to the first.
_SINGLE_KEYS = ("type", "description", "applies_when", "outcome", "stale_after")


def of_stored(record: StoredRecord) -> Draft:
    links = [
        f"{link.relation}:{link.target}" for link in record.links if link.relation in RELATIONS
    ]
    return _as_draft(vars(record), record.body, record.cites, links)


def of_indexed(db: sqlite3.Connection, record: IndexedRecord) -> Draft:
    links = [f"{link.relation}:{link.target_id}" for link in graph.links_from(db, record)]
    fields = {
        **vars(query.fields_of(db, record)),
        "title": record.title,
        "type": record.type,
        "severity": record.severity,
        "stale_after": record.stale_after,
    }
    return _as_draft(fields, query.body(db, record), record.cites, links)


def _as_draft(
    fields: Mapping[str, Any], body: str, cites: Sequence[Citation], links: list[str]
) -> Draft:
    values: dict[str, Any] = {}
    for key in _LIST_KEYS:
        values[key] = tuple(fields[key])
    for key in _SINGLE_KEYS:
        values[key] = fields[key] or None
    description = fields["description"]
    if description == fields["title"] or exact.is_drawn_from(description, body):
        values["description"] = None  # It was derived, and says nothing of its own.
    return Draft(**values, severity=fields["severity"], citations=tuple(cites), links=tuple(links))


def clashing(new: Draft, old: Draft) -> dict[str, str]:
    """Return the new value of each key that both set, and set differently.

    Paths clash only if joining them would change where a constraint applies.
    """
    clashes = {}
    for key in _SINGLE_KEYS:
        new_value = _stated_value(new, key)
        old_value = _stated_value(old, key)
        if new_value and old_value and new_value != old_value:
            clashes[key] = new_value
    if reach.is_moved_by_repeat(new, old):
        clashes["paths"] = ", ".join(new.paths)
    return clashes


def added(new: Draft, old: Draft) -> Draft:
    """Return the attributes that only `new` has.

    Adding them takes nothing from `old`, and never lowers its severity.
    """
    values: dict[str, Any] = {}
    for key in _LIST_KEYS:
        values[key] = tuple(item for item in getattr(new, key) if item not in getattr(old, key))
    for key in _SINGLE_KEYS:
        if not _stated_value(old, key):
            values[key] = _stated_value(new, key)
    if _severity_rank(new) > _severity_rank(old):
        values["severity"] = new.severity
    old_places = {str(cited) for cited in old.citations}
    values["citations"] = tuple(cited for cited in new.citations if str(cited) not in old_places)
    values["links"] = tuple(link for link in _every_link(new) if link not in _every_link(old))
    return Draft(**values)


def is_empty(attributes: Draft) -> bool:
    return not any(dataclasses.astuple(attributes))


def _stated_value(draft: Draft, key: str) -> str | None:
    value: str | None = getattr(draft, key)
    if key == "type" and value == "fact":
        return None  # That is what a record is when nobody says.
    return value


def _severity_rank(draft: Draft) -> int:
    return SEVERITIES.index(draft.severity or "standard")


def _every_link(draft: Draft) -> list[str]:
    links = []
    for relation in RELATIONS:
        links += [f"{relation}:{name}" for name in draft.targets(relation)]
    return links
