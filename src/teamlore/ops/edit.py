"""Proposes a change to one record: its fields, an observation, or its name."""

import dataclasses
import sqlite3
from collections import defaultdict

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.index.query import Row
from teamlore.layouts.contract import can_write, writer_of
from teamlore.layouts.shelves import shelf_holding
from teamlore.markdown import lines
from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.proposal import FileChange
from teamlore.model.record import Draft, Record
from teamlore.ops import citing, drafts, lookup, plans, submit, views
from teamlore.ops.plans import Plan
from teamlore.ops.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.system.text import decode


def edit(project: Project, name: str, draft: Draft, by: str | None = None) -> Receipt:
    draft = drafts.checked(draft)
    if not _touched(draft):
        raise UsageError("The edit changes nothing.", "Say what to change, such as --body, --tag or --observe.")
    draft = citing.fingerprinted(project, draft)
    author = by or actors.proposer(project)
    if draft.observe and not draft.sources and not actors.is_person(author):
        draft = dataclasses.replace(draft, sources=[author.removeprefix("process:")])
    return submit.submit(project, author, lambda code, db: _plan(code, db, lookup.target(project, db, name), draft))


def _touched(draft: Draft) -> list[str]:
    given = [name for name, value in vars(draft).items() if value not in (None, ())]
    incidental = ("shelf", "reason", "clear", "citations", "sources" * bool(draft.observe))
    return [*(name for name in given if name not in incidental), *draft.clear]


def _plan(code: Verifier, db: sqlite3.Connection, row: Row, draft: Draft) -> tuple[Plan | None, Receipt]:
    project = code.project
    shelf = shelf_holding(project, row["path"])
    if draft.shelf not in (None, shelf.name):
        raise UsageError(f"{row['id']} is on the shelf `{shelf.name}`.", "An edit does not move it; drop --shelf.")
    if "status" in draft.clear and (
        later := [link["id"] for link in query.links_to(db, row) if link["relation"] == "supersedes"]
    ):
        hint = f"First take that away: teamlore edit {later[0]} --clear supersedes"
        raise TeamloreError("superseded", f"{row['id']} stays retired while {later[0]} supersedes it.", hint)
    layout = writer_of(shelf)
    record, old = plans.on_disk(project, row)
    change, *others = layout.edit(shelf, record, old, drafts.resolved(project, db, draft), dates.now())
    replaced = plans.newly_superseded(project, db, change)
    changes = [change, *others, *plans.retirements(project, replaced)]
    records, approves = [record.id, *(other["id"] for other in replaced)], [record.path]
    if draft.rename and (path := layout.renamed(shelf, record, draft.rename)) != record.path:
        changes, mended = _moved(project, db, row, path, changes)
        records += [other["id"] for other in mended]
        approves = [path, *(other["path"] for other in mended if other["stated_review"] == "approved")]
    changes = [change for change in changes if change.old != change.new]
    if not changes:
        return None, Receipt(None, "duplicate", record.path, views.record(code, db, row))
    wording = {"observe": "observations", "rename": "name", "cites": "citations"}
    reason = f"Changes its {', '.join(dict.fromkeys(wording.get(name, name) for name in _touched(draft)))}."
    key = plans.key_of("edit", changes)
    return submit.checked(project, Plan("edit", record.title, draft.reason or reason, key, records, approves, changes))


def _moved(
    project: Project, db: sqlite3.Connection, row: Row, path: str, changes: list[FileChange]
) -> tuple[list[FileChange], list[Row]]:
    """The changes with the record under its new path, and the other records whose links were mended."""
    if names.folded(path) != names.folded(row["path"]) and names.folded(path) in plans.taken(db):
        raise TeamloreError("name-taken", f"{path} exists already.", "Choose another name.")
    own, *rest = changes
    assert own.new is not None
    moved = plans.parse(project, path, own.new)
    targets: defaultdict[str, dict[str, Record]] = defaultdict(dict)
    linking = {link["path"]: link for link in query.links_to(db, row)}
    for link in query.links_to(db, row):
        targets[link["path"]][link["target"]] = moved

    def relinked(data: bytes, old_path: str, new_path: str) -> bytes:
        layout = writer_of(shelf_holding(project, old_path))
        return lines.saved_like(data, layout.relinked(decode(data), (old_path, new_path), targets[old_path]))

    pending = {change.path: change for change in rest}
    mended = []
    for other in linking.values():
        if not can_write(shelf_holding(project, other["path"])):
            project.notify(f"{other['path']} links to the old name, and is on a shelf that is only read.")
        elif other["path"] != row["path"]:
            old = plans.on_disk(project, other)[1]
            data = pending.get(other["path"], FileChange(other["path"], old, old)).new or old
            pending[other["path"]] = FileChange(other["path"], old, relinked(data, other["path"], other["path"]))
            mended.append(other)
    # The old file goes first: where case is ignored, `api.md` and `API.md` are one file.
    move = [FileChange(own.path, own.old, None), FileChange(path, None, relinked(own.new, own.path, path))]
    return [*move, *pending.values()], mended
