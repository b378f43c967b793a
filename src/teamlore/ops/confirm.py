"""Proposes that records are still true: their citations and their approval, renewed."""

import dataclasses
import sqlite3
from collections.abc import Sequence

from teamlore.citations import cite
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import Worktree
from teamlore.layouts.contract import writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.model import citation as citations
from teamlore.model import names
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange
from teamlore.model.record import Draft, Record
from teamlore.ops import drafts, lookup, plans, submit
from teamlore.ops.plans import Plan
from teamlore.ops.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely


def confirm(project: Project, wanted: Sequence[str], reason: str | None = None, by: str | None = None) -> Receipt:
    """One proposal for them all. A record that cannot be renewed is left out with a warning."""
    why = drafts.checked(Draft(reason=reason)).reason or "Renews citations and approval."

    def plan(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        rows = {row["id"]: row for row in (lookup.target(project, db, name) for name in wanted)}
        records: list[Record] = []
        changes: list[FileChange] = []
        refusals: list[TeamloreError] = []
        tree = Worktree(project)
        for row in rows.values():
            record, old = plans.on_disk(project, row)
            try:
                changes += _renewed(code, tree, record, old)
                records.append(record)
            except TeamloreError as error:
                refusals.append(error)
        if not records:
            raise refusals[0]
        title = records[0].title + (f", and {len(records) - 1} more" if records[1:] else "")
        key = names.short_hash("confirm", *(decode_loosely(change.new) for change in changes))
        made = Plan("confirm", title, why, key, [r.id for r in records], [r.path for r in records], changes)
        warnings = [f"Left out: {refusal}" for refusal in refusals]
        return made, dataclasses.replace(submit.checked(project, made)[1], warnings=warnings)

    return submit.submit(project, by or actors.proposer(project), plan)


def _renewed(code: Verifier, tree: Worktree, record: Record, old: bytes) -> list[FileChange]:
    shelf = shelf_holding(code.project, record.path)
    layout = writer_of(shelf)
    return layout.recite(shelf, record, old, [_renewal(code, tree, record, cited) for cited in record.cites])


def _renewal(code: Verifier, tree: Worktree, record: Record, cited: Citation) -> Citation:
    verdict = code.verdict(cited, record.path)
    if verdict.state == "missing":
        hint = f"Retire it, or cite other code with: teamlore edit {record.id} --clear cites --cite PATH"
        raise TeamloreError("bad-citation", f"{record.id} cites {cited}, but {verdict.reason}.", hint)
    if verdict.now is None:
        code.project.notify(f"{record.id}: {cited} stays as it is, because {verdict.reason}.")
        return cited
    now = citations.parse(verdict.now)
    return cite.cite_at(tree, now)
