"""Proposes taking a record out of recall, or deleting its file."""

import sqlite3

from teamlore.citations.verify import Verifier
from teamlore.index import graph
from teamlore.lookup import resolve, views
from teamlore.model import names
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals import drafts, steps, submit
from teamlore.proposals.plans import Plan
from teamlore.proposals.steps import Step
from teamlore.proposals.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project


def retire(
    project: Project,
    name: str,
    delete: bool = False,
    reason: str | None = None,
    by: str | None = None,
) -> Receipt:
    why = drafts.checked(Draft(reason=reason)).reason

    def plan(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        row = resolve.target(project, db, name)
        staged = steps.staged_files(project, db)
        record = steps.staged_record(project, staged, row)
        if delete:
            linking = sorted({link.source.id for link in graph.links_to(db, row)})
            effect = Message(
                "Deletes the {value}.", value="entry" if record.raw.is_entry else "file"
            )
            effect += (
                (" " + Message("Links to it from {linking} break.", linking=", ".join(linking)))
                if linking
                else ""
            )
        elif record.status == "deprecated":
            return None, Receipt(None, "duplicate", record.path, views.record(code, db, row))
        else:
            effect = Message(
                "Takes it out of recall; the {value} stays.",
                value="text" if record.raw.is_entry else "file",
            )
        staged.reason = f"{why} {effect}" if why and delete else why or effect
        step = Step(
            record, None if delete else steps.writer(project, record).retired(record, staged.at)
        )
        steps.file(project, staged, [step])
        # With the text in the key, a record that was kept can be nominated again once it changes.
        key = names.short_hash(
            "delete" if delete else "retire", record.id, record.raw.text or record.raw.json_half
        )
        made = Plan(
            "retire",
            record.title,
            staged.reason,
            key,
            [record.id],
            [],
            staged.changes(),
            step.record.path,
            record.id,
        )
        return submit.checked(made)

    return submit.submit(project, by or actors.proposer(project), plan)
