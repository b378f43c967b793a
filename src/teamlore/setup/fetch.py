"""Brings one mounted repository's copy up to date: its newest commit, and only the shelf in it."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from teamlore.layouts import capabilities, guess, shelves
from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.setup import clones, mount_setting
from teamlore.setup.mount_setting import MountSetting
from teamlore.store import copies
from teamlore.store.copies import Copy
from teamlore.system import default_branch, patient
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, read_file

_RECORD_ENDINGS = (".md", ".adoc", ".asciidoc", ".rst", ".json", ".jsonl")


class _Place(NamedTuple):
    """Where a shelf is in its repository. The layout is empty if it has yet to be guessed."""

    path: str
    layout: str


@dataclass(frozen=True)
class _Checkout:
    """What a fetch has put on the disk."""

    commit: str
    place: _Place
    is_one_file: bool
    file_count: int
    review: str


def update_copy(
    project: Project,
    clone: str,
    mount: MountSetting,
    last_copy: Copy | None,
    admit: Callable[[int], None],
) -> Copy:
    """Fetch a mount into the clone of this name, and return its entry for the list of copies.

    `admit` is told the number of files, and may refuse them while the last copy is still whole.
    """
    mount_setting.check(mount)
    folder = os.path.join(project.make_state("mounts"), clone)
    is_new = not os.path.isdir(folder)
    last_commit = None
    if last_copy:
        last_commit = last_copy["commit"]
    try:
        is_intact = clones.prepare(project, folder, mount["url"], last_commit)
        # Ask first: for a shallow fetch the server packs the whole commit, changed or not.
        if last_copy and is_intact and clones.remote_commit(folder, mount["branch"]) == last_commit:
            return last_copy | {"synced": dates.now()}
        checkout = _fetch_shelf(folder, mount, admit)
    except TeamloreError:
        if is_new:
            patient.remove_tree(folder)
        raise
    return _describe_copy(folder, mount, checkout)


def _fetch_shelf(folder: str, mount: MountSetting, admit: Callable[[int], None]) -> _Checkout:
    commit = clones.fetch_commit(folder, mount["url"], mount["branch"])
    paths = clones.paths_in(folder, commit)
    their_settings = _read_their_settings(folder, commit, paths)
    if mount["path"]:
        place = _Place(mount["path"], mount["layout"])
    else:
        place = _find_shelf(paths, their_settings)

    shelf_paths = _paths_at(place.path, paths)
    if not shelf_paths:
        raise TeamloreError(
            "not-found",
            Message("It has no {place}.", place=place.path),
            Message("Name its folder of records with --path."),
        )
    record_files = [path for path in shelf_paths if path.lower().endswith(_RECORD_ENDINGS)]
    admit(len(record_files))

    review = _review_mode(folder, mount["branch"], their_settings)
    clones.check_out(folder, commit, place.path)
    return _Checkout(
        commit=commit,
        place=place,
        is_one_file=place.path in shelf_paths,
        file_count=len(record_files),
        review=review,
    )


def _describe_copy(folder: str, mount: MountSetting, checkout: _Checkout) -> Copy:
    shelf_folder = checkout.place.path
    shelf_file = ""
    if checkout.is_one_file:
        shelf_folder, _, shelf_file = checkout.place.path.rpartition("/")
    elif shelf_folder == ".":
        shelf_folder = ""

    layout = mount["layout"] or checkout.place.layout
    if shelf_file.endswith(".md"):
        layout = capabilities.PLAIN_LAYOUT
    elif not layout:
        layout = guess.layout_at(os.path.normpath(os.path.join(folder, checkout.place.path)))

    return {
        "setting": copies.setting(mount),
        "url": mount["url"],
        "folder": shelf_folder,
        "file": shelf_file,
        "layout": layout,
        "commit": checkout.commit,
        "written": str(time.time_ns()),
        "synced": dates.now(),
        "files": str(checkout.file_count),
        "review": checkout.review,
    }


def _read_their_settings(folder: str, commit: str, paths: list[str]) -> dict[str, object]:
    """Return the repository's own settings, for where its records are and how they are approved.

    The mounts that they name are not followed.
    """
    if COMMITTED not in paths:
        return {}
    return read_file(clones.read(folder, commit, COMMITTED), f"its {COMMITTED}")


def _find_shelf(paths: list[str], their_settings: dict[str, object]) -> _Place:
    """Return the repository's default shelf, or else the first that it has, or else its root."""
    if place := _configured_default(their_settings):
        return place
    default_name = their_settings.get("shelf")
    default_places = []
    other_places = []
    for name, layout, path in shelves.KNOWN:
        if name == default_name:
            default_places.append(_Place(path, layout))
        else:
            other_places.append(_Place(path, layout))
    for place in default_places + other_places:
        if _has_shelf(place, paths):
            return place
    return _Place(".", "")


def _configured_default(their_settings: dict[str, object]) -> _Place | None:
    """Return the default shelf if `shelves.NAME` describes it, and the description is usable."""
    descriptions = their_settings.get("shelves")
    if not isinstance(descriptions, dict):
        return None
    description = descriptions.get(str(their_settings.get("shelf")))
    if not isinstance(description, dict) or description.get("layout") not in shelves.LAYOUTS:
        return None
    if "path" not in description:
        return None
    path = str(description["path"])
    if names.unportable(path):
        return None
    return _Place(path, description["layout"])


def _has_shelf(place: _Place, paths: list[str]) -> bool:
    """Tell whether the place exists, with one of its layout's telltale files if it needs one."""
    signs = shelves.SIGNS.get(place.layout)
    if not signs:
        return bool(_paths_at(place.path, paths))
    return any(_paths_at(f"{place.path}/{sign}", paths) for sign in signs)


def _paths_at(place: str, paths: list[str]) -> list[str]:
    """Return the paths that are this file, or lie in this folder."""
    if place == ".":
        return paths
    prefix = f"{place}/"
    return [path for path in paths if path == place or path.startswith(prefix)]


def _review_mode(folder: str, branch: str, their_settings: dict[str, object]) -> str:
    """Return `pull-request` only if the fetched branch is the one that reviewed merges land on."""
    if branch or their_settings.get("review") != "pull-request":
        return "local"
    head, branches = clones.remote_branches(folder)
    if not head:
        return "local"
    default = their_settings.get("default_branch")
    if not default:
        default = default_branch.chosen(head, branches, has_every_branch=True)
    if default == head:
        return "pull-request"
    return "local"
