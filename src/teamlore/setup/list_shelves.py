"""Lists the shelves, and says what is amiss with them."""

import os
import sqlite3
from dataclasses import dataclass, field, replace

from teamlore.index import current, query
from teamlore.layouts import absent, shelves
from teamlore.layouts.rules import survey
from teamlore.layouts.writing import can_write
from teamlore.lookup import resolve
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Mount, RuleShelf, Shelf
from teamlore.store import branches
from teamlore.system import git
from teamlore.system.project import Project


@dataclass(frozen=True)
class OtherFile:
    """A file on a shelf that holds no record.

    `role` is `index`, `template`, `stub`, `queue`, `log`, `skipped`, `unreadable`, `unread` for a
    format that the shelf does not read, or "twin" for the JSON half of a Markdown file.
    """

    path: str
    role: str


@dataclass(frozen=True)
class Listed:
    """One shelf, as `shelf list` reports it.

    `origin` is `found`, or the settings that name it: `shared` or `local`.
    `reach` is `project`, `outside`, `personal` or `mounted`. Only a mounted shelf has the fields
    after that, and until it is fetched its `commit` is None.
    `to_push` has the commands that push its accepted proposals.
    """

    name: str
    layout: str
    path: str
    origin: str
    writable: bool
    default: bool
    records: int
    retired: int
    other_files: list[OtherFile]
    reach: str = "project"
    url: str | None = None
    commit: str | None = None
    synced: str | None = None
    to_push: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ListedRules(Listed):
    """A shelf of instruction or rule files, whose `reach` is `rules`."""

    files: list[str] = field(default_factory=list)


def listed(project: Project) -> list[Listed]:
    """Return every shelf, with the mounts that were never fetched last. Troubles become notices."""
    known = shelves.shelves(project)
    default = default_name(project)
    _mention_troubles(project, known)
    _mention_private_rule_files(project)
    known += shelves.rule_shelves(project)
    described = current.read(project, lambda db: _describe_shelves(project, db, known, default))
    entries = []
    for shelf, entry in zip(known, described, strict=True):
        if isinstance(shelf, Mount):
            entry = _with_mount_details(project, entry, shelf)
        elif isinstance(shelf, RuleShelf):
            entry = ListedRules(**vars(entry), files=shelf.files)
        entries.append(entry)
    for name in shelves.unfetched(project):
        entries.append(_describe_unfetched(project, name))
    return entries


def default_name(project: Project) -> str:
    """Return the name of the shelf for new records. If there is none, say why and return ""."""
    try:
        return shelves.shelf_named(project, None).name
    except TeamloreError as error:
        project.notify(str(error))
        return ""


def _describe_shelves(
    project: Project, db: sqlite3.Connection, known: list[Shelf], default: str
) -> list[Listed]:
    resolve.mention_unreadable(project, db)
    counts = query.counts(db)
    other_files = _other_files_by_shelf(db, known)
    entries = []
    for shelf in known:
        records, retired = counts.get(shelf.name, (0, 0))
        entry = Listed(
            name=shelf.name,
            layout=shelf.layout,
            path=shelf.place,
            origin=shelf.origin,
            writable=can_write(shelf),
            default=shelf.name == default,
            records=records,
            retired=retired,
            other_files=other_files[shelf.name],
            reach=shelf.reach,
        )
        entries.append(entry)
    return entries


def _with_mount_details(project: Project, entry: Listed, mount: Mount) -> Listed:
    to_push = _push_commands(project.at(mount.clone))
    return replace(entry, url=mount.url, commit=mount.commit, synced=mount.synced, to_push=to_push)


def _other_files_by_shelf(db: sqlite3.Connection, known: list[Shelf]) -> dict[str, list[OtherFile]]:
    by_shelf: dict[str, list[OtherFile]] = {shelf.name: [] for shelf in known}
    stores = [shelf for shelf in known if not isinstance(shelf, RuleShelf)]
    of_rules = [shelf for shelf in known if isinstance(shelf, RuleShelf)]
    for file in query.accounted_for(db):
        if shelf := shelves.holder(of_rules, file.path) or shelves.holder(stores, file.path):
            by_shelf[shelf.name].append(OtherFile(file.path, file.role))
    return by_shelf


def _describe_unfetched(project: Project, name: str) -> Listed:
    mount = project.settings.mounts[name]
    return Listed(
        name=name,
        layout=mount["layout"],
        path="",
        origin=mount["origin"],
        writable=False,
        default=False,
        records=0,
        retired=0,
        other_files=[],
        reach="mounted",
        url=secrets.redacted(mount["url"]),
    )


def _push_commands(folder: str) -> list[str]:
    return [branches.push_command(folder, branch) for branch in branches.unpushed(folder)]


def _mention_troubles(project: Project, known: list[Shelf]) -> None:
    not_checked_out = {part.shelf.place for part in absent.parts(project)}
    _mention_lookalikes(project, known, not_checked_out)
    for shelf in known:
        if shelf.place not in not_checked_out:
            _mention_if_missing(project, shelf)
    _mention_ignored_by_git(project, known)
    _mention_abandoned_branches(project, known)
    for _, message in project.settings.ignored:
        project.notify(message)


def _mention_private_rule_files(project: Project) -> None:
    if private := survey.current(project).private:
        notice = Message(
            "Skipped, as local, ignored by git or outside the project: {paths}",
            paths=", ".join(private),
        )
        project.notify(notice)


def _mention_lookalikes(project: Project, known: list[Shelf], not_checked_out: set[str]) -> None:
    """Mention each folder that has the name of a store, but none of the files that prove it."""
    accounted_for = set(not_checked_out)
    for shelf in known + shelves.found(project):
        accounted_for.add(shelf.place)
    for _, layout, place in shelves.KNOWN:
        if layout not in shelves.SIGNS or place in accounted_for:
            continue
        accounted_for.add(place)  # Two layouts may share a place.
        if os.path.isdir(project.at(place)):
            notice = Message(
                "Skipped {place}/: it has only the name of a memory store. If it is one:"
                " teamlore shelf add {place}",
                place=place,
            )
            project.notify(notice)


def _mention_if_missing(project: Project, shelf: Shelf) -> None:
    if os.path.exists(project.at(shelf.place)):
        return
    if isinstance(shelf, Mount):
        notice = Message(
            "The copy of `{name}` is gone. Fetch it again: teamlore shelf sync {name}",
            name=shelf.name,
        )
        project.notify(notice)
    elif shelf.origin != "found":
        notice = Message(
            "The shelf `{name}` is at {place}, which does not exist here.",
            name=shelf.name,
            place=shelf.place,
        )
        project.notify(notice)


def _mention_ignored_by_git(project: Project, known: list[Shelf]) -> None:
    # git is asked about a made-up file on each shelf, since the folder may not exist yet.
    samples = [shelf.path_of("x") for shelf in known if can_write(shelf) and not shelf.repository]
    for path in git.ignored(project, samples):
        notice = Message(
            "git ignores {folder}/, so teammates will not get its records.",
            folder=os.path.dirname(path),
        )
        project.notify(notice)


def _mention_abandoned_branches(project: Project, known: list[Shelf]) -> None:
    in_use = {project.at(shelf.clone) for shelf in known if isinstance(shelf, Mount)}
    for folder in branches.clones(project):
        if folder in in_use:
            continue
        for command in _push_commands(folder):
            notice = Message(
                "A repository that is no longer mounted has a branch to push: {command}",
                command=command,
            )
            project.notify(notice)
