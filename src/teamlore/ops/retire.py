"""Proposes taking a record out of recall, or deleting its file."""

import sqlite3

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.layouts.contract import writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.model import names
from teamlore.model.proposal import FileChange
from teamlore.model.record import Draft
from teamlore.ops import drafts, lookup, plans, submit, views
from teamlore.ops.plans import Plan
from teamlore.ops.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.system.text import decode


def retire(
    project: Project, name: str, delete: bool = False, reason: str | None = None, by: str | None = None
) -> Receipt:
    why = drafts.checked(Draft(reason=reason)).reason

    def plan(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        row = lookup.target(project, db, name)
        shelf = shelf_holding(project, row["path"])
        layout = writer_of(shelf)
        record, old = plans.on_disk(project, row)
        if delete:
            changes = [FileChange(record.path, old, None)]
            linking = sorted({link["id"] for link in query.links_to(db, row)})
            effect = "Deletes the file." + (f" Links to it from {', '.join(linking)} break." if linking else "")
        elif record.status == "deprecated":
            return None, Receipt(None, "duplicate", record.path, views.record(code, db, row))
        else:
            changes = layout.retire(shelf, record, old)
            effect = "Takes it out of recall; the file stays."
        # With the text in the key, a record that was kept can be nominated again once it changes.
        key = names.short_hash("delete" if delete else "retire", record.id, decode(old))
        whole_reason = f"{why} {effect}" if why and delete else why or effect
        return submit.checked(project, Plan("retire", record.title, whole_reason, key, [record.id], [], changes))

    return submit.submit(project, by or actors.proposer(project), plan)
