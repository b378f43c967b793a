"""E-mail addresses, phone numbers and home folders in records."""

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
from teamlore.upkeep import committed_text


def find(scope: Scope) -> Iterator[Diagnosis]:
    for committed in committed_text.of_each_record(scope):
        kinds = secrets.personal_data(committed.text)
        if kinds:
            message = Message(
                "It holds personal data: {kinds}. Records are shared.",
                kinds=messages.joined(kinds, ", "),
            )
            yield diagnosis.of_record(committed.record, "personal-data", message)


KINDS = [Kind("personal-data", Message("addresses, numbers, home folders"))]
