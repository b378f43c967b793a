"""Finds the parts of the shelves that a sparse checkout leaves out."""

import os
import posixpath
from typing import NamedTuple

from teamlore.layouts import capabilities, shelves
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN, Shelf
from teamlore.system import sparse
from teamlore.system.project import Project


class Part(NamedTuple):
    """These files of the shelf are tracked, but are not checked out."""

    shelf: Shelf
    paths: list[str]


def parts(project: Project) -> list[Part]:
    """Return one part for each shelf that is not wholly checked out."""
    absent = shelves.not_checked_out(project)
    if not absent:
        return []
    known = shelves.every(project)
    # A folder with only the name of a store is no shelf, though a first record would make it one.
    real = {(shelf.layout, shelf.folder) for shelf in shelves.shelves(project, absent)}
    by_shelf = {shelf: Part(shelf, []) for shelf in known if (shelf.layout, shelf.folder) in real}
    for path in absent:
        shelf = shelves.holder(known, path)
        if shelf in by_shelf and _would_be_read(shelf, path):
            by_shelf[shelf].paths.append(path)
    return [part for part in by_shelf.values() if part.paths]


def _would_be_read(shelf: Shelf, path: str) -> bool:
    if shelf.only or path == shelf.folder:
        return True
    is_hidden = "/." in "/" + path.removeprefix(shelf.prefix)
    if is_hidden:
        return False
    if path.endswith(".json"):
        return shelves.has_json_halves(shelf)
    return path.lower().endswith(capabilities.of(shelf).endings)


def paths(project: Project) -> list[str]:
    """Return every file of a shelf that is not checked out."""
    absent = []
    for part in parts(project):
        absent += part.paths
    return absent


def file_of(project: Project, name: str) -> str | None:
    """Return the file that would hold the record with this id or path, if it is not checked out."""
    name = name.removesuffix(".md")
    shelf_name, _, inner = name.rpartition(":")
    for shelf, absent in parts(project):
        # An entry's id is the name of its file, and then its own.
        candidates = (shelf.path_of(inner), shelf.path_of(posixpath.dirname(inner)))
        for path in absent:
            if shelf.name == (shelf_name or OWN) and path in candidates:
                return path
            if f"/{path}".endswith(f"/{name}.md"):
                return path
    return None


def notices(project: Project) -> list[str]:
    """Return a message for each shelf that is not wholly checked out, with what to do about it."""
    messages = []
    for path in shelves.not_checked_out(project):
        if path in shelves.NAMING_FILES:
            messages.append(_notice_for_settings(project, path))
    for part in parts(project):
        messages.append(_notice_for_shelf(project, part))
    return messages


def _notice_for_settings(project: Project, path: str) -> str:
    return Message(
        "{path} is not checked out, so what it says does not apply. {remedy}",
        path=path,
        remedy=sparse.remedy(project, path, is_folder=False),
    )


def _notice_for_shelf(project: Project, part: Part) -> str:
    shelf = part.shelf
    remedy = sparse.remedy(project, shelf.place, is_folder=shelf.place not in part.paths)
    if os.path.exists(project.at(shelf.place)):
        cause = Message(
            "Part of the shelf `{name}` is not checked out, so it is left out.", name=shelf.name
        )
    else:
        cause = Message(
            "The shelf `{name}` is not checked out, so it is left out.", name=shelf.name
        )
    return cause + " " + remedy


def mention(project: Project) -> None:
    """Tell the caller which shelves are not wholly checked out."""
    for notice in notices(project):
        project.notify(notice)
