"""Refuses a change that would leave a record with a constraint that can never apply."""

import functools

from teamlore.briefs import held_to
from teamlore.constraints import constraint, faults
from teamlore.constraints.constraint import Constraint
from teamlore.markdown.fields import as_text
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import CONSTRAINTS, StoredRecord
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.steps import Step
from teamlore.system import files
from teamlore.system.project import Project


def refuse(project: Project, step: Step) -> None:
    """Raise for a constraint that the step adds or strands. One that was dead before passes."""
    if step.new is None:
        return
    dead = _dead_in(project, step.new)
    if not dead:
        return
    dead_before = _dead_in(project, step.old) if step.old else {}
    for (kind, text), fault in dead.items():
        if (kind, text) in dead_before:
            continue
        is_stranded = step.old is not None and text in getattr(step.old, kind)
        if is_stranded:
            raise _stranded(kind, text, fault)
        raise _refusal(kind, text, fault)


def left_dead(project: Project, old: StoredRecord, new: StoredRecord) -> list[str]:
    """Return a note for each `require` that a change of the citations leaves without effect."""
    if [str(cited) for cited in old.cites] == [str(cited) for cited in new.cites]:
        return []
    notes = []
    for (kind, text), fault in _dead_in(project, new).items():
        if kind == "require":
            notes.append(str(_stranded(kind, text, fault)))
    return notes


def blank(kind: str) -> TeamloreError:
    """Return the error for an empty text, which no record could hold."""
    return _refusal(kind, "", faults.EMPTY)


def _refusal(kind: str, text: str, fault: str) -> TeamloreError:
    message = Message("`{constraint}` can never apply.", constraint=named(kind, text))
    return TeamloreError("bad-constraint", message, fault)


def named(kind: str, text: str) -> str:
    """Return a constraint as a message quotes it: short, and on one line."""
    short_text = held_to.in_short(secrets.redacted(text)) or '""'
    return f"{kind}: {short_text}"


def _stranded(kind: str, text: str, fault: Message) -> TeamloreError:
    message = Message(
        "After this change, `{constraint}` could never apply.", constraint=named(kind, text)
    )
    hint = Message("{fault} (To drop the constraint too: --clear {kind})", fault=fault, kind=kind)
    return TeamloreError("bad-constraint", message, hint)


def _dead_in(project: Project, record: StoredRecord) -> dict[tuple[str, str], Message]:
    """Return the fault of each constraint that has one, by its kind and text."""
    read_file: faults.ReadFile | None = None
    if not project.is_separate(record.path):
        read_file = functools.partial(files.read_code, project)
    dead = {}
    for stated in [*constraint.of_record(record), *_blank_in(project, record)]:
        if fault := faults.of(stated, read_file):
            dead[stated.kind, stated.text] = fault
    return dead


def _blank_in(project: Project, record: StoredRecord) -> list[Constraint]:
    """Return the empty texts that somebody typed into a record. Reading it leaves them out."""
    values = steps.writer_for(project, record).parts(record.raw).values
    found = []
    for kind in CONSTRAINTS:
        written = values.get(kind, [])
        items = written if isinstance(written, list) else [written]
        if not all(as_text(item) for item in items):
            found.append(Constraint(kind, ""))
    return found
