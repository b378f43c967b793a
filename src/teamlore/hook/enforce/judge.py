"""The child process that decides what is broken. JSON in, JSON out."""

import faulthandler
import json
import os
import sqlite3
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from teamlore.constraints import constraint as constraints
from teamlore.constraints import remedy
from teamlore.constraints.constraint import Constraint
from teamlore.hook.enforce.reasons import Catch
from teamlore.index import current, excerpts, query, references
from teamlore.layouts.shelves import shelves
from teamlore.model.errors import TeamloreError
from teamlore.system import files
from teamlore.system.project import Project

if TYPE_CHECKING:
    from teamlore.constraints.breaches import Breach, Change

# By then the hook has stopped waiting.
_MOST_SECONDS = 3
_WHY_CHARACTERS = 600
# A build may leave any number of new files. Tracked ones come first.
_MOST_EARLIER_FILES = 500


def main() -> None:
    question = json.load(sys.stdin)
    project = Project(".")
    answer: object
    try:
        if question:
            answer = catches(project, question, may_parse=True)
        else:
            answer = current.read(project, references.constraints_in_brief)
    except TeamloreError as error:
        answer = {"code": error.code, "message": str(error)}
    sys.stdout.write(json.dumps(answer))
    sys.stdout.flush()
    os._exit(0)


def catches(project: Project, question: dict[str, Any], may_parse: bool) -> list[Catch]:
    """Answer a question of `asking`."""

    def use(db: sqlite3.Connection) -> list[Catch]:
        in_force = constraints.in_force(db)
        if "commands" in question:
            return _of_commands(db, in_force, question["commands"])
        if may_parse:
            # Unlike a thread, this also ends a parser that never returns to Python.
            faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)
        return _of_breaches(db, in_force, _breaches(project, db, in_force, question, may_parse))

    return current.read(project, use)


def _of_breaches(
    db: sqlite3.Connection, in_force: list[Constraint], breaches: "list[Breach]"
) -> list[Catch]:
    found = []
    for constraint in dict.fromkeys(breach.constraint for breach in breaches):
        own = [breach for breach in breaches if breach.constraint is constraint]
        catch = _catch(db, in_force, constraint, [breach.path for breach in own])
        for one in own:
            found.append(
                catch._replace(code=one.code, path=one.path, line=one.line, place=one.place)
            )
    return found


def _of_commands(
    db: sqlite3.Connection, in_force: list[Constraint], matched: list[list[str]]
) -> list[Catch]:
    command_by_rule = {(record, text): command for record, text, command in matched}
    found = []
    for constraint in in_force:
        command = command_by_rule.get((constraint.record, constraint.text))
        if command and constraint.kind == "forbid_command":
            found.append(_catch(db, in_force, constraint, [])._replace(code=command))
    return found


def _catch(
    db: sqlite3.Connection, in_force: list[Constraint], constraint: Constraint, paths: list[str]
) -> Catch:
    record = query.by_id(db, constraint.record)
    assert record is not None
    why = query.body(db, record).strip() or query.fields_of(db, record).description
    return Catch(
        record=record.id,
        title=record.title,
        why=excerpts.shortened(" ".join(why.split()), _WHY_CHARACTERS),
        kind=constraint.kind,
        text=constraint.text,
        remedy=remedy.command(constraint, paths, in_force),
    )


def _breaches(
    project: Project,
    db: sqlite3.Connection,
    in_force: list[Constraint],
    question: dict[str, Any],
    may_parse: bool,
) -> "list[Breach]":
    from teamlore.constraints import breaches

    changes = []
    for path, (old, new) in question["changes"].items():
        changes.append(breaches.Change.of(path, _as_bytes(old), _as_bytes(new), may_parse))
    if may_parse:
        in_force = [_followed(project, db, constraint, changes) for constraint in in_force]

    found = breaches.of_code(in_force, changes)
    if found:
        broken = list(dict.fromkeys(breach.constraint for breach in found))
        found = breaches.of_code(broken, changes, _earlier(project, changes, may_parse))
    company = question["company"]
    if company is not None and breaches.of_companions(in_force, changes, company):
        found += breaches.of_companions(in_force, changes, [*company, *_on_the_branch(project)])
    if not found:
        return []
    from teamlore.system import git

    ignored = git.ignored(project, [breach.path for breach in found])
    return [breach for breach in found if breach.path not in ignored]


def _followed(
    project: Project, db: sqlite3.Connection, constraint: Constraint, changes: "Sequence[Change]"
) -> Constraint:
    """Return a `require` with the places to which its code has gone, if that may matter."""
    if not constraint.cites or not any(
        change.shortened(constraint.text).old.matches(constraint.text) for change in changes
    ):
        return constraint
    from teamlore.citations.verify import Verifier
    from teamlore.constraints import places

    record = query.by_id(db, constraint.record)
    assert record is not None
    with Verifier(project, seconds=1) as verifier:
        return places.followed(verifier, constraint, record.path)


def _earlier(project: Project, changes: "Sequence[Change]", may_parse: bool) -> "list[Change]":
    """Return the uncommitted work that came before the changes."""
    from teamlore.constraints.breaches import Change
    from teamlore.constraints.code import Code
    from teamlore.system import git

    all_shelves = shelves(project)
    paths = [path for path in _uncommitted(project) if not constraints.is_memory(all_shelves, path)]
    del paths[_MOST_EARLIER_FILES:]
    before_by_path = {change.path: change.old for change in changes}
    committed = git.blobs(project, [f"HEAD:{path}" for path in paths])
    earlier = []
    for path, content in zip(paths, committed, strict=True):
        before = before_by_path.get(path) or Code(path, files.read_code(project, path), may_parse)
        earlier.append(Change(Code(path, content, may_parse), before))
    return earlier


def _uncommitted(project: Project) -> list[str]:
    from teamlore.system import git

    entries = git.fields(git.run(project, "status", "-z", "--no-renames", "-uall"))
    return list(dict.fromkeys(entry[len("XY ") :] for entry in entries))


def _on_the_branch(project: Project) -> list[str]:
    """Return the files that are uncommitted, or that the branch has changed."""
    from teamlore.system import default_branch, git

    paths = _uncommitted(project)
    if default := default_branch.commit(project):
        compare = ("diff", "-z", "--name-only", "--no-renames", f"{default}...HEAD", "--")
        paths += git.fields(git.run(project, *compare))
    return paths


def _as_bytes(text: str | None) -> bytes | None:
    if text is None:
        return None
    return text.encode("latin-1")
