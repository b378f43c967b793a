"""Lessons that have not been seen for a long time. The fix retires one."""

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
from teamlore.upkeep import age
from teamlore.upkeep.findings.marked_obsolete import obsolete_mark
from teamlore.upkeep.findings.status_note import status_sign

_LESSON_TYPES = ("bug", "lesson", "failure")
# A pattern gets at least six months, whatever `--days` says.
_LEAST_PATTERN_DAYS = 183


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in age.open_ended_records(scope):
        days = _days_allowed(scope, record)
        if days is None or not age.is_unseen_for(record, days):
            continue
        body = query.body(scope.db, record)
        if obsolete_mark(record.title, body) or status_sign(record, body):
            continue  # Another finding gives a better reason than age.
        message = Message(
            "This {type} has not been seen since {day}, which is over {days} days.",
            type=record.type,
            day=age.last_seen(record),
            days=days,
        )
        finding = age.nominate(scope, record, "stale", message)
        yield dataclasses.replace(finding, message_drifts=True)


def _days_allowed(scope: Scope, record: IndexedRecord) -> int | None:
    """Return how long the record may go unseen, or None if its type does not age."""
    shelf = scope.shelves[record.shelf]
    if record.type in _LESSON_TYPES or capabilities.of(shelf).ages_every_type:
        return scope.stale_days
    if record.type == "pattern":
        return max(scope.stale_days, _LEAST_PATTERN_DAYS)
    return None


KINDS = [Kind("stale", Message("not seen for a long time"), fix=plans.retire, is_weak=True)]
