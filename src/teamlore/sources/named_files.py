"""Reads the files of the repository that a source names. What those name is not followed."""

from typing import NamedTuple

from teamlore.model.errors import TeamloreError
from teamlore.model.gap import Gap
from teamlore.model.messages import Message
from teamlore.sources import drift, formats
from teamlore.sources.claims import Memory
from teamlore.sources.drift import Pair
from teamlore.sources.repository import Repository
from teamlore.sources.statements import statements_in
from teamlore.system import files
from teamlore.system.project import Project

# One source gets at most this many files read.
_MOST_FILES = 10


class Followed(NamedTuple):
    """`gaps` are those that remain, and `drift` is what the files themselves conflict with."""

    gaps: list[Gap]
    drift: list[Pair]


def follow(repository: Repository, memory: Memory, gaps: list[Gap], source_path: str) -> Followed:
    """Read the gaps that are files here. Drop any that is the source, or part of memory."""
    followed = Followed(gaps=[], drift=[])
    files_read = 0
    for gap in gaps:
        path = _path_of(repository, gap)
        if path is None:
            followed.gaps.append(gap)
            continue
        if path == source_path or repository.is_memory(path):
            continue
        gap.link = path
        gap.status = "pending"
        gap.note = Message("It is in the repository.")
        followed.gaps.append(gap)
        if gap.rank != "noise" and files_read < _MOST_FILES:
            files_read += 1
            followed.drift.extend(_read_file(repository.project, memory, gap, path))
    return followed


def _path_of(repository: Repository, gap: Gap) -> str | None:
    if gap.kind == "file":
        return repository.find_file(gap.text)
    if gap.kind == "document":
        return repository.find_document(gap.text)
    return None


def _read_file(project: Project, memory: Memory, gap: Gap, path: str) -> list[Pair]:
    """Note on the gap what its file says, and return the file's drift."""
    data = files.read_code(project, path)
    if data is None:
        return []
    name = path
    if path.endswith(".json"):
        name = f"{path}.txt"  # It is hardly a Slack export, so it is read as text.
    try:
        statements = statements_in(formats.parsed(name, data))
    except TeamloreError as error:
        gap.note = error.message
        return []
    conflicts = []
    if path.endswith(formats.ENDINGS):
        conflicts = drift.compare(project, memory, statements, source=path, path=path).drift
    gap.status = "auto-read"
    gap.note = drift.describe_news(memory, statements, conflicts)
    return conflicts
