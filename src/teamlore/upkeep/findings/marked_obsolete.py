"""Records that call themselves obsolete and are still served. The fix retires one."""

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

_BANNER = re.compile(r"(?m)^> \*\*(?:DEPRECATED|SUPERSEDED|OBSOLETE)\b.*")
_MARK_IN_TITLE = re.compile(r"(?i)[(\[](?:deprecated|obsolete)[)\]]")
# "> The examples remain valid."
_PARTLY_HOLDS = re.compile(
    r"(?im)^>.*\b(?:remains?|still|stays?) (?:\w+ )?"
    r"(?:valid|accurate|true|correct|appl|useful|holds?)"
)
# How far into the body a banner, and its reservation, are looked for.
_BANNER_CHARACTERS = 400
_RESERVATION_CHARACTERS = 1500


def find(scope: Scope) -> Iterator[Diagnosis]:
    for record in age.open_ended_records(scope):
        body = query.body(scope.db, record)
        mark = obsolete_mark(record.title, body)
        if not mark:
            continue
        message = Message("It is still served, but says of itself: {mark}", mark=quoted(mark))
        if _PARTLY_HOLDS.search(body, 0, _RESERVATION_CHARACTERS):
            yield diagnosis.of_record(record, "marked-obsolete", message)
        else:
            yield age.nominate(scope, record, "marked-obsolete", message)


def obsolete_mark(title: str, body: str) -> str:
    """Return the banner or the part of the title that calls a record obsolete, or ""."""
    match = _BANNER.search(body, 0, _BANNER_CHARACTERS) or _MARK_IN_TITLE.search(title)
    if not match:
        return ""
    return match[0].strip("> ").replace("**", "")


KINDS = [Kind("marked-obsolete", Message("calls itself obsolete"), fix=plans.retire)]
