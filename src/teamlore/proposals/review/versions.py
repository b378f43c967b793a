"""Tells whether a proposal and its files are still as a page showed them.

A page may stay open for a long time, so each of its forms names the version that it is about.
"""

import contextlib
import hashlib
import os
from collections.abc import Sequence

from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange, Proposal
from teamlore.proposals.planning import steps_from_files
from teamlore.proposals.review import file_diffs
from teamlore.proposals.review.file_diffs import Diff
from teamlore.store import inbox
from teamlore.system import files
from teamlore.system.project import Project

_DIGEST_CHARACTERS = 16


def version_of(project: Project, proposal: Proposal) -> str:
    """Return a text that changes when the proposal does, or any file that it would write."""
    digest = hashlib.sha256(ascii((proposal, project.branch())).encode())
    paths = [change.path for change in proposal.changes]
    if proposal.kind == "confirm":
        # A confirmation is about the code.
        paths += _cited_paths(project, proposal)
    for path in paths:
        digest.update(ascii(_content(project, path)).encode())
    return digest.hexdigest()[:_DIGEST_CHARACTERS]


def inbox_stamp(project: Project) -> list[object]:
    """Return a value that changes when any pending proposal does. No proposal is read for it."""
    stamp: list[object] = []
    for name in project.state_files(inbox.PENDING):
        with contextlib.suppress(OSError):
            status = os.stat(os.path.join(project.state, inbox.PENDING, name))
            stamp.append((name, status.st_ino, status.st_mtime_ns, status.st_size))
    return stamp


def successor(pending: Sequence[Proposal], key: str, made_after: str) -> Proposal | None:
    """Return the repeat that took the place of a proposal with this key, under a new id.

    A repeat with other constraints keeps only the start of the key. So does a rival that waited
    beside the proposal, which is why only one that was `made_after` that time counts.
    """
    for proposal in pending:
        if proposal.key == key:
            return proposal
    text_key = key[: len(names.short_hash())]
    for proposal in pending:
        if proposal.key.startswith(text_key) and proposal.at > made_after:
            return proposal
    return None


def changed_since_proposed(project: Project, proposal: Proposal) -> list[Diff]:
    """Return what has happened to the proposal's files since it was made."""
    changes = [
        FileChange(change.path, change.old, _content(project, change.path))
        for change in proposal.changes
    ]
    return file_diffs.of_changes(changes)


def _cited_paths(project: Project, proposal: Proposal) -> list[str]:
    paths = []
    with contextlib.suppress(TeamloreError):
        for step in steps_from_files.in_proposal(project, proposal):
            paths += [cited.path for cited in step.record.cites]
    return paths


def _content(project: Project, path: str) -> bytes | None:
    try:
        if project.is_separate(path):
            return files.read(project, path)
        return files.read_code(project, path)
    except TeamloreError:
        return None
