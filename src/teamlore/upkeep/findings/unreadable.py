"""Files that the index could not read, or could read only in part."""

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

# `conflict_markers` reports these, since both sides of the merge can perhaps be kept.
PERHAPS_A_CONFLICT = ("conflict-markers", "bad-json")


def find(scope: Scope) -> Iterator[Diagnosis]:
    for fault in faults.every(scope.db):
        if fault.code in PERHAPS_A_CONFLICT or scope.project.is_separate(fault.path):
            continue
        if scope.includes(fault.path):
            yield Diagnosis(**vars(fault))


KINDS = [
    Kind("invalid-front-matter", Message("front matter that cannot be read")),
    Kind("bad-json", Message("broken JSON")),
    Kind("bad-encoding", Message("not UTF-8 text")),
    Kind("too-large", Message("over the size limit")),
    Kind("unreadable", Message("cannot be opened")),
    Kind("symlink", Message("a symbolic link")),
    Kind("other-format", Message("not the store that its name suggests")),
    Kind("unclear-value", Message("a value that is set aside")),
]
