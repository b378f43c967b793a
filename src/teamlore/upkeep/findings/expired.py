"""Records that are past their own `stale_after`. The fix retires one."""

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


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in scope.records():
        if record.stale_after and record.has_expired:
            day = record.stale_after[: len("YYYY-MM-DD")]
            message = Message("It expired on {day}.", day=day)
            yield age.nominate(scope, record, "expired", message)


KINDS = [Kind("expired", Message("past its own date"), fix=plans.retire)]
