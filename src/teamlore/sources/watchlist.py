"""The sources that a sweep looks at, each with the marker of its last successful reading.

A keeper shelf's list and the local one count together. The markers are always local.
"""

import os
import re
from dataclasses import dataclass

from teamlore.layouts import gap_lists
from teamlore.layouts.gap_lists import WATCHLIST
from teamlore.model import dates, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import is_a_url, key_for
from teamlore.model.messages import Message
from teamlore.sources import committed, gap_files, watchlist_lines
from teamlore.sources.watchlist_lines import has_target, with_target, without_target
from teamlore.store import apply
from teamlore.system import git, sparse
from teamlore.system.project import Project

# A URL is due again after this many days, unless its entry gives another number.
USUAL_DAYS = 7
MOST_DAYS = 9999
# It has no user, query, parameter or fragment, any of which may grant access.
_PLAIN_URL = re.compile(r"https?://[^/@?#;]+(?:/[^?#;&=]*)?")
# A sharing link has its key in its path: a long word of both letters and digits.
_GENERATED_KEY = re.compile(r"(?<![^\W_])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{12}")


@dataclass(frozen=True)
class Watched:
    """This is a watched source. `kind` is `file`, `folder`, `git`, `url` or `missing`.

    `swept` is the day of its last reading, and `marker` the version that was read then.
    `days` is how often a URL is due.
    """

    target: str
    kind: str
    swept: str | None
    marker: str | None
    days: int


def every(project: Project) -> list[Watched]:
    """Return each source on either list, once."""
    data_by_target: dict[str, dict[str, object]] = {}
    for entry in watchlist_lines.entries(_all_lines(project)):
        data_by_target.setdefault(entry.target, {}).update(entry.data)
    last_readings = gap_files.read_notes(project, "markers")
    return [
        _watched(project, target, data, last_readings.get(target))
        for target, data in data_by_target.items()
    ]


def unusable_bullets(project: Project) -> list[str]:
    """Return the bullets that name nothing that teamlore can open, such as a chat channel."""
    return watchlist_lines.bullets_without_target(_all_lines(project))


def _all_lines(project: Project) -> list[str]:
    return gap_lists.shared_lines(project, WATCHLIST) + gap_lists.local_lines(project, WATCHLIST)


def _watched(
    project: Project, target: str, data: dict[str, object], last_reading: object
) -> Watched:
    swept = str(data.get("swept") or "")
    marker = str(data.get("marker") or "")
    if isinstance(last_reading, dict):
        # memory-keeper or a teammate may have swept it since.
        swept = max(swept, str(last_reading.get("swept") or ""))
        marker = str(last_reading.get("marker") or "")
    days = data.get("days")
    if not isinstance(days, int):
        days = USUAL_DAYS
    return Watched(
        target=target,
        kind=_kind_of(project, target),
        swept=swept or None,
        marker=marker or None,
        days=days,
    )


def location_of(project: Project, target: str) -> str:
    """Return where a watched file or folder is. A relative path starts at the project's root."""
    return project.resolved(target, project.root)


def _kind_of(project: Project, target: str) -> str:
    if is_a_url(target):
        return "url"
    if not target.startswith("git:"):
        location = location_of(project, target)
        if os.path.isdir(location):
            return "folder"
        if os.path.exists(location):
            return "file"
    if target.isprintable() and git.commit_of(project, target.removeprefix("git:")):
        return "git"
    return "missing"


def _target_for(project: Project, typed: str) -> str:
    """Return the target as it is listed. A path is from the project's root, or from the home."""
    location = project.resolved(typed)
    if is_a_url(typed) or not os.path.exists(location):
        return typed
    path = project.relative(location)
    if path is not None:
        return path or "."
    home = os.path.join(os.path.expanduser("~"), "")
    if location.startswith(home):
        return "~/" + location.removeprefix(home)
    return location


def add(project: Project, typed: str, days: int | None) -> None:
    """Watch a source. One outside the project is thereby allowed in this clone."""
    target = _target_for(project, typed)
    secrets.refuse(target, Message("The address"))
    kind = _kind_of(project, target)
    if kind == "missing":
        sparse.refuse_at(project, project.resolved(typed))
    if kind == "missing" or "`" in target or not target.isprintable():
        message = Message("{target} is no file, folder, git ref or URL.", target=typed)
        raise TeamloreError("not-found", message, Message("Check its spelling."))
    with apply.writing(project):
        _add_to_a_list(project, target, kind, days)
        if kind in ("file", "folder"):
            _allow_if_outside(project, location_of(project, target))


def _add_to_a_list(project: Project, target: str, kind: str, days: int | None) -> None:
    """List the target. One that only this clone may know of stays off the keeper shelf's list."""
    shared = gap_lists.shared_lines(project, WATCHLIST)
    local = gap_lists.local_lines(project, WATCHLIST)
    path = gap_lists.shared_path(project, WATCHLIST)
    if has_target(local, target) or not path:
        gap_files.save_local(project, WATCHLIST, with_target(local, target, days))
    elif has_target(shared, target) or _is_public(project, target, kind):
        gap_files.save_shared(project, path, with_target(shared, target, days))
        project.notify(
            Message("It is listed in {path}, which your team gets once you commit it.", path=path)
        )
    else:
        gap_files.save_local(project, WATCHLIST, with_target(local, target, days))
        project.notify(
            Message("It is watched in this clone only, since {path} is committed.", path=path)
        )


def _is_public(project: Project, target: str, kind: str) -> bool:
    if kind == "url":
        return _PLAIN_URL.fullmatch(target) is not None and not _GENERATED_KEY.search(target)
    return kind == "git" or committed.has_path(project, target)


def _allow_if_outside(project: Project, location: str) -> None:
    if project.relative(location) is None:
        with gap_files.editing_notes(project, "outside") as allowed:
            allowed[location] = True


def is_allowed(project: Project, location: str) -> bool:
    """Say whether a sweep may read this: it is in the project, or was added in this clone.

    A committed watchlist is anybody's text, and must not get a private file quoted into the queue.
    """
    if project.relative(location) is not None:
        return True
    return location in gap_files.read_notes(project, "outside")


def remove(project: Project, typed: str) -> None:
    """Stop watching a source, on whichever list has it."""
    with apply.writing(project):
        shared = gap_lists.shared_lines(project, WATCHLIST)
        local = gap_lists.local_lines(project, WATCHLIST)
        target = _target_for(project, typed)
        if not has_target(shared + local, target):
            target = typed
        path = gap_lists.shared_path(project, WATCHLIST)
        # Where the keeper's list is not checked out, the attempt to write it says so.
        if path and (has_target(shared, target) or not has_target(local, target)):
            gap_files.save_shared(project, path, without_target(shared, target))
        if not has_target(shared + local, target):
            message = Message("{target} is not on the watchlist.", target=typed)
            raise TeamloreError("not-found", message, Message("See it with: teamlore gaps watch"))
        gap_files.save_local(project, WATCHLIST, without_target(local, target))
        with gap_files.editing_notes(project, "markers") as markers:
            markers.pop(target, None)


def set_marker(project: Project, target: str, marker: str) -> None:
    """Note that this version of the source has been read whole."""
    today = dates.now().partition("T")[0]
    with apply.writing(project), gap_files.editing_notes(project, "markers") as markers:
        markers[target] = {"swept": today, "marker": marker}


def mark_as_read(project: Project, source: str, digest: str) -> None:
    """Count a watched URL as swept, now that an agent has fed its text back."""
    if not is_a_url(source):
        return
    for watched in every(project):
        if key_for(watched.target) == key_for(source):
            set_marker(project, watched.target, digest)
