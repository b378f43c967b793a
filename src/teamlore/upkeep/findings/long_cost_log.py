"""Cost logs of mk:memory that have grown long. The fix moves old months to archives."""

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
from teamlore.markdown import lines
from teamlore.sessions import cost_log


def find(scope: Scope) -> Iterator[Diagnosis]:
    for path in cost_log.paths(scope.project):
        if not scope.includes(path):
            continue
        try:
            _, entries = cost_log.read(scope.project, path)
        except TeamloreError as error:
            yield diagnosis.of_file(path, "bad-json", str(error), level="warning")
            continue
        if len(entries) <= cost_log.MOST_ENTRIES:
            continue
        message = Message(
            "It has over {most_entries} entries."
            " Those older than 90 days can move to monthly archives.",
            most_entries=cost_log.MOST_ENTRIES,
        )
        fix = "archive" if cost_log.old_by_month(entries) else None
        yield diagnosis.of_file(path, "long-cost-log", message, fix=fix)


def archive(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    for finding in findings:
        for path, text in cost_log.archived(scope.project, finding.path).items():
            staged.put_data(path, lines.saved_like(staged.data(path), text))
    title = plural(
        "Archive the old months of {n:,} cost log",
        "Archive the old months of {n:,} cost logs",
        len(findings),
    )
    return plans.repair(scope, staged, findings, title)


KINDS = [Kind("long-cost-log", Message("a cost log to archive"), repair=archive)]
