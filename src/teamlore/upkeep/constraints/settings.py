"""Changes to `.teamlore.toml` that take constraints out of force without touching a record."""

import re
from typing import NamedTuple

from teamlore.index import references
from teamlore.layouts.shelves import KNOWN
from teamlore.model import globs
from teamlore.model.errors import TeamloreError
from teamlore.model.record import CONSTRAINTS
from teamlore.system import files
from teamlore.system.clone import UNFETCHED
from teamlore.system.settings import COMMITTED, Settings, of_committed_file
from teamlore.upkeep.scope import Scope

_CONSTRAINT_KEY = re.compile(rf"^\W*(?:{'|'.join(CONSTRAINTS)})\W*:".encode(), re.MULTILINE)


class Dropped(NamedTuple):
    """A shelf whose `setting` has changed. `now` is None if the shelf is gone."""

    setting: str
    was: str
    now: str | None


def merge_approved(scope: Scope) -> bool:
    """Say whether merging was the approval before the change."""
    both = _before_and_after(scope)
    if both and both[0].review != both[1].review:
        return both[0].review == "pull-request"
    return scope.project.settings.review == "pull-request"


def dropped_shelves(scope: Scope) -> list[Dropped]:
    both = _before_and_after(scope)
    if both is None:
        return []
    return _dropped_mounts(*both) + _dropped_folders(scope, *both)


def _before_and_after(scope: Scope) -> tuple[Settings, Settings] | None:
    """Return the team's settings at both ends of the change, or None if it has not changed them."""
    before = scope.before or {}
    if COMMITTED not in before or before[COMMITTED] == UNFETCHED:
        return None
    try:
        old = of_committed_file(before[COMMITTED] or b"")
    except TeamloreError:
        return None  # Nothing was in force while the file could not be read.
    return old, of_committed_file(files.read_code(scope.project, COMMITTED) or b"")


def _dropped_mounts(old: Settings, new: Settings) -> list[Dropped]:
    """Return every mount that goes. Its records are no longer at hand to say what they held."""
    dropped = []
    for name, mount in old.mounts.items():
        if mount not in new.mounts.values():
            now = _described(new.mounts[name]) if name in new.mounts else None
            dropped.append(Dropped(f"mounts.{name}", _described(mount), now))
    return dropped


def _described(mount: dict[str, str]) -> str:
    return " ".join(value for key, value in mount.items() if value and key != "origin")


def _dropped_folders(scope: Scope, old: Settings, new: Settings) -> list[Dropped]:
    dropped = []
    for name in sorted({*old.shelves, *new.shelves}):
        places_now = _places(new, name)
        for layout, place in _places(old, name):
            if (layout, place) not in places_now and _has_unread_constraints(scope, place):
                setting = new.shelves.get(name)
                now = f"{setting[1]} ({setting[0]})" if setting else None
                dropped.append(Dropped(f"shelves.{name}", f"{place} ({layout})", now))
    return dropped


def _places(settings: Settings, name: str) -> list[tuple[str, str]]:
    """Return each layout and place that a shelf of this name may have."""
    if name not in settings.shelves:
        return [(layout, place) for known, layout, place in KNOWN if known == name]
    setting = settings.shelves[name]
    if setting is None:
        return []
    return [(setting[0], setting[1])]


def _has_unread_constraints(scope: Scope, place: str) -> bool:
    """Say whether a file there states a constraint, and no record with one is read from it now."""
    still_read = {reference.record.path for reference in references.constraints(scope.db)}
    before = scope.before or {}
    for path in {*scope.verifier.tree.files, *before} - still_read:
        if globs.covers(f"/{place}", path):
            data = before[path] if path in before else files.read_code(scope.project, path)
            if _CONSTRAINT_KEY.search(data or b""):
                return True
    return False
