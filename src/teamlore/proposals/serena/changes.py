"""Proposes what Serena's tools would write, edit, rename or delete at once."""

import functools
import sqlite3
from typing import NamedTuple

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.layouts import extra_keys
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable
from teamlore.lookup import views
from teamlore.model import names
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import drafts, edit, retire, secret_check, submit
from teamlore.proposals.planning import changed_record, keys, steps, superseding
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.receipt import Receipt
from teamlore.proposals.repeats import of_proposal
from teamlore.proposals.serena import memories, replacing
from teamlore.store import apply
from teamlore.system.project import Project

_REASON = "Written with Serena's tools."


class _Rewrite(NamedTuple):
    """A memory's whole new text. `expected` is what it must still say, if that matters."""

    typed_name: str
    content: str
    expected: str | None = None


def write_memory(
    project: Project, by: str, memory_name: str, content: str, max_chars: int = -1
) -> Receipt:
    """Propose a new memory, or new text for one. A negative `max_chars` sets no limit."""
    if 0 <= max_chars < len(content):
        message = f"The content has {len(content)} characters; max_chars is {max_chars}."
        raise TeamloreError("too-large", message, "Shorten it.")
    return _propose_text(project, by, _Rewrite(memory_name, content))


def edit_memory(
    project: Project,
    by: str,
    memory_name: str,
    needle: str,
    repl: str,
    mode: str,
    allow_multiple_occurrences: bool = False,
) -> Receipt:
    """Propose replacing `needle`, a literal text or a regular expression, with `repl`."""
    if mode not in ("literal", "regex") or not needle:
        raise UsageError("`mode` must be literal or regex, and `needle` cannot be empty.")
    old_text = memories.read(project, memories.validate_name(memory_name)).text
    # This runs outside the write lock, which a slow pattern would otherwise hold.
    if mode == "regex":
        new_text, count = replacing.replace_pattern(old_text, needle, repl)
    else:
        new_text = old_text.replace(needle, repl)
        count = old_text.count(needle)

    message = f"`needle` matches {count} times in {memory_name}."
    if count == 0:
        raise TeamloreError("not-found", message, "Read the memory again.")
    if count > 1 and not allow_multiple_occurrences:
        hint = "Make it more specific, or set allow_multiple_occurrences."
        raise TeamloreError("ambiguous", message, hint)
    return _propose_text(project, by, _Rewrite(memory_name, new_text, expected=old_text))


def rename_memory(project: Project, by: str, old_name: str, new_name: str) -> Receipt:
    old_id = _record_id(project, old_name)
    # With the shelf in front, a bare name means the top of the store rather than the same topic.
    new_id = memories.layout(project).shelf.id_of(memories.validate_name(new_name))
    return edit.edit(project, old_id, Draft(rename=new_id), by)


def delete_memory(project: Project, by: str, memory_name: str) -> Receipt:
    return retire.retire(project, _record_id(project, memory_name), delete=True, by=by)


def _record_id(project: Project, name: str) -> str:
    record = memories.read(project, name).record
    if record is None:
        message = f"`{name}` is an index, which stays where it is."
        raise TeamloreError("not-editable", message, "Change it with edit_memory.")
    return record.id


def _propose_text(project: Project, by: str, rewrite: _Rewrite) -> Receipt:
    layout = memories.layout(project)
    name = memories.validate_name(rewrite.typed_name)
    with apply.writing(project):
        plan = views.read(
            project,
            functools.partial(_plan, layout=layout, name=name, rewrite=rewrite),
            verify.WHILE_LISTING,
        )
        return submit.submit(project, plan, by)


def _plan(
    verifier: Verifier, db: sqlite3.Connection, layout: Writable, name: str, rewrite: _Rewrite
) -> Plan | Duplicate:
    project = verifier.project
    path = layout.shelf.path_of(name)
    staged = steps.staged_files(project, db, _REASON)
    old_file = staged.text(path)
    if old_file is None and staged.has(path):
        message = f"A memory's name differs from `{name}` only in case."
        raise TeamloreError("name-taken", message, "Use that name.")
    old_text = None if old_file is None else memories.as_shown(old_file)
    if rewrite.expected is not None and rewrite.expected != old_text:
        raise TeamloreError("conflict", f"{rewrite.typed_name} changed a moment ago.", "Try again.")
    text = _validate_content(rewrite.content)
    if old_text and text.rstrip() == old_text.rstrip():
        return Duplicate(path)
    secret_check.refuse_redacted(text, old_file or "", layout.shelf.id_of(name))

    # Serena's tools never see teamlore's own keys, so those are carried over.
    own_keys = extra_keys.read(old_file or "") or {}
    trial = steps.staged_files(project, db)
    trial.put(path, extra_keys.written(text, own_keys, "\n\n"))
    before = staged.records(layout.shelf, path)
    after = trial.records(layout.shelf, path)
    if before and after:
        return changed_record.plan_change(verifier, db, staged, before[0], after[0])
    if after and old_file is None:
        layout.refuse_a_superseded_name(staged, name)
        return _plan_new_memory(project, db, staged, after[0])
    if before or after:
        message = "That would turn an index into a memory, or the reverse."
        raise TeamloreError("not-one-record", message, "Keep its form.")
    return _plan_index(name, path, trial)


def _validate_content(content: str) -> str:
    body = drafts.validate(Draft(body=content)).body or ""
    text = extra_keys.defused(body) + "\n"
    if not text.strip():
        hint = "To take it away, use delete_memory."
        raise TeamloreError("empty", "That would leave the memory blank.", hint)
    return text


def _plan_new_memory(
    project: Project, db: sqlite3.Connection, staged: StagedFiles, record: StoredRecord
) -> Plan:
    addition = Step(None, record)
    superseded = superseding.newly_superseded(project, db, addition)
    retirements = superseding.retirement_steps(project, staged, superseded, repository="")
    steps.stage(project, staged, [addition, *retirements])

    key = names.short_hash(record.id, record.raw.text)
    loose_key = names.short_hash(record.id, record.text_key)
    if of_proposal.is_stored_under(project, loose_key, record):
        key = loose_key
    superseded_ids = [old.id for old in superseded]
    return Plan(
        kind="add",
        title=record.title,
        reason=staged.reason,
        key=key,
        records=[record.id, *superseded_ids],
        approves=[record.id],
        changes=staged.changes(),
        path=record.path,
        subject=record.id,
    )


def _plan_index(name: str, path: str, staged: StagedFiles) -> Plan:
    changes = staged.changes()
    return Plan(
        kind="edit",
        title=name,
        reason=_REASON,
        key=keys.of_changes("edit", changes),
        records=[],
        approves=[],
        changes=changes,
        path=path,
    )
