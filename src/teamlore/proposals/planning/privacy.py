"""Tells which records only one person has, so that a change does not publish them unasked."""

from collections.abc import Sequence

from teamlore.index.indexed import IndexedRecord
from teamlore.system import git
from teamlore.system.project import Project


def private_among(project: Project, records: Sequence[IndexedRecord]) -> list[IndexedRecord]:
    """Return the personal records, those outside the repository, and those that git ignores."""
    project_paths = [record.path for record in records if record.reach == "project"]
    ignored: set[str] = set()
    if project_paths:
        ignored = set(git.ignored(project, project_paths))
    return [
        record
        for record in records
        if record.reach in ("outside", "personal") or record.path in ignored
    ]
