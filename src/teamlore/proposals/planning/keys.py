"""The hashes that identify a proposal. They are stored, so what goes into them must not change."""

import re
from collections.abc import Sequence

from teamlore.markdown import lines
from teamlore.model import names
from teamlore.model.proposal import FileChange
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_ID_CHARACTERS = 8
# The front matter's line that says who made a record, and when.
_GENERATED_LINE = re.compile(r"(?m)^generated: .*")


def proposal_id(project: Project, plan: Plan) -> str:
    """Return an id that follows the content, so that it never comes to mean another text."""
    timeless_texts = []
    for change in plan.changes:
        for data in (change.old, change.new):
            timeless_texts.append(_GENERATED_LINE.sub("", decode_loosely(data)))
    return names.short_hash(project.checkout, plan.key, *timeless_texts)[:_ID_CHARACTERS]


def of_changes(kind: str, changes: Sequence[FileChange]) -> str:
    """Return a key for the lines that change, wherever in their files they stand."""
    changed_lines = []
    for change in changes:
        diff = lines.unified(decode_loosely(change.old), decode_loosely(change.new), 0)
        changed_lines += [line for line in diff.split("\n") if not line.startswith("@@")]
    paths = [change.path for change in changes]
    return names.short_hash(kind, *paths, *changed_lines)


def of_steps(kind: str, steps: Sequence[Step]) -> str:
    """Return a key for the records alone, so that a changelog's or backup's date is left out."""
    changes = []
    for step in steps:
        before = _bytes_of(step.old)
        after = _bytes_of(step.new)
        if step.old and step.new and step.old.path != step.new.path:
            changes.append(FileChange(step.old.path, before, None))
            changes.append(FileChange(step.new.path, None, after))
        elif before != after:
            changes.append(FileChange(step.record.path, before, after))
    return of_changes(kind, changes)


def _bytes_of(record: StoredRecord | None) -> bytes | None:
    if record is None:
        return None
    return f"{record.raw.text}{record.raw.json_half}".encode()
