"""Working state between sessions: JSON files in manage-memories' envelope.

The start hook reads these too, so this module loads little.
"""

import json
import os
import re
from datetime import UTC, datetime, timedelta
from functools import cached_property

from teamlore.model import dates, limits
from teamlore.model.messages import Message
from teamlore.system import files, patient, text
from teamlore.system.project import Project

CATEGORY = "context"
# A file is indented, so it may be larger than the content that was given.
FILE_BYTES = 2 * limits.SNAPSHOT_BYTES

_LOCAL_PLAN_FOLDER = ".plan/local/memory"
_PLAN_FOLDER = ".plan/memories"
# A hundred years stand for "never expires".
_FOREVER_DAYS = 36500
# Of a file that is larger than twice this, a listing reads only so much at each end.
_END_BYTES = 16 * 1024


class NotAnObject(ValueError):
    """A file is valid JSON, but of some other value than an object."""


class Snapshot:
    """A JSON file in a folder of snapshots. Unless it `is_valid`, it may be anybody's.

    Of a large file only the ends are read, until somebody asks whether it `is_valid`.
    """

    def __init__(self, location: str) -> None:
        status = os.lstat(location)
        try:
            envelope = _outline(location, status.st_size) or parsed(location)
        except (OSError, ValueError):
            envelope = {}
        self.location = location
        self.name = os.path.basename(location).removesuffix(".json")
        self.size = status.st_size
        self.seems_valid = not lacking(envelope)
        self.meta = _meta(envelope)
        self.summary = str(self.meta.get("summary") or "")
        # If `meta` does not say when it was created, its name or else its file's time does.
        self.created = (
            _moment(self.meta.get("created"))
            or _moment(self.name[:10])
            or datetime.fromtimestamp(status.st_mtime, UTC).replace(microsecond=0)
        )
        # The length puts `name-10` after `name-9`.
        self.order = (self.created, status.st_mtime_ns, len(self.name), self.name)

    @cached_property
    def is_valid(self) -> bool:
        try:
            return self.seems_valid and not lacking(parsed(self.location))
        except (OSError, ValueError):
            return False


def _outline(location: str, size: int) -> dict[str, object] | None:
    """Return a large file's envelope without the content, or None if its ends do not show it."""
    if not 2 * _END_BYTES < size <= FILE_BYTES:
        return None
    with open(location, "rb") as file:
        head = file.read(_END_BYTES).decode("utf-8-sig", "replace")
        file.seek(size - _END_BYTES)
        tail = file.read().decode(errors="replace")
    if not tail.rstrip().endswith("}"):
        return None

    # Closing the object after its `content` key, or opening it before `meta`, makes it whole.
    candidates = []
    if key := re.search(r'"content"\s*:', head):
        candidates.append(head[: key.end()] + "null}")
    if re.match(r'\s*\{\s*"content"\s*:', head) and '"meta"' in tail:
        candidates.append('{"content": null,' + tail[tail.rindex('"meta"') :])
    for candidate in candidates:
        try:
            envelope = json.loads(candidate)
        except (ValueError, RecursionError):
            continue
        if isinstance(envelope, dict) and "meta" in envelope:
            return envelope
    return None


def parsed(location: str) -> dict[str, object]:
    """Return the file's JSON object, or raise ValueError with the reason why there is none."""
    if not os.path.isfile(location):
        raise ValueError("it is not a regular file")
    with open(location, "rb") as file:
        data = file.read(FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise ValueError("it is far over the limit of 10 MiB")
    try:
        # Python writes NaN and Infinity, which no JSON answer may hold. They become texts.
        envelope = json.loads(
            text.decode_loosely(data), parse_constant=str, parse_float=_finite_or_text
        )
    except RecursionError:
        raise ValueError("it is nested too deep") from None
    if not isinstance(envelope, dict):
        raise NotAnObject("it is not a JSON object")
    return envelope


def _finite_or_text(written: str) -> float | str:
    number = float(written)
    if abs(number) == float("inf"):
        return written
    return number


def lacking(envelope: dict[str, object]) -> list[str]:
    """Return what a JSON object still needs in order to be a snapshot."""
    meta = _meta(envelope)
    needs: list[str] = []
    if _moment(meta.get("created")) is None:
        needs.append(Message("`meta.created`, a timestamp"))
    if meta.get("category") != CATEGORY:
        needs.append(Message("`meta.category`, which is `{category}`", category=CATEGORY))
    if not isinstance(meta.get("summary"), str):
        needs.append(Message("`meta.summary`, a text"))
    if "content" not in envelope:
        needs.append("`content`")
    return needs


def _meta(envelope: dict[str, object]) -> dict[str, object]:
    meta = envelope.get("meta")
    if isinstance(meta, dict):
        return meta
    return {}


def _moment(value: object) -> datetime | None:
    try:
        return dates.parse(str(value))
    except ValueError:
        return None


def local_folder(project: Project) -> str:
    """Return the folder in the local state, which git never sees."""
    return os.path.join(project.state, "snapshots", CATEGORY)


def folders(project: Project) -> list[str]:
    """Return every folder that snapshots are read from. New ones go to the first, if they can."""
    locations = []
    for path in _plan_folders(project):
        location = project.at(f"{path}/{CATEGORY}")
        is_behind_a_link = os.path.realpath(location) != location
        if not is_behind_a_link:
            locations.append(location)
    locations.append(local_folder(project))
    return locations


def _plan_folders(project: Project) -> list[str]:
    """Return manage-memories' folders that exist, or else the one that it would make."""
    known = (_LOCAL_PLAN_FOLDER, _PLAN_FOLDER)
    existing = [path for path in known if os.path.isdir(project.at(path))]
    if existing:
        return existing
    if not os.path.isdir(project.at(".plan")):
        return []
    if os.path.isdir(project.at(".plan/local")):
        return [_LOCAL_PLAN_FOLDER]
    return [_PLAN_FOLDER]


def newest_first(project: Project) -> list[Snapshot]:
    snapshots = []
    for folder in folders(project):
        for location in _json_files_in(folder):
            try:
                snapshots.append(Snapshot(location))
            except OSError:
                continue  # Somebody else is cleaning up.
    return sorted(snapshots, key=lambda snapshot: snapshot.order, reverse=True)


def _json_files_in(folder: str) -> list[str]:
    if not os.path.isdir(folder):
        return []
    locations = []
    for name in os.listdir(folder):
        location = os.path.join(folder, name)
        if name.endswith(".json") and os.path.isfile(location) and not os.path.islink(location):
            locations.append(location)
    return locations


def retention(project: Project) -> timedelta:
    """Return how long snapshots are kept: as `.plan/marshal.json` says, or else the settings."""
    try:
        days = _days_in_marshal_json(project)
    except (ValueError, OverflowError, RecursionError):
        # Not knowing how long to keep them is no reason to delete any.
        project.notify(
            Message(".plan/marshal.json cannot be read, so no snapshot expires. Mend the file.")
        )
        return timedelta(days=_FOREVER_DAYS)
    if days is None:
        return timedelta(days=min(project.settings.snapshot_days, _FOREVER_DAYS))
    if 0 < days < _FOREVER_DAYS:
        return timedelta(days=days)
    # Zero could mean at once or never, and only one of those can be taken back.
    return timedelta(days=_FOREVER_DAYS)


def _days_in_marshal_json(project: Project) -> float | None:
    data = files.read_code(project, ".plan/marshal.json")
    if not data:
        return None
    settings = json.loads(text.decode_loosely(data))
    try:
        return float(settings["system"]["retention"]["memory_days"])
    except (KeyError, TypeError):
        return None


def older_than(snapshots: list[Snapshot], age: timedelta) -> list[Snapshot]:
    cutoff = datetime.now(UTC) - age
    return [snapshot for snapshot in snapshots if snapshot.created < cutoff]


def is_local(project: Project, snapshot: Snapshot) -> bool:
    return os.path.dirname(snapshot.location) == local_folder(project)


def remove_expired(project: Project) -> None:
    """Delete the valid snapshots that are past their retention, if git would not miss them."""
    snapshots = [snapshot for snapshot in newest_first(project) if snapshot.seems_valid]
    if not snapshots:
        return
    in_checkout = []
    for snapshot in older_than(snapshots, retention(project)):
        if not is_local(project, snapshot):
            in_checkout.append(snapshot)
        elif snapshot.is_valid:
            remove(snapshot)
    if not in_checkout:
        return
    from teamlore.store import ignoring  # It loads subprocess, which most starts can do without.

    unseen = ignoring.unseen(project, [snapshot.location for snapshot in in_checkout])
    for snapshot in in_checkout:
        if snapshot.location in unseen and snapshot.is_valid:
            remove(snapshot)


def remove(snapshot: Snapshot) -> bool:
    """Delete the snapshot's file, and say whether that worked."""
    try:
        patient.remove(snapshot.location)
    except OSError:
        return False
    return True
