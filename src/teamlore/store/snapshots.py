"""Working state between sessions: JSON files in manage-memories' envelope. The start hook reads these too."""

import json
import os
from datetime import UTC, datetime, timedelta

from teamlore.model import dates, limits
from teamlore.system import files, text
from teamlore.system.project import Project

CATEGORY = "context"
_PLANNED = (".plan/local/memory", ".plan/memories")


class Snapshot:
    """A JSON file in a folder of snapshots. Unless it `is_valid`, it may be anybody's.

    Where `meta` does not say when it was created, its name or its time does.
    """

    def __init__(self, location: str) -> None:
        self.location = location
        self.name = os.path.basename(location).removesuffix(".json")
        status = os.lstat(location)
        self.size = status.st_size
        try:
            envelope = parsed(location)
        except (OSError, ValueError):
            envelope = {}
        self.is_valid = not lacking(envelope)
        meta = envelope.get("meta")
        self.meta: dict[str, object] = meta if isinstance(meta, dict) else {}
        self.summary = str(self.meta.get("summary") or "")
        self.created = datetime.fromtimestamp(status.st_mtime, UTC).replace(microsecond=0)
        for written in (self.name[:10], str(self.meta.get("created"))):
            try:
                self.created = dates.parse(written)
            except ValueError:
                continue
        self.order = (self.created, status.st_mtime_ns, len(self.name), self.name)


def parsed(location: str) -> dict[str, object]:
    """Raises ValueError, with the cause, for anything but a JSON object within the limit."""
    if not os.path.isfile(location):
        raise ValueError("it is not a regular file")
    with open(location, "rb") as file:
        data = file.read(2 * limits.SNAPSHOT_BYTES + 1)
    if len(data) > 2 * limits.SNAPSHOT_BYTES:
        raise ValueError("it is far over the limit of 10 MiB")
    try:
        envelope = json.loads(
            text.decode_loosely(data), parse_constant=str, parse_float=_finite_or_text
        )
    except RecursionError:
        raise ValueError("it is nested too deep") from None
    if not isinstance(envelope, dict):
        raise ValueError("it is not a JSON object")
    return envelope


def lacking(envelope: dict[str, object]) -> list[str]:
    """Return what a JSON object still needs in order to be a snapshot."""
    meta = envelope.get("meta")
    if not isinstance(meta, dict):
        meta = {}
    try:
        is_dated = bool(dates.parse(str(meta.get("created"))))
    except ValueError:
        is_dated = False
    needs = {
        "`meta.created`, a timestamp": is_dated,
        f"`meta.category`, which is `{CATEGORY}`": meta.get("category") == CATEGORY,
        "`meta.summary`, a text": isinstance(meta.get("summary"), str),
        "`content`": "content" in envelope,
    }
    return [need for need, is_met in needs.items() if not is_met]


def _finite_or_text(number: str) -> float | str:
    """Python writes NaN and Infinity, which no JSON answer may hold."""
    return float(number) if abs(float(number)) < float("inf") else number


def local_folder(project: Project) -> str:
    """Return the folder in the local state, which git never sees."""
    return os.path.join(project.state, "snapshots", CATEGORY)


def folders(project: Project) -> list[str]:
    """Return every folder that snapshots are read from. New ones go to the first, if they can."""
    planned = [path for path in _PLANNED if os.path.isdir(project.at(path))]
    if not planned and os.path.isdir(project.at(".plan")):
        planned = [_PLANNED[not os.path.isdir(project.at(".plan/local"))]]
    locations = (project.at(f"{path}/{CATEGORY}") for path in planned)
    unlinked = [place for place in locations if os.path.realpath(place) == place]
    return [*unlinked, local_folder(project)]


def newest_first(project: Project) -> list[Snapshot]:
    found = []
    for folder in filter(os.path.isdir, folders(project)):
        for name in os.listdir(folder):
            if name.endswith(".json") and not os.path.islink(
                location := os.path.join(folder, name)
            ):
                try:
                    found += [Snapshot(location)] if os.path.isfile(location) else []
                except OSError:
                    continue  # Somebody else is cleaning up.
    return sorted(found, key=lambda snapshot: snapshot.order, reverse=True)


def retention(project: Project) -> timedelta:
    """`marshal.json` decides, where it says anything."""
    data = files.read_code(project, ".plan/marshal.json")
    try:
        days = (
            json.loads(text.decode_loosely(data))["system"]["retention"]["memory_days"]
            if data
            else None
        )
        if days is not None:
            # Zero could mean at once or never, and only one of those can be taken back.
            return timedelta(days=float(days) if 0 < float(days) < 36500 else 36500)
    except (KeyError, TypeError):
        pass
    except (ValueError, OverflowError, RecursionError):
        # Not knowing how long to keep them is no reason to delete any.
        project.notify(".plan/marshal.json cannot be read, so no snapshot expires. Mend the file.")
        return timedelta(days=36500)
    return timedelta(days=min(project.settings.snapshot_days, 36500))


def older_than(snapshots: list[Snapshot], age: timedelta) -> list[Snapshot]:
    return [snapshot for snapshot in snapshots if snapshot.created < datetime.now(UTC) - age]


def is_local(project: Project, snapshot: Snapshot) -> bool:
    return os.path.dirname(snapshot.location) == local_folder(project)


def remove_expired(project: Project) -> None:
    """Delete the valid snapshots that are past their retention, if git would not miss them."""
    valid = [snapshot for snapshot in newest_first(project) if snapshot.is_valid]
    if not valid:
        return
    in_checkout = []
    for snapshot in older_than(valid, retention(project)):
        if is_local(project, snapshot):
            remove(snapshot)
        else:
            in_checkout.append(snapshot)
    if not in_checkout:
        return
    from teamlore.store import ignoring  # It loads subprocess, which most starts can do without.

    unseen = ignoring.unseen(project, [snapshot.location for snapshot in in_checkout])
    for snapshot in in_checkout:
        if snapshot.location in unseen:
            remove(snapshot)


def remove(snapshot: Snapshot) -> bool:
    try:
        os.unlink(snapshot.location)
    except OSError:
        return False
    return True
