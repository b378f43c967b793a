"""Mounts another repository's memory, syncs it, and unmounts it.

Nothing is fetched from a URL that this person has not agreed to.
"""

import contextlib
import functools
import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from teamlore.index import current, listing
from teamlore.layouts import shelves
from teamlore.model import limits, messages, names, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Mount
from teamlore.setup import change_settings, clones, fetch
from teamlore.setup.mount_setting import MountSetting
from teamlore.store import apply, copies
from teamlore.store.copies import Copy
from teamlore.system import atomic, files, lock
from teamlore.system.project import Project
from teamlore.system.settings import MOUNT_KEYS

_PARALLEL_FETCHES = 8
# How long to wait for another process, which holds the lock for the whole of its sync.
_LOCK_SECONDS = 600
# How much of a hash tells apart the clones of mounts that have had the same name.
_HASH_CHARACTERS = 6


@dataclass(frozen=True)
class Synced:
    """What a sync did with one mount.

    `state` is `fetched`, `updated`, `unchanged`, `not-agreed` or `failed`.
    `commit` is that of the copy in use.
    """

    name: str
    url: str
    state: str
    commit: str | None
    message: str = ""

    @property
    def is_up_to_date(self) -> bool:
        return self.state not in ("failed", "not-agreed")


def add(project: Project, name: str, mount: MountSetting, shared: bool) -> None:
    """Fetch a repository and save it in the settings. Typing its URL is the agreement."""
    with _editing_copies(project) as copy_by_clone:
        clone = _clone_name(name, mount, copy_by_clone)
        try:
            admit = functools.partial(_FileLimit(project).admit, name)
            copy = fetch.update_copy(project, clone, mount, copy_by_clone.get(clone), admit)
        except TeamloreError as error:
            raise _not_mounted(mount["url"], error) from None

        # The setting keeps the place that was found, so that it cannot shift later.
        path = f"{copy['folder']}/{copy['file']}".strip("/") or "."
        mount = mount | {"layout": copy["layout"], "path": path}
        earlier_clone = _clone_holding(mount, copy_by_clone)
        if earlier_clone in (None, clone):
            copy_by_clone[clone] = copy | {"setting": copies.setting(mount)}
        else:
            clones.discard(project, clone)

    _refuse_second_name(project, name, mount)
    if shared:
        change_settings.put(project, f"mounts.{name}", None, shared=False)
    value = {key: mount[key] for key in MOUNT_KEYS if mount[key]}
    change_settings.put(project, f"mounts.{name}", value, shared)


def _not_mounted(url: str, error: TeamloreError) -> TeamloreError:
    hint = error.hint or Message("Check the URL, and that `git ls-remote URL` works.")
    # A URL with a secret must not be printed, and a bad one is in the message already.
    if error.code in ("secret", "bad-url"):
        return TeamloreError(error.code, error.message, hint)
    outcome = Message("{url} was not mounted.", url=url)
    return TeamloreError(error.code, messages.joined([outcome, error.message]), hint)


def _refuse_second_name(project: Project, name: str, mount: MountSetting) -> None:
    for other_name, other_mount in project.settings.mounts.items():
        if other_name != name and copies.setting(other_mount) == copies.setting(mount):
            raise TeamloreError(
                "name-taken",
                Message("That is mounted as `{name}` already.", name=other_name),
                Message("For another shelf, add --path."),
            )


def awaiting_agreement(project: Project, mount_names: Sequence[str]) -> dict[str, str]:
    """Return, by name, the URLs from the committed settings that this clone has never fetched."""
    agreed_urls = {copy["url"] for copy in copies.every(project).values()}
    url_by_name = {}
    for name, mount in _mounts_named(project, mount_names).items():
        if mount["origin"] == "shared" and mount["url"] not in agreed_urls:
            url_by_name[name] = mount["url"]
    return url_by_name


def sync(
    project: Project,
    mount_names: Sequence[str],
    agreed_urls: Sequence[str],
    progress: Callable[[int, int], None],
) -> list[Synced]:
    """Update the named mounts, or all of them, and then the index.

    A mount that fails keeps its last copy, and does not stop the others.
    """
    mounts = _without_repeats(_mounts_named(project, mount_names))
    results = []
    if mounts:
        new_urls = awaiting_agreement(project, mount_names)
        refused = {name for name, url in new_urls.items() if url not in agreed_urls}
        with _editing_copies(project) as copy_by_clone:
            run = _SyncRun(project, copy_by_clone, refused)
            with ThreadPoolExecutor(_PARALLEL_FETCHES) as pool:
                for synced in pool.map(run.sync_mount, mounts.keys(), mounts.values()):
                    results.append(synced)
                    progress(len(results), len(mounts))
    # Reading refreshes the index. Do it now, so that no hook has to wait for it.
    current.read(project, lambda db: None)
    return results


class _SyncRun:
    """What the threads of one sync share. Each puts its new copy into the list that it is given."""

    def __init__(self, project: Project, copy_by_clone: dict[str, Copy], refused: set[str]) -> None:
        self._project = project
        self._refused = refused
        self._limit = _FileLimit(project)
        self._copies = copy_by_clone
        self._copies_before = dict(copy_by_clone)

    def sync_mount(self, name: str, mount: MountSetting) -> Synced:
        url = secrets.redacted(mount["url"])
        if name in self._refused:
            return Synced(name, url, "not-agreed", commit=None)

        clone = _clone_name(name, mount, self._copies_before)
        last_copy = self._copies_before.get(clone)
        last_commit = None
        if last_copy:
            last_commit = last_copy["commit"]
        admit = functools.partial(self._limit.admit, name)
        try:
            copy = fetch.update_copy(self._project, clone, mount, last_copy, admit)
        except TeamloreError as error:
            if error.code == "secret":
                url = ""
            return Synced(name, url, "failed", last_commit, message=str(error))
        self._copies[clone] = copy

        if not last_copy:
            state = "fetched"
        elif copy["commit"] == last_commit:
            state = "unchanged"
        else:
            state = "updated"
        return Synced(name, url, state, copy["commit"])


def _mounts_named(project: Project, mount_names: Sequence[str]) -> dict[str, MountSetting]:
    """Return the settings of these mounts, or of every mount if no name is given."""
    mounts = project.settings.mounts
    for name in mount_names:
        if name in mounts:
            continue
        if mounts:
            hint = Message("Use one of: {mounts}.", mounts=", ".join(mounts))
        else:
            hint = Message("Mount one with: teamlore shelf add GIT-URL")
        message = Message("`{name}` is not a mounted shelf.", name=name)
        raise TeamloreError("not-found", message, hint)
    return {name: mounts[name] for name in mount_names or mounts}


def _without_repeats(mounts: dict[str, MountSetting]) -> dict[str, MountSetting]:
    """Keep the first name of each setting, since one repository under two names has one copy."""
    seen = set()
    distinct = {}
    for name, mount in mounts.items():
        setting = copies.setting(mount)
        if setting not in seen:
            seen.add(setting)
            distinct[name] = mount
    return distinct


def remove(project: Project, name: str, shared: bool) -> list[str]:
    """Withdraw the agreement, and delete the copy unless it has work to push. Return that work."""
    url = project.settings.mounts[name]["url"]
    change_settings.put(project, f"mounts.{name}", None, shared=False)
    if shared:
        change_settings.put(project, f"mounts.{name}", None, shared=True)
    if name in project.settings.mounts:
        # The team still mounts it, so it is hidden in this clone.
        change_settings.put(project, f"mounts.{name}", False, shared=False)

    unused_clones = []
    with _editing_copies(project) as copy_by_clone:
        in_use = {copies.setting(mount) for mount in project.settings.mounts.values()}
        for clone, copy in list(copy_by_clone.items()):
            if copy["url"] == url and copy["setting"] not in in_use:
                del copy_by_clone[clone]
                unused_clones.append(clone)

    unpushed = []
    for clone in unused_clones:
        unpushed += clones.discard(project, clone)
    return unpushed


def _clone_holding(mount: MountSetting, copy_by_clone: dict[str, Copy]) -> str | None:
    for clone, copy in copy_by_clone.items():
        if copy["setting"] == copies.setting(mount):
            return clone
    return None


def _clone_name(name: str, mount: MountSetting, copy_by_clone: dict[str, Copy]) -> str:
    """Return the name of the folder that has, or will have, the mount's clone.

    Another setting gets another folder, so that neither branches nor files are mixed up.
    """
    if clone := _clone_holding(mount, copy_by_clone):
        return clone
    attempt = 0
    while True:
        digest = names.short_hash(copies.setting(mount), str(attempt))
        clone = f"{name}-{digest[:_HASH_CHARACTERS]}"
        if clone not in copy_by_clone:
            return clone
        attempt += 1


class _FileLimit:
    """Keeps the shelves under their limit of files, past which nothing at all would be served."""

    def __init__(self, project: Project) -> None:
        self._count_by_mount = {}
        for shelf in shelves.shelves(project):
            if isinstance(shelf, Mount):
                self._count_by_mount[shelf.name] = shelf.files
        self._own_count = listing.take(project).file_count
        self._lock = threading.Lock()

    def admit(self, name: str, count: int) -> None:
        """Note that a mount now has this many files, or raise an error if that is too many."""
        with self._lock:
            counts = self._count_by_mount | {name: count}
            listing.refuse_too_many(self._own_count + sum(counts.values()))
            self._count_by_mount = counts


@contextlib.contextmanager
def _editing_copies(project: Project) -> Iterator[dict[str, Copy]]:
    """Lock the list of copies, yield it to be changed, and save it afterwards.

    Readers go by the list, so they see a sync only once its files are all there.
    """
    try:
        with lock.locked(os.path.join(project.make_state(), "mounts.lock"), _LOCK_SECONDS):
            copy_by_clone = copies.every(project)
            before = dict(copy_by_clone)
            try:
                yield copy_by_clone
            finally:
                if copy_by_clone != before:
                    _save_copies(project, copy_by_clone)
    except OSError as error:
        what = Message("the copies in {folder}", folder=project.mounts)
        raise files.write_failure(error, what) from None


def _save_copies(project: Project, copy_by_clone: dict[str, Copy]) -> None:
    text = json.dumps({"format": limits.FORMAT, "copies": copy_by_clone}, indent=1)
    with apply.writing(project):
        location = os.path.join(project.make_state("mounts"), copies.LIST)
        atomic.write(location, text.encode())
