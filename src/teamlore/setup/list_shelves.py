"""Lists the shelves, and says what is amiss with them."""

import os
import sqlite3
from dataclasses import dataclass, field, replace

from teamlore.index import current, query
from teamlore.layouts import absent, shelves
from teamlore.layouts.writing import can_write
from teamlore.lookup import resolve
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Mount, Shelf
from teamlore.store import branches
from teamlore.system import git
from teamlore.system.project import Project


@dataclass(frozen=True)
class OtherFile:
    """`role` is `index`, `template`, `stub`, `twin`, `queue`, `log`, `skipped` or `unreadable`."""

    path: str
    role: str


@dataclass(frozen=True)
class Listed:
    """`origin` is `found`, or the settings that name it: `shared` or `local`.

    `reach` is `project`, `outside`, `personal` or `mounted`. Only a mounted one has the fields after that, and until
    it is fetched its `commit` is None. `to_push` are the commands for its accepted proposals.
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


def listed(project: Project) -> list[Listed]:
    def rows(db: sqlite3.Connection) -> list[Listed]:
        resolve.mention_unreadable(project, db)
        counts = query.counts(db)
        others = [(shelves.holder(known, file.path), file) for file in query.accounted_for(db)]
        return [
            Listed(
                *(
                    shelf.name,
                    shelf.layout,
                    shelf.place,
                    shelf.origin,
                    can_write(shelf),
                    shelf.name == default,
                ),
                *counts.get(shelf.name, (0, 0)),
                [OtherFile(file.path, file.role) for holder, file in others if holder is shelf],
                shelf.reach,
            )
            for shelf in known
        ]

    known, default = shelves.shelves(project), default_name(project)
    _mention_trouble(project, known)
    found = [
        _with_source(project, *pair)
        for pair in zip(current.read(project, rows), known, strict=True)
    ]
    for name in shelves.unfetched(project):
        wanted = project.settings.mounts[name]
        url = secrets.redacted(wanted["url"])
        found.append(
            Listed(
                name, wanted["layout"], "", wanted["origin"], False, False, 0, 0, [], "mounted", url
            )
        )
    return found


def _with_source(project: Project, one: Listed, shelf: Shelf) -> Listed:
    if not isinstance(shelf, Mount):
        return one
    return replace(
        one,
        url=shelf.url,
        commit=shelf.commit,
        synced=shelf.synced,
        to_push=_to_push(project.at(shelf.clone)),
    )


def _to_push(folder: str) -> list[str]:
    return [branches.push_command(folder, name) for name in branches.unpushed(folder)]


def default_name(project: Project) -> str:
    try:
        return shelves.shelf_named(project, None).name
    except TeamloreError as error:
        project.notify(str(error))
        return ""


def _mention_trouble(project: Project, known: list[Shelf]) -> None:
    elsewhere = {part.shelf.place for part in absent.parts(project)}
    taken = elsewhere | {shelf.place for shelf in (*known, *shelves.found(project))}
    for place in {
        place: None
        for _, layout, place in shelves.KNOWN
        if layout in shelves.SIGNS and place not in taken
    }:
        if os.path.isdir(project.at(place)):
            project.notify(
                Message(
                    "Skipped {place}/: it has only the name of a memory store. If it is one:"
                    " teamlore shelf add {place}",
                    place=place,
                )
            )
    for shelf in known:
        if shelf.place in elsewhere:
            continue
        if isinstance(shelf, Mount) and not os.path.exists(project.at(shelf.place)):
            project.notify(
                Message(
                    "The copy of `{name}` is gone. Fetch it again: teamlore shelf sync {name}",
                    name=shelf.name,
                )
            )
        elif shelf.origin != "found" and not os.path.exists(project.at(shelf.place)):
            project.notify(
                Message(
                    "The shelf `{name}` is at {place}, which does not exist here.",
                    name=shelf.name,
                    place=shelf.place,
                )
            )
    for path in git.ignored(
        project,
        [shelf.path_of("x") for shelf in known if can_write(shelf) and not shelf.repository],
    ):
        project.notify(
            Message(
                "git ignores {path}/, so teammates will not get its records.",
                path=os.path.dirname(path),
            )
        )
    in_use = {project.at(shelf.clone) for shelf in known if isinstance(shelf, Mount)}
    for command in (
        one
        for folder in branches.clones(project)
        if folder not in in_use
        for one in _to_push(folder)
    ):
        project.notify(
            Message(
                "A repository that is no longer mounted has a branch to push: {command}",
                command=command,
            )
        )
    for _, message in project.settings.ignored:
        project.notify(message)
