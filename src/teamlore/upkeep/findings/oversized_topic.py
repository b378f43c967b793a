"""Files of several records that have grown too long."""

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

_MOST_LINES = 300
_MOST_ENTRIES = 50


def find(scope: Scope) -> Iterator[Diagnosis]:
    entries_by_path = defaultdict(list)
    for record in scope.records():
        if record.is_entry:
            entries_by_path[record.path].append(record)

    for path, entries in entries_by_path.items():
        try:
            line_count = _markdown_lines(scope, path)
        except TeamloreError:
            continue  # A file that cannot be read is a finding already.
        is_too_long = line_count > _MOST_LINES or len(entries) > _MOST_ENTRIES
        if is_too_long and scope.can_change(entries[0]):
            message = _message(len(entries), line_count)
            yield diagnosis.of_file(path, "oversized-topic", message, message_drifts=True)


def _markdown_lines(scope: Scope, path: str) -> int:
    """Count the lines of a Markdown file. Those of any other file do not count."""
    if not path.endswith(".md"):
        return 0
    text = scope.staged.text(path) or ""
    return text.count("\n")


def _message(entry_count: int, line_count: int) -> str:
    length = ""
    if line_count:
        length = " " + Message("on {lines:,} lines", lines=line_count)
    return Message(
        "It has {count:,} entries{length}; the limits are {most_entries} and {most_lines}."
        " Retire or merge some, or move them with: teamlore edit ID --rename TOPIC/NAME",
        count=entry_count,
        length=length,
        most_entries=_MOST_ENTRIES,
        most_lines=_MOST_LINES,
    )


KINDS = [Kind("oversized-topic", Message("a topic file that is too long"))]
