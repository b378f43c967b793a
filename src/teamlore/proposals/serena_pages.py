"""A Serena store as its own tools see it: whole files by name, index files among them. Writing makes proposals."""

import sqlite3
from collections.abc import Callable

from teamlore.citations.verify import Verifier
from teamlore.index import query
from teamlore.layouts import capabilities, extra_keys
from teamlore.layouts.shelves import every
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, writer_of
from teamlore.lookup import resolve, views
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft
from teamlore.model.shelf import OWN
from teamlore.proposals import drafts, edit, plans, repeats, steps, submit
from teamlore.proposals.plans import Plan
from teamlore.proposals.steps import Step
from teamlore.proposals.submit import Receipt
from teamlore.store import inbox
from teamlore.system.project import Project


def layout(project: Project) -> Writable:
    shelf = next(
        (
            shelf
            for shelf in every(project)
            if capabilities.of(shelf).has_pages and not shelf.repository
        ),
        None,
    )
    if shelf is None:
        raise TeamloreError(
            "not-found",
            "The Serena shelf has been removed here.",
            "A person can run: teamlore shelf add serena",
        )
    return writer_of(shelf)


def checked_name(name: str) -> str:
    name = (
        name.strip()
        .replace("\\", "/")
        .removeprefix("mem:")
        .removeprefix("serena:")
        .removesuffix(".md")
    )
    if name.startswith("global/"):
        hint = "Use a name without `global/` for a memory of this project."
        raise TeamloreError(
            "bad-name",
            "Global memories belong to no repository, so teamlore does not serve them.",
            hint,
        )
    if (
        fault := names.unportable(name)
        or ("/." in f"/{name}" and "a part starts with a dot")
        or (not name.isprintable() and "it has an invisible character")
    ):
        raise TeamloreError(
            "bad-name",
            f"`{name}` cannot name a memory: {fault}.",
            "Use a name like topic/some-name.",
        )
    return drafts.checked(Draft(rename=name)).rename or name


def listed(project: Project) -> list[str]:
    """The store's live memories and its indexes by name, then the other shelves' records by id."""
    shelf = layout(project).shelf

    def every_name(code: Verifier, db: sqlite3.Connection) -> list[str]:
        resolve.mention_unreadable(project, db)
        live = list(filter(query.Filter().as_delivered(project).admits, query.records(db)))
        own = [row.path for row in live if row.shelf == shelf.name]
        own += [
            file.path
            for file in query.accounted_for(db)
            if file.role == "index" and shelf.holds(file.path)
        ]
        others = [
            row.id if row.shelf != OWN else f"lore:{row.id}"
            for row in live
            if row.shelf != shelf.name
        ]
        return sorted(map(shelf.name_at, own)) + sorted(others)

    return views.read(project, every_name)


def read(project: Project, name: str) -> tuple[str, views.Record | None]:
    """The text, and the record unless it is an index."""

    def found(code: Verifier, db: sqlite3.Connection) -> tuple[str, views.Record | None]:
        if ":" in name and (row := query.by_id(db, name.removeprefix("lore:"))):
            return query.body(db, row) or row.title, views.record(code, db, row)
        path = layout(project).shelf.path_of(checked_name(name))
        text, row = steps.staged_files(project, db).text(path), query.by_path(db, path)
        if text is None:
            raise absent(project, name)
        return extra_keys.without(text), views.record(code, db, row) if row else None

    return views.read(project, found)


def absent(project: Project, name: str) -> TeamloreError:
    path = layout(project).shelf.path_of(checked_name(name))
    waiting = [proposal.id for proposal in inbox.pending(project) if proposal.path == path]
    hint = (
        f"It is pending as proposal {waiting[-1]}, until a person accepts it."
        if waiting
        else "See list_memories."
    )
    return TeamloreError("not-found", f"There is no memory `{name}`.", hint)


def rewrite(project: Project, name: str, change: Callable[[str | None], str], by: str) -> Receipt:
    """`change` turns the memory's text, or None for a new one, into what it should be."""
    store, name = layout(project), checked_name(name)
    path = store.shelf.path_of(name)

    def plan(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        staged = steps.staged_files(project, db, "Written with Serena's tools.")
        old = staged.text(path)
        if old is None and staged.has(path):
            raise TeamloreError(
                "name-taken",
                f"A memory's name differs from `{name}` only in case.",
                "Use that name.",
            )
        bare = old and extra_keys.without(old)
        text = extra_keys.defused(drafts.checked(Draft(body=change(bare))).body or "") + "\n"
        if not text.strip():
            raise TeamloreError(
                "empty", "That would leave the memory blank.", "To take it away, use delete_memory."
            )
        if text.rstrip() == (bare or "").rstrip():
            return None, Receipt(None, "duplicate", path)
        before = staged.records(store.shelf, path)
        trial = steps.staged_files(project, db)
        trial.put(path, extra_keys.written(text, extra_keys.read(old or "") or {}, "\n\n"))
        after = trial.records(store.shelf, path)
        if before and after:
            return edit.planned(code, db, staged, Step(before[0], after[0]))
        if after and old is None:
            store.refuse_a_superseded_name(staged, name)
            return _added(project, db, staged, Step(None, after[0]))
        if before or after:
            raise TeamloreError(
                "not-one-record",
                "That would turn an index into a memory, or the reverse.",
                "Keep its form.",
            )
        changes = trial.changes()
        return submit.checked(
            Plan("edit", name, staged.reason, plans.key_of("edit", changes), [], [], changes, path)
        )

    return submit.submit(project, by, plan)


def _added(
    project: Project, db: sqlite3.Connection, staged: StagedFiles, step: Step
) -> tuple[Plan, Receipt]:
    record, replaced = step.record, plans.newly_superseded(project, db, step)
    steps.file(project, staged, [step, *plans.retirements(project, staged, replaced, "")])
    ids = [record.id, *(row.id for row in replaced)]
    key = repeats.stored_key(project, names.short_hash(record.id, record.text_key), record)
    key = key or names.short_hash(record.id, record.raw.text)
    return submit.checked(
        Plan(
            "add",
            record.title,
            staged.reason,
            key,
            ids,
            ids[:1],
            staged.changes(),
            record.path,
            record.id,
        )
    )
