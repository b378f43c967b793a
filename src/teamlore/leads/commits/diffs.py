"""Reads what commits changed in the code, with a bound on the memory that this takes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.history.commits import Commit
from teamlore.leads.commits import paths
from teamlore.system import git
from teamlore.system.clone import Clone
from teamlore.system.project import Project

# No one reason explains more files or lines than these.
_MOST_FILES = 30
_MOST_LINES = 400
# Larger files and longer lines were not written by hand.
LARGEST_FILE_BYTES = 1_000_000
_LONGEST_LINE = 400
# A patch is never much larger than the files that it compares.
_BYTES_AT_ONCE = 16_000_000

# Unlike `git log`, this command takes no notice of a person's settings for diffs.
_DIFF = ("diff-tree", "--stdin", "-r", "--ignore-submodules")
_COMMIT_LINE = re.compile(rb"^([0-9a-f]{40,64})\n", re.MULTILINE)


class Hunk(NamedTuple):
    """One changed spot. `around` has the unchanged lines next to it."""

    path: str
    added: list[str]
    removed: list[str]
    around: list[str]


def read(project: Project, clone: Clone, commits: list[Commit]) -> dict[str, list[Hunk]]:
    """Return each commit's hunks. A commit whose files the clone lacks is left out."""
    versions = _file_versions(project, commits)
    sizes = clone.sizes(blob for blobs in versions.values() for blob in blobs)
    hunks: dict[str, list[Hunk]] = {}
    batch: list[Commit] = []
    too_large: set[str] = set()
    batch_bytes = 0
    for commit in commits:
        blobs = versions.get(commit.id)
        if blobs is None or not all(blob in sizes for blob in blobs):
            continue
        usable = {blob: path for blob, path in blobs.items() if sizes[blob] <= LARGEST_FILE_BYTES}
        size = sum(sizes[blob] for blob in usable)
        if size > _BYTES_AT_ONCE or not any(paths.weight(path) for path in usable.values()):
            hunks[commit.id] = []
            continue
        batch.append(commit)
        too_large.update(path for blob, path in blobs.items() if blob not in usable)
        batch_bytes += size
        if batch_bytes > _BYTES_AT_ONCE:
            hunks.update(_patches(project, batch, too_large))
            batch = []
            batch_bytes = 0
    hunks.update(_patches(project, batch, too_large))
    return hunks


def _feed(commits: list[Commit]) -> bytes:
    """Name each first parent, so that a merge is all that its branch brought."""
    return "".join(f"{commit.id} {commit.parents[0]}\n" for commit in commits).encode()


def _file_versions(project: Project, commits: list[Commit]) -> dict[str, dict[str, str]]:
    """Return the path of each blob that a commit compares, or none for a sweeping commit."""
    flags = ("--raw", "-z", "--no-renames", "--always")
    # A clone without old folders dies at the first that it lacks, and has answered until then.
    output = git.run(project, *_DIFF, *flags, feed=_feed(commits), ok=(0, git.FATAL))
    changed: dict[str, list[tuple[str, str]]] = {}
    files: list[tuple[str, str]] = []
    fields = iter(git.fields(output))
    for field in fields:
        if not field.startswith(":"):
            files = changed.setdefault(field, [])
        elif len(files) <= _MOST_FILES:
            files.append((field, next(fields, "")))
        else:
            next(fields, "")
    versions: dict[str, dict[str, str]] = {commit: {} for commit in changed}
    for commit, files in changed.items():
        if len(files) > _MOST_FILES:
            continue
        for facts, path in files:
            versions[commit].update((blob, path) for blob in facts.split()[2:4] if blob.strip("0"))
    return versions


def _patches(project: Project, commits: list[Commit], left_out: set[str]) -> dict[str, list[Hunk]]:
    if not commits:
        return {}
    exclusions = [f":(exclude,literal){path}" for path in sorted(left_out)]
    flags = ("--patch", "--unified=2", "--find-renames", "--always")
    output = git.run(project, *_DIFF, *flags, "--", *exclusions, feed=_feed(commits))
    parts = _COMMIT_LINE.split(output or b"")
    found = {}
    for commit, patch in zip(parts[1::2], parts[2::2], strict=True):
        hunks = list(_hunks(patch))
        if sum(len(hunk.added) + len(hunk.removed) for hunk in hunks) > _MOST_LINES:
            hunks = []
        found[commit.decode()] = hunks
    return found


def _hunks(patch: bytes) -> Iterator[Hunk]:
    for file in patch.split(b"\ndiff --git "):
        header, *spots = file.split(b"\n@@ ")
        path = _new_path(header)
        if not path or not paths.weight(path):
            continue
        for spot in spots:
            hunk = Hunk(path, [], [], [])
            by_sign = {"+": hunk.added, "-": hunk.removed, " ": hunk.around}
            for line in spot.decode(errors="replace").split("\n")[1:]:
                text = line[1:].strip()
                if text and line[0] in by_sign and len(text) <= _LONGEST_LINE:
                    by_sign[line[0]].append(text)
            yield hunk


def _new_path(header: bytes) -> str:
    """Return the file's path after the commit, or nothing if it was deleted or is binary."""
    name = header.partition(b"\n+++ ")[2].rstrip(b"\t\n")
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    if not name.startswith(b"b/"):
        return ""
    return name[2:].decode(errors="replace")
