"""Records that disagree. Only a person can say which is right, so `tidy` asks."""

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
    if not any(scope.records()):
        return  # This spares a check of other files the cost of the comparison.
    for first_id, second_id in sorted(scope.comparison.opposed):
        if not scope.includes_any_record(first_id, second_id):
            continue
        pair = [scope.live[first_id], scope.live[second_id]]
        older, newer = sorted(pair, key=lambda record: (record.last_seen or "", record.id))
        message = Message(
            "It seems to contradict {title} ({record}, {date}). If that one is right:"
            " teamlore edit {record} --supersedes {older_record}",
            title=quoted(newer.title),
            record=newer.id,
            date=newer.date or Message("undated"),
            older_record=older.id,
        )
        yield diagnosis.of_record(older, "contradiction", message, related=(newer.id,))


KINDS = [Kind("contradiction", Message("records that disagree"), is_question=True)]
