"""The records on which the hooks have spent the most tokens in this clone."""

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

_MOST_REPORTED = 3
# A record that has gone out less often than this is not reported, whatever it cost.
_LEAST_DELIVERIES = 3


def find(scope: Scope) -> Iterator[Diagnosis]:
    if not scope.is_everything:
        return
    times_delivered: Counter[str] = Counter()
    tokens_spent: Counter[str] = Counter()
    for delivery in scope.deliveries:
        record_ids = [str(record_id) for record_id in delivery.records]
        times_delivered.update(record_ids)
        # The log has only the brief's total, so its records share that evenly.
        for record_id in dict.fromkeys(record_ids):
            tokens_spent[record_id] += delivery.tokens // len(record_ids)
    if not tokens_spent:
        return

    average = tokens_spent.total() / len(tokens_spent)
    for record_id, tokens in tokens_spent.most_common(_MOST_REPORTED):
        times = times_delivered[record_id]
        if record_id not in scope.live or times < _LEAST_DELIVERIES or tokens < average:
            continue
        message = Message(
            "It is among the costliest: about {tokens:,} tokens in {times:,} deliveries."
            " A shorter description or a narrower path would help.",
            tokens=tokens,
            times=times,
        )
        yield diagnosis.of_record(scope.live[record_id], "costly", message, message_drifts=True)


KINDS = [Kind("costly", Message("takes the most tokens"))]
