"""Plans a change to one record, with the retirements and the mended links that it brings."""

import sqlite3
from collections.abc import Sequence

from teamlore.citations.verify import Verifier
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve, views
from teamlore.model.record import StoredRecord
from teamlore.proposals import citing
from teamlore.proposals.planning import dead_constraints, keys, links, steps, superseding
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.planning.steps import Step


def plan_change(
    verifier: Verifier,
    db: sqlite3.Connection,
    staged: StagedFiles,
    old: StoredRecord,
    new: StoredRecord,
    notes: Sequence[str] = (),
) -> Plan | Duplicate:
    """Plan to turn the old version of a record into the new one."""
    project = verifier.project
    indexed = resolve.one(project, db, old.id)
    layout = steps.writer_for(project, old)
    citing.refuse_too_many(len(new.cites))
    dead_constraints.refuse(project, Step(old, new))

    superseded = superseding.newly_superseded(project, db, Step(old, new))
    retirements = superseding.retirement_steps(project, staged, superseded, layout.shelf.repository)
    steps_by_id = {old.id: Step(old, new)}
    for retirement in retirements:
        steps_by_id[retirement.record.id] = retirement

    approves = []
    # Only an approved record replaces an approved one, so an edit that replaces one approves too.
    if layout.every_edit_approves or old.review != "unreviewed" or superseded:
        approves.append(new.id)

    if new.id != old.id:
        for source, targets in links.editable_backlinks(project, db, staged, indexed):
            # The linking record may be changing already: it is the renamed one, or a retired one.
            so_far = steps_by_id.get(source.id, Step(source, source))
            mended = links.redirect(project, so_far.record, targets, new.target)
            steps_by_id[source.id] = Step(so_far.old, mended)
            if source.id != old.id and source.review == "approved":
                approves.append(source.id)

    other_ids = [record_id for record_id in steps_by_id if record_id != old.id]
    if steps.is_same(old, new) and not other_ids:
        return Duplicate(old.path, views.record(verifier, db, indexed))

    every_step = list(steps_by_id.values())
    steps.stage(project, staged, every_step)
    superseded_ids = [record.id for record in superseded]
    return Plan(
        kind="edit",
        title=old.title,
        reason=staged.reason,
        key=keys.of_steps("edit", every_step),
        records=[old.id, *superseded_ids, *other_ids],
        approves=approves,
        changes=staged.changes(),
        path=new.path,
        subject=new.id,
        notes=[*notes, *dead_constraints.left_dead(project, old, new)],
    )
