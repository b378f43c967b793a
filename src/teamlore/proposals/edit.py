"""Proposes a change to one record: its fields, an observation, or its name."""

import dataclasses
import itertools
import sqlite3
from collections.abc import Iterator, Sequence

from teamlore.citations.verify import Verifier
from teamlore.index import graph
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import shelf_named
from teamlore.layouts.staging import StagedFiles
from teamlore.lookup import resolve, views
from teamlore.markdown import prose
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import citing, drafts, plans, steps, submit
from teamlore.proposals.plans import Plan
from teamlore.proposals.steps import Step
from teamlore.proposals.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project


def edit(
    project: Project, name: str, draft: Draft, by: str | None = None, is_private: bool = False
) -> Receipt:
    draft = drafts.checked(draft)
    if not _touched(draft):
        raise UsageError(
            Message("The edit changes nothing."),
            Message("Say what to change, such as --body, --tag or --observe."),
        )
    draft = citing.fingerprinted(project, draft)
    author = by or actors.proposer(project)
    if draft.observe and not draft.sources and not actors.is_person(author):
        draft = dataclasses.replace(draft, sources=[author.removeprefix("process:")])

    def planner(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        return _plan(code, db, resolve.target(project, db, name), draft)

    return submit.submit(project, author, planner, is_private=is_private)


def _touched(draft: Draft) -> list[str]:
    given = [name for name, value in vars(draft).items() if value not in (None, ())]
    incidental = ("shelf", "reason", "clear", "citations", "sources" * bool(draft.observe))
    return [*(name for name in given if name not in incidental), *draft.clear]


def _plan(
    code: Verifier, db: sqlite3.Connection, row: IndexedRecord, draft: Draft
) -> tuple[Plan | None, Receipt]:
    project = code.project
    if draft.shelf and shelf_named(project, draft.shelf).name != row.shelf:
        hint = Message("An edit does not move it. Drop --shelf, or use: teamlore shelf copy")
        raise UsageError(
            Message("{record} is on the shelf `{shelf}`.", record=row.id, shelf=row.shelf), hint
        )
    if "status" in draft.clear and (
        later := [
            link.source.id for link in graph.links_to(db, row) if link.relation == "supersedes"
        ]
    ):
        hint = Message(
            "First take that away: teamlore edit {later} --clear supersedes", later=later[0]
        )
        raise TeamloreError(
            "superseded",
            Message(
                "{record} stays retired while {later} supersedes it.", record=row.id, later=later[0]
            ),
            hint,
        )
    wording = {"observe": "observations", "rename": "name", "cites": "citations"}
    reason = Message(
        "Changes its {value}.",
        value=", ".join(dict.fromkeys(wording.get(name, name) for name in _touched(draft))),
    )
    layout, staged = (
        steps.writer(project, row),
        steps.staged_files(project, db, draft.reason or reason),
    )
    old = steps.staged_record(project, staged, row)
    new = layout.edited(old, drafts.resolved(project, db, draft, layout.shelf), staged.at)
    notes = list(layout.notes(old, new, draft))
    if draft.body is not None and _keeps_observations(layout.parts(new.raw).body, draft):
        notes.append(
            Message("Its dated observations stay. To take them out too, add: --clear observations")
        )
    return planned(
        code,
        db,
        staged,
        Step(old, layout.renamed(staged, new, draft.rename) if draft.rename else new),
        notes,
    )


def _keeps_observations(body: str, draft: Draft) -> bool:
    added = len(prose.observations(draft.body or "")) + bool(draft.observe)
    return len(prose.observations(body)) > added


def planned(
    code: Verifier,
    db: sqlite3.Connection,
    staged: StagedFiles,
    step: Step,
    notes: Sequence[str] = (),
) -> tuple[Plan | None, Receipt]:
    """An edit of one record, with the retirements and the mended links that it brings."""
    project, (old, new) = code.project, step
    assert old and new
    row, layout = resolve.one(project, db, old.id), steps.writer(project, old)
    citing.refuse_too_many(len(new.cites))
    replaced = plans.newly_superseded(project, db, step)
    retired = plans.retirements(project, staged, replaced, layout.shelf.repository)
    made = {one.record.id: one for one in retired}
    # Only an approved record replaces an approved one, so an edit that replaces one approves too.
    is_approving = layout.every_edit_approves or old.review != "unreviewed" or bool(replaced)
    approves = [new.id] if is_approving else []
    for other, targets in linking(project, db, staged, row) if new.id != old.id else ():
        if other.id == old.id:
            step = Step(old, layout.relinked(step.record, dict.fromkeys(targets, new.target)))
            continue
        latest = made[other.id].record if other.id in made else other
        made[other.id] = Step(
            other, steps.writer(project, other).relinked(latest, dict.fromkeys(targets, new.target))
        )
        approves += [other.id] * (other.review == "approved")
    if steps.is_same(old, new) and not made:
        return None, Receipt(None, "duplicate", old.path, views.record(code, db, row))
    every = [step, *made.values()]
    steps.file(project, staged, every)
    records = [old.id, *(other.id for other in replaced), *made]
    key = plans.key_of_steps("edit", every)
    return submit.checked(
        Plan(
            "edit",
            old.title,
            staged.reason,
            key,
            records,
            approves,
            staged.changes(),
            new.path,
            new.id,
            notes,
        )
    )


def linking(
    project: Project, db: sqlite3.Connection, staged: StagedFiles, row: IndexedRecord
) -> Iterator[tuple[StoredRecord, list[str]]]:
    """Each record that links to this one and can be mended, with its links as written."""
    for _, group in itertools.groupby(graph.links_to(db, row), lambda link: link.source.id):
        links = list(group)
        if record := steps.editable_record(project, staged, links[0].source, row.repository):
            yield record, [link.target for link in links]
        else:
            project.notify(
                Message(
                    "{path} links to the old name, and this proposal cannot change it.",
                    path=links[0].source.path,
                )
            )
