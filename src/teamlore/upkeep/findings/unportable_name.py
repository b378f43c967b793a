"""File names that would break a teammate's checkout on another operating system."""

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
from teamlore.model import names


def find(scope: Scope) -> Iterator[Diagnosis]:
    first_by_folded_path: dict[str, str] = {}
    for path in scope.paths:
        first = first_by_folded_path.setdefault(names.folded(path), path)
        fault = names.unportable(path)
        if fault and scope.includes(path):
            message = Message("This name breaks a checkout: {fault}. Rename the file.", fault=fault)
            yield _error(scope, path, "unportable-name", message)
        if first != path and scope.includes(path):
            message = Message(
                "On macOS and Windows this is the same file as {path}. Rename one of them.",
                path=first,
            )
            yield _error(scope, path, "name-clash", message)


def _error(scope: Scope, path: str, code: str, message: str) -> Diagnosis:
    record = query.by_path(scope.db, path)
    record_id = record.id if record else None
    return diagnosis.of_file(path, code, message, level="error", record_id=record_id)


KINDS = [
    Kind("unportable-name", Message("a name that breaks a checkout")),
    Kind("name-clash", Message("names that differ only in case")),
]
