"""Which links a record may have, and how the links to a record follow it to another name."""

import itertools
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import StoredRecord, Target
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.steps import Step
from teamlore.system.project import Project


class Backlinks(NamedTuple):
    """A record that links to another, with the targets of those links as they are written."""

    source: StoredRecord
    targets: list[str]


def may_link(repository: str, target: IndexedRecord) -> bool:
    """Say whether everyone who reads a record in that repository has the target too."""
    if target.repository == repository:
        return True
    return not repository and target.is_mounted


def refuse_link(shelf: str, repository: str, target: IndexedRecord) -> None:
    """Raise unless a record on that shelf may link to the target."""
    if may_link(repository, target):
        return
    message = Message(
        "A record on `{shelf}` cannot link to {record}, which its other readers do not have.",
        shelf=shelf,
        record=target.id,
    )
    hint = Message(
        "Leave the link out, or first: teamlore shelf copy {from_shelf} {to_shelf} {record}",
        from_shelf=target.shelf,
        to_shelf=shelf,
        record=target.id,
    )
    raise TeamloreError("separate-shelf", message, hint)


def refuse_crossing_references(project: Project, db: sqlite3.Connection, step: Step) -> None:
    """Raise if the step adds a link or a citation that some of its readers could not follow."""
    record = step.record
    repository = steps.repository_of(project, record)
    old_targets = set()
    old_cites = set()
    if step.old:
        old_targets = {link.target for link in step.old.links}
        old_cites = set(step.old.cites)

    for link in record.links:
        if link.by_path or link.target in old_targets:
            continue
        target = query.by_id(db, f"{record.shelf}:{link.target}") or query.by_id(db, link.target)
        if target:
            refuse_link(record.shelf, repository, target)

    if repository and set(record.cites) - old_cites:
        message = Message(
            "The shelf `{shelf}` serves other repositories too, so it cannot cite this one's code.",
            shelf=record.shelf,
        )
        hint = Message("Leave out --cite. --path GLOB works everywhere.")
        raise TeamloreError("separate-shelf", message, hint)


def editable_backlinks(
    project: Project, db: sqlite3.Connection, staged: StagedFiles, target: IndexedRecord
) -> Iterator[Backlinks]:
    """Yield each record that links to the target and can be mended. Give notice of the others."""
    for _, group in itertools.groupby(graph.links_to(db, target), lambda link: link.source.id):
        links = list(group)
        source = links[0].source
        editable = steps.editable_record(project, staged, source, target.repository)
        if editable:
            yield Backlinks(editable, [link.target for link in links])
        else:
            notice = Message(
                "{path} links to the old name, and this proposal cannot change it.",
                path=source.path,
            )
            project.notify(notice)


def redirect(
    project: Project, record: StoredRecord, old_targets: list[str], new_target: Target
) -> StoredRecord:
    """Return the record with those links leading to the new target."""
    layout = steps.writer_for(project, record)
    return layout.relinked(record, dict.fromkeys(old_targets, new_target))
