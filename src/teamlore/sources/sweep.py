"""Reads what has changed on the watchlist. A marker moves only after its source has been read whole."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from teamlore.layouts import absent
from teamlore.layouts.shelves import holder, shelves
from teamlore.model import dates, limits, names
from teamlore.model.errors import TeamloreError
from teamlore.sources import formats, gap_files, read, watchlist
from teamlore.sources.read import Reading
from teamlore.sources.watchlist import Watched
from teamlore.store import apply
from teamlore.system import git, sparse
from teamlore.system.project import Project

_FIRST_COMMITS = 20


@dataclass(frozen=True)
class Failure:
    source: str
    message: str


@dataclass
class Sweep:
    """`due` has the URLs for an agent to fetch and feed back."""

    read: list[Reading] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    due: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)


def sweep(project: Project) -> Sweep:
    done = Sweep()
    absent.mention(project)
    for other in watchlist.others(project):
        project.notify(f"Not swept, since it is no file, git ref or URL: {other}")
    for watched in watchlist.every(project):
        if watched.kind == "url":
            is_due = not watched.swept or watched.swept <= dates.since(
                f"{min(max(watched.days, 1), 9999)}d"
            )
            (done.due if is_due else done.unchanged).append(watched.target)
            continue
        before = len(done.read), len(done.failed)
        try:
            marker = (_commits if watched.kind == "git" else _files)(project, watched, done)
            if len(done.failed) == before[1] and marker != watched.marker:
                watchlist.advance(project, watched.target, marker)
        except TeamloreError as error:
            done.failed.append(Failure(watched.target, str(error)))
        done.unchanged += [watched.target] * (before == (len(done.read), len(done.failed)))
    return done


def _commits(project: Project, watched: Watched, done: Sweep) -> str:
    """Their messages, and the lines that they add to documents."""
    tip = git.commit_of(project, watched.target.removeprefix("git:")) or ""
    if tip == watched.marker:
        return tip
    last = re.fullmatch(r"[0-9a-f]+", watched.marker or "") and git.commit_of(
        project, watched.marker or ""
    )
    span = [f"{last}..{tip}"] if last else [f"-{_FIRST_COMMITS}", tip]
    messages = git.run(project, "log", "--format=%B", *span, "--")
    own = [f":(exclude,literal){shelf.place}" for shelf in shelves(project) if not shelf.is_outside]
    flags = ("--format=", "-U0", "--no-color", "--no-ext-diff", "--no-textconv")
    diff = git.run(project, "log", *flags, *span, "--", "*.md", "*.rst", *own)
    if messages is None or diff is None:
        raise TeamloreError("git-failed", "Its history cannot be read.", "Fetch it first.")
    added = b"\n".join(
        line[1:] if line[:1] == b"+" and line[:4] != b"+++ " else b"" for line in diff.split(b"\n")
    )
    name = f"git:{watched.target.removeprefix('git:')}"
    done.read.append(read.read(project, name, messages + b"\n" + added, path="commits.md"))
    return tip


def _files(project: Project, watched: Watched, done: Sweep) -> str:
    top = watchlist.place(project, watched.target)
    if watched.kind == "missing":
        sparse.refuse_at(project, top)
        raise TeamloreError(
            "not-found", "It does not exist.", "Drop it with: teamlore gaps watch --remove TARGET"
        )
    # A committed watchlist is anybody's text, and must not get a private file quoted into the queue.
    if project.relative(top) is None and top not in gap_files.noted(project, "outside"):
        hint = "To allow it in this clone: teamlore gaps watch TARGET"
        raise TeamloreError("outside-root", "It is outside the project.", hint)
    if watched.kind == "folder":
        _mention_absent(project, top)
    digests = {}
    for location in _under(project, top, done) if watched.kind == "folder" else [top]:
        try:
            with open(location, "rb") as file:
                digests[location] = hashlib.sha256(file.read(limits.SOURCE_BYTES + 1)).hexdigest()[
                    :16
                ]
        except OSError as error:
            done.failed.append(
                Failure(project.relative(location) or location, f"{error.strerror}.")
            )
    marker = names.short_hash(*digests.values())
    known = gap_files.noted(project, "swept")
    for location, digest in digests.items() if marker != watched.marker else ():
        if known.get(location) == digest:
            continue
        try:
            done.read.append(read.of_file(project, location))
        except TeamloreError as error:
            done.failed.append(Failure(project.relative(location) or location, str(error)))
            continue
        with apply.writing(project), gap_files.notes(project, "swept") as swept:
            swept[location] = digest
    return marker


def _mention_absent(project: Project, folder: str) -> None:
    inside = project.relative(folder)
    if inside is None:
        return
    path = inside or "."
    if any(name.lower().endswith(formats.ENDINGS) for name in sparse.absent(project, [path])):
        remedy = sparse.remedy(project, path, is_folder=True)
        project.notify(f"Part of {path} is not checked out, so it is not swept. {remedy}")


def _under(project: Project, top: str, done: Sweep) -> Iterator[str]:
    """Documents only. Most JSON is no Slack export, whose files are named by their day."""
    own = shelves(project)
    for base, folders, found in os.walk(
        top, onerror=lambda e: done.failed.append(Failure(e.filename, f"{e.strerror}."))
    ):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        for name in sorted(found):
            location = os.path.join(base, name)
            is_other_json = name.endswith(".json") and not re.search(
                r"(?i)\d{4}-\d\d-\d\d|slack", name
            )
            is_document = (
                name.lower().endswith(formats.ENDINGS) and name[0] not in ".~" and not is_other_json
            )
            is_plain = os.path.isfile(location) and not os.path.islink(location)
            if name.lower().endswith(".pdf"):
                project.notify(
                    f"Not swept, since teamlore reads no PDF: {project.relative(location) or location}"
                )
            if is_document and is_plain and not holder(own, project.relative(location) or ""):
                yield location
