"""Makes a change again on files that have changed since it was planned."""

import contextlib
import re
from collections.abc import Sequence

from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import conflicts, lines, rules
from teamlore.markdown.rules import INSTRUCTION_FILES
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.model.record import StoredRecord
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.steps import Step
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely, same

PROPOSE_AGAIN = Message("Reject it, and propose the change again if it still applies.")
# What tells apart entries of one name in one file, as in `use-uv--2`.
_NAMESAKE_NUMBER = re.compile(r"--\d+$")


def replay_steps(
    project: Project, staged: StagedFiles, planned: Sequence[Step], may_merge: bool = True
) -> list[Step]:
    """Stage each record afresh, and return the steps as they were staged.

    Other entries and index lines in the same files are therefore no obstacle.
    """
    replayed = []
    for step in planned:
        fitted = _fit_step(project, staged, step, may_merge)
        steps.stage(project, staged, [fitted])
        replayed.append(fitted)
    return replayed


def _fit_step(project: Project, staged: StagedFiles, step: Step, may_merge: bool) -> Step:
    layout = steps.writer_for(project, step.record)
    old, new = step
    if old is None:
        if layout.is_taken(staged, step.record.raw.name):
            return Step(None, layout.placed(staged, step.record))
        return step

    name = steps.name_for_people(old)
    now = _find_again(old, staged.records(layout.shelf, old.path))
    if now is None:
        message = Message("{name} has been moved or deleted since the proposal.", name=name)
        raise Conflict(old.path, message, PROPOSE_AGAIN)
    if new and new.id.casefold() != old.id.casefold() and layout.is_taken(staged, new.raw.name):
        message = Message("{record} has come to exist since the proposal.", record=new.id)
        raise Conflict(new.path, message, PROPOSE_AGAIN)
    if steps.is_same(now, old) or (new and steps.is_same(now, new)):
        return Step(now, new)

    merged = None
    if new and may_merge:
        with contextlib.suppress(TeamloreError):
            merged = layout.merged(old, new, now)
    if merged is None:
        raise _does_not_merge(old.path, name)
    return Step(now, merged)


def _find_again(old: StoredRecord, records: Sequence[StoredRecord]) -> StoredRecord | None:
    """Return today's version of a record among those of its file, or None if it is gone."""
    unchanged = [record for record in records if steps.identity(record) == steps.identity(old)]
    if unchanged:
        return _with_id(unchanged, old.id) or unchanged[0]
    if _has_namesakes(old, records):
        # Their numbers shift, so only the text could have told which is which.
        return None
    return _with_id(records, old.id)


def _with_id(records: Sequence[StoredRecord], record_id: str) -> StoredRecord | None:
    for record in records:
        if record.id == record_id:
            return record
    return None


def _has_namesakes(old: StoredRecord, records: Sequence[StoredRecord]) -> bool:
    if not old.raw.is_entry:
        return False
    if _NAMESAKE_NUMBER.search(old.id):
        return True
    return any(record.id.startswith(f"{old.id}--") for record in records)


def replay_files(staged: StagedFiles, changes: Sequence[FileChange]) -> None:
    """Merge changes line by line into files that hold no records, such as an index."""
    for change in changes:
        staged.put_data(change.path, _merge_file(change, staged.data(change.path)))


def _merge_file(change: FileChange, now: bytes | None) -> bytes | None:
    if same(now, change.new):
        return now
    new_text = decode_loosely(change.new)
    if same(now, change.old):
        if not change.new:
            return change.new
        return lines.saved_like(now, new_text)

    old_text = decode_loosely(change.old)
    now_text = decode_loosely(now)
    if change.path in INSTRUCTION_FILES and (now is not None or change.old is None):
        instructions = rules.replayed(old_text, new_text, now_text)
        if not instructions:
            return None
        return lines.saved_like(now, instructions)

    if None in (now, change.old, change.new):
        raise _does_not_merge(change.path, change.path)
    # A new record brings its own index row, and an agent that follows Serena's protocol
    # proposes another.
    base, ours, theirs = (_with_last_line_ended(text) for text in (old_text, new_text, now_text))
    theirs = conflicts.without_rival_rows(base, ours, theirs)
    merged = lines.merged(base, ours, theirs, both_add=True)
    if merged is None:
        raise _does_not_merge(change.path, change.path)
    if not now_text.endswith("\n") and not new_text.endswith("\n"):
        merged = merged.removesuffix("\n")
    return lines.saved_like(now, merged)


def _with_last_line_ended(text: str) -> str:
    """Without its line break, the last row would count as changed by whoever adds one after it."""
    if text and not text.endswith("\n"):
        return f"{text}\n"
    return text


def _does_not_merge(path: str, name: str) -> Conflict:
    message = Message(
        "{name} has changed since the proposal, and the two changes do not merge.", name=name
    )
    return Conflict(path, message, PROPOSE_AGAIN)
