"""From what a caller typed to the records that it means."""

import sqlite3
from collections.abc import Sequence

from teamlore.index import faults, query, rank
from teamlore.index.indexed import IndexedRecord
from teamlore.index.query import Filter
from teamlore.index.question import Question
from teamlore.layouts import absent
from teamlore.layouts.shelves import shelf_named, unfetched
from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.system import sparse
from teamlore.system.project import Project


def one(project: Project, db: sqlite3.Connection, name: str) -> IndexedRecord:
    if row := query.named(project, db, name):
        return row
    ending = "/" + name.replace("\\", "/").removesuffix(".md") + ".md"
    for fault in faults.every(db):
        if fault.record is None and f"/{fault.path}".endswith(ending):
            raise TeamloreError(fault.code, f"{fault.path}:{fault.line}: {fault.message}")
    for path in (file.path for file in query.accounted_for(db)):
        if f"/{path}".endswith(ending):
            raise TeamloreError(
                "not-found",
                Message("{path} is an index file or a stub, not a record.", path=path),
                Message("Open the file itself."),
            )
    if f"{name}.json" in project.state_files("inbox"):
        raise TeamloreError(
            "not-found",
            Message("{name} is a proposal, not a record.", name=name),
            Message("See it with: teamlore accept {name}", name=name),
        )
    if elsewhere := absent.file_of(project, name):
        sparse.refuse(project, elsewhere)
    absent.mention(project)
    near = [hit.row.id for hit in rank.ranked(db, Question(db, name), Filter(retired=True), 3)]
    hint = (
        Message("Did you mean: {near}", near=", ".join(near))
        if near
        else Message("See the ids with: teamlore list --all")
    )
    raise TeamloreError("not-found", Message("No record is named `{name}`.", name=name), hint)


def target(project: Project, db: sqlite3.Connection, name: str) -> IndexedRecord:
    """For a change, an ending must start at a word: `safe-mode` does not name `unsafe-mode`."""
    row, ending = one(project, db, name), name.strip().removesuffix(".md")
    # The change cannot mend the links of records that are not checked out.
    absent.mention(project)
    before = row.id.removesuffix(ending)[-1:] if row.id.endswith(ending) else ""
    if before.isascii() and before.isalnum() and ending[0].isalnum():
        raise TeamloreError(
            "not-found",
            Message("No record is named `{name}`.", name=name),
            Message("Did you mean: {record}", record=row.id),
        )
    return row


def wanted(types: Sequence[str], tags: Sequence[str], since: str | None, retired: bool) -> Filter:
    try:
        first_day = dates.since(since) if since else ""
    except ValueError as error:
        raise UsageError(
            f"--since: {error}.", Message("Give a day as YYYY-MM-DD, or an age such as 7d or 2w.")
        ) from None
    folded = [names.folded(tag.strip().removeprefix("#")) for tag in tags]
    return Filter([names.singular(kind) for kind in types], folded, first_day, retired)


def on_shelves(project: Project, wanted: Filter, shelves: Sequence[str]) -> Filter:
    wanted.shelves = [shelf_named(project, name).name for name in shelves]
    return wanted


def mention_unreadable(project: Project, db: sqlite3.Connection) -> None:
    """So that an answer is never silently short of a file."""
    absent.mention(project)
    if waiting := unfetched(project):
        project.notify(
            Message(
                "Not searched, until a person runs `teamlore shelf sync`: {waiting}",
                waiting=", ".join(waiting[:5]),
            )
        )
    skipped = [
        f
        for f in faults.every(db)
        if f.record is None
        and f.code not in ("unclear-value", "broken-link")
        and not f.path.startswith(f"{project.mounts}/")
    ]
    if skipped:
        first = skipped[0]
        rest = (
            (
                " "
                + Message(
                    "{count} more cannot be read either; see: teamlore check",
                    count=len(skipped) - 1,
                )
            )
            if skipped[1:]
            else ""
        )
        project.notify(f"Skipped {first.path}:{first.line}: {first.message}{rest}")
