"""Replacements that leave several current records, or none."""

import dataclasses
import itertools
import json
import math
import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from teamlore.index import faults, graph, likeness, query, references, similar, terms
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.layouts import absent, capabilities, shelves, union
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, can_write, writer_of
from teamlore.lookup import resolve
from teamlore.markdown import prose
from teamlore.model import dates, messages, secrets, visible
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message, plural
from teamlore.model.record import WOULD_SUPERSEDE, Draft, StoredRecord, Target
from teamlore.model.shelf import Shelf
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.system import files, git
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely
from teamlore.upkeep import diagnosis, plans, unchecked
from teamlore.upkeep.diagnosis import Diagnosis, line_at, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in graph.every_superseded(scope.db):
        newer = graph.superseding(scope.db, record)
        if newer and _concerns_the_check(scope, [record, *newer]):
            yield from _dispute(scope, record)
            yield from _cycle(scope, record, newer)


def _concerns_the_check(scope: Scope, records: list[IndexedRecord]) -> bool:
    if all(record.repository for record in records):
        return False  # They are all personal or mounted.
    return any(scope.includes(record.path) for record in records)


def _dispute(scope: Scope, record: IndexedRecord) -> Iterator[Diagnosis]:
    successor_ids = [successor.id for successor in graph.successors(scope.db, record)]
    if len(successor_ids) > 1:
        message = Message(
            "It has {count} live successors: {records}. Retire or supersede all but one.",
            count=len(successor_ids),
            records=", ".join(successor_ids),
        )
        yield _error(record, "disputed", message)


def _cycle(
    scope: Scope, record: IndexedRecord, newer: Sequence[IndexedRecord]
) -> Iterator[Diagnosis]:
    newer_ids = {other.id for other in newer}
    older_ids = {other.id for other in graph.superseded(scope.db, record)}
    in_both = newer_ids & older_ids
    if in_both:
        message = Message(
            "It both supersedes and is superseded by {records}. Remove one `supersedes`.",
            records=", ".join(sorted(in_both)),
        )
        yield _error(record, "supersession-cycle", message)


def _error(record: IndexedRecord, code: str, message: str) -> Diagnosis:
    return diagnosis.of_file(record.path, code, message, level="error", record_id=record.id)


KINDS = [
    Kind("disputed", Message("two live successors")),
    Kind("supersession-cycle", Message("records that replace each other")),
]
