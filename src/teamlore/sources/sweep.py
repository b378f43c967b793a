"""Reads what has changed on the watchlist. A marker moves only once its source is read whole."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from teamlore.layouts import absent
from teamlore.layouts.shelves import holder, shelves
from teamlore.model import dates, limits, names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.sources import formats, gap_files, read, watchlist
from teamlore.sources.formats import unread
from teamlore.sources.read import Reading
from teamlore.sources.watchlist import Watched
from teamlore.store import apply
from teamlore.system import git, sparse
from teamlore.system.project import Project

# The first sweep of a git ref reads this many commits.
_FIRST_COMMITS = 20
_COMMIT_ID = re.compile(r"[0-9a-f]+")
_ONLY_CHANGED_LINES = ("--format=", "-U0", "--no-color", "--no-ext-diff", "--no-textconv")
# Most JSON is no Slack export, whose files are named by their day.
_SLACK_FILE_NAME = re.compile(r"(?i)\d{4}-\d\d-\d\d|slack")
_DIGEST_CHARACTERS = 16
_MOST_NAMED = 5


@dataclass(frozen=True)
class Failure:
    source: str
    message: str


@dataclass
class Sweep:
    """This is what a sweep did. `due` has the URLs for an agent to fetch and feed back."""

    read: list[Reading] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    due: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)


def sweep(project: Project) -> Sweep:
    """Look at every watched source. One that fails does not stop the rest."""
    absent.mention(project)
    for bullet in watchlist.unusable_bullets(project):
        project.notify(
            Message("Not swept, since it is no file, git ref or URL: {bullet}", bullet=bullet)
        )
    total = Sweep()
    for watched in watchlist.every(project):
        if watched.kind == "url":
            if _is_due(watched):
                total.due.append(watched.target)
            else:
                total.unchanged.append(watched.target)
            continue
        result = _sweep_target(project, watched)
        total.read += result.read
        total.failed += result.failed
        if not result.read and not result.failed:
            total.unchanged.append(watched.target)
    return total


def _is_due(watched: Watched) -> bool:
    if not watched.swept:
        return True
    days = min(max(watched.days, 1), watchlist.MOST_DAYS)
    return watched.swept <= dates.since(f"{days}d")


def _sweep_target(project: Project, watched: Watched) -> Sweep:
    result = Sweep()
    try:
        if watched.kind == "git":
            marker = _read_commits(project, watched, result)
        else:
            marker = _read_files(project, watched, result)
        if not result.failed and marker != watched.marker:
            watchlist.set_marker(project, watched.target, marker)
    except TeamloreError as error:
        result.failed.append(Failure(watched.target, str(error)))
    return result


def _read_commits(project: Project, watched: Watched, result: Sweep) -> str:
    """Read the new commits' messages, and what they add to documents. Return the new marker."""
    ref = watched.target.removeprefix("git:")
    tip = git.commit_of(project, ref) or ""
    if tip == watched.marker:
        return tip
    commits = _commits_since(project, watched.marker, tip)
    not_memory = [
        f":(exclude,literal){shelf.place}" for shelf in shelves(project) if not shelf.is_outside
    ]
    documents = ["*.md", "*.rst", *not_memory]
    commit_messages = git.run(project, "log", "--format=%B", *commits, "--")
    diff = git.run(project, "log", *_ONLY_CHANGED_LINES, *commits, "--", *documents)
    if commit_messages is None or diff is None:
        raise TeamloreError(
            "git-failed", Message("Its history cannot be read."), Message("Fetch it first.")
        )
    text = commit_messages + b"\n" + _added_lines(diff)
    result.read.append(read.read(project, f"git:{ref}", text, path="commits.md"))
    return tip


def _commits_since(project: Project, marker: str | None, tip: str) -> list[str]:
    """Return the arguments with which git log lists the commits that have not been read."""
    if marker and _COMMIT_ID.fullmatch(marker):
        if last_read := git.commit_of(project, marker):
            return [f"{last_read}..{tip}"]
    return [f"-{_FIRST_COMMITS}", tip]


def _added_lines(diff: bytes) -> bytes:
    """Return what the diff adds. Its other lines are left empty, which keeps passages apart."""
    lines = []
    for line in diff.split(b"\n"):
        if line.startswith(b"+") and not line.startswith(b"+++ "):
            lines.append(line[1:])
        else:
            lines.append(b"")
    return b"\n".join(lines)


def _read_files(project: Project, watched: Watched, result: Sweep) -> str:
    """Read each document whose bytes have changed. Return the new marker."""
    digests = {}
    for location in _watched_files(project, watched, result):
        try:
            digests[location] = _digest_of(location)
        except OSError as error:
            result.failed.append(Failure(_display_name(project, location), f"{error.strerror}."))
    marker = names.short_hash(*digests.values())
    if marker == watched.marker:
        return marker

    last_digests = gap_files.read_notes(project, "swept")
    for location, digest in digests.items():
        if last_digests.get(location) == digest:
            continue
        try:
            result.read.append(read.of_file(project, location))
        except TeamloreError as error:
            result.failed.append(Failure(_display_name(project, location), str(error)))
            continue
        with apply.writing(project), gap_files.editing_notes(project, "swept") as swept:
            swept[location] = digest
    return marker


def _digest_of(location: str) -> str:
    with open(location, "rb") as file:
        data = file.read(limits.SOURCE_BYTES + 1)
    return hashlib.sha256(data).hexdigest()[:_DIGEST_CHARACTERS]


def _display_name(project: Project, location: str) -> str:
    return project.relative(location) or location


def _watched_files(project: Project, watched: Watched, result: Sweep) -> Iterator[str]:
    """Yield the location of the watched file, or of each document in the watched folder."""
    location = watchlist.location_of(project, watched.target)
    if watched.kind == "missing":
        sparse.refuse_at(project, location)
        hint = Message("Drop it with: teamlore gaps watch --remove TARGET")
        raise TeamloreError("not-found", Message("It does not exist."), hint)
    if not watchlist.is_allowed(project, location):
        hint = Message("To allow it in this clone: teamlore gaps watch TARGET")
        raise TeamloreError("outside-root", Message("It is outside the project."), hint)
    if watched.kind == "folder":
        _mention_absent_documents(project, location)
        yield from _documents_in(project, location, result)
    else:
        yield location


def _mention_absent_documents(project: Project, folder: str) -> None:
    """Tell the user if a sparse checkout leaves out documents of this folder."""
    path = project.relative(folder)
    if path is None:
        return
    path = path or "."
    if any(name.lower().endswith(formats.ENDINGS) for name in sparse.absent(project, [path])):
        notice = Message(
            "Part of {path} is not checked out, so it is not swept. {remedy}",
            path=path,
            remedy=sparse.remedy(project, path, is_folder=True),
        )
        project.notify(notice)


def _documents_in(project: Project, top: str, result: Sweep) -> Iterator[str]:
    """Yield each document under this folder that is neither hidden, a link nor part of memory."""

    def note_failure(error: OSError) -> None:
        result.failed.append(Failure(error.filename, f"{error.strerror}."))

    memory_shelves = shelves(project)
    passed_over = []
    for folder, subfolders, file_names in os.walk(top, onerror=note_failure):
        subfolders[:] = sorted(filter(_is_worth_entering, subfolders))
        for name in sorted(file_names):
            location = os.path.join(folder, name)
            if name.startswith((".", "~")) or holder(
                memory_shelves, project.relative(location) or ""
            ):
                continue
            if not _names_a_document(name):
                passed_over.append(_display_name(project, location))
            elif os.path.isfile(location) and not os.path.islink(location):
                yield location
    _mention_unread(project, passed_over)


def _mention_unread(project: Project, paths: list[str]) -> None:
    """Name each document in a format that is not read. Other files, such as code, are counted."""
    others = []
    for path in paths:
        if format_name := unread.by_ending(os.path.splitext(path)[1].lower()):
            notice = Message(
                "Not swept, since teamlore reads no {format}: {path}", format=format_name, path=path
            )
            project.notify(notice)
        else:
            others.append(path)
    if others:
        notice = Message(
            "Files not swept, since they have no document's ending: {count}, such as {paths}",
            count=len(others),
            paths=", ".join(others[:_MOST_NAMED]),
        )
        project.notify(notice)


def _is_worth_entering(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name != "node_modules"


def _names_a_document(file_name: str) -> bool:
    if file_name.endswith(".json"):
        return bool(_SLACK_FILE_NAME.search(file_name))
    return file_name.lower().endswith(formats.ENDINGS)
