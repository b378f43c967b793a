"""Records that no hook has sent to an agent in this clone."""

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

# Silence means little until the hooks have sent this many briefs, or have run for this many days.
# The record too must be that old.
_ENOUGH_BRIEFS = 20
_ENOUGH_DAYS = 14


def find(scope: Scope) -> Iterator[Diagnosis]:
    if not scope.is_everything or not scope.deliveries:
        return
    cutoff = dates.since(f"{_ENOUGH_DAYS}d")
    first_day = scope.deliveries[-1].at[: len("YYYY-MM-DD")]
    if len(scope.deliveries) < _ENOUGH_BRIEFS and first_day > cutoff:
        return

    delivered_ids: set[str] = set()
    for delivery in scope.deliveries:
        delivered_ids.update(str(record_id) for record_id in delivery.records)
    message = Message(
        "No hook has delivered it in this clone."
        " Citations, paths or error texts would give it a trigger."
    )
    for record in scope.records():
        if record.id not in delivered_ids and (record.date or "") <= cutoff:
            yield diagnosis.of_record(record, "never-delivered", message)


KINDS = [Kind("never-delivered", Message("no hook has sent it"))]
