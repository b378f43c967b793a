"""Mounts another repository's memory, and syncs it. Nothing is fetched from a URL without this person's yes."""

import contextlib
import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from teamlore.index import current, listing
from teamlore.layouts import shelves
from teamlore.model import limits, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import Mount
from teamlore.setup import change_settings, fetch
from teamlore.store import apply, copies
from teamlore.store.copies import Copy
from teamlore.system import atomic, files, lock
from teamlore.system.project import Project
from teamlore.system.settings import MOUNT_KEYS

_AT_ONCE = 8
_LOCK_SECONDS = 600


@dataclass(frozen=True)
class Synced:
    """`state` is `fetched`, `updated`, `unchanged`, `not-agreed` or `failed`. `commit` is that of the copy in use."""

    name: str
    url: str
    state: str
    commit: str | None
    message: str = ""


def add(project: Project, name: str, mount: dict[str, str], shared: bool) -> None:
    """Typing the URL is the agreement. The setting keeps the place that was found, so that it cannot shift later."""
    with _copies(project) as known:
        clone = fetch.clone_for(name, mount, known)
        try:
            copy = fetch.fetched(
                project, clone, mount, known.get(clone), _Room(project).for_mount(name)
            )
        except TeamloreError as error:
            hint = error.hint or Message("Check the URL, and that `git ls-remote URL` works.")
            shown = (Message("{url} was not mounted.", url=mount["url"]) + " ") * (
                error.code not in ("secret", "bad-url")
            )
            raise TeamloreError(error.code, shown + error.message, hint) from None
        mount = mount | {
            "layout": copy["layout"],
            "path": f"{copy['folder']}/{copy['file']}".strip("/") or ".",
        }
        if (there := fetch.clone_for(name, mount, known)) in known and there != clone:
            fetch.discard(project, project.at(f"{project.mounts}/{clone}"))
        else:
            known[clone] = copy | {"setting": copies.setting(mount)}
    for other, set_to in project.settings.mounts.items():
        if other != name and copies.setting(set_to) == copies.setting(mount):
            raise TeamloreError(
                "name-taken",
                Message("That is mounted as `{other}` already.", other=other),
                Message("For another shelf, add --path."),
            )
    if shared:
        change_settings.put(project, f"mounts.{name}", None, False)
    change_settings.put(
        project, f"mounts.{name}", {key: mount[key] for key in MOUNT_KEYS if mount[key]}, shared
    )


def named(project: Project, names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Without names, every mount."""
    mounts = project.settings.mounts
    for name in (name for name in names if name not in mounts):
        hint = (
            Message("Use one of: {mounts}.", mounts=", ".join(mounts))
            if mounts
            else Message("Mount one with: teamlore shelf add GIT-URL")
        )
        raise TeamloreError(
            "not-found", Message("`{name}` is not a mounted shelf.", name=name), hint
        )
    return {name: mounts[name] for name in names or mounts}


def needing_a_yes(project: Project, names: Sequence[str]) -> dict[str, str]:
    """The URL of each mount that came with the committed settings, and that this clone has never fetched."""
    agreed = {copy["url"] for copy in copies.every(project).values()}
    mounts = named(project, names).items()
    return {
        name: mount["url"]
        for name, mount in mounts
        if mount["origin"] == "shared" and mount["url"] not in agreed
    }


def sync(project: Project, names: Sequence[str], agreed_urls: Sequence[str]) -> list[Synced]:
    """One that fails keeps its last copy, and does not stop the others."""
    mounts = named(project, names)
    if not mounts:
        return []
    # The same repository under two names has one copy.
    first = {copies.setting(mount): name for name, mount in reversed(mounts.items())}
    mounts = {name: mount for name, mount in mounts.items() if name in first.values()}
    refused = {
        name for name, url in needing_a_yes(project, names).items() if url not in agreed_urls
    }
    with _copies(project) as known:
        room, before = _Room(project), dict(known)

        def one(name: str) -> Synced:
            mount = mounts[name]
            url, last = (
                secrets.redacted(mount["url"]),
                before.get(clone := fetch.clone_for(name, mount, before)),
            )
            commit = last["commit"] if last else None
            if name in refused:
                return Synced(name, url, "not-agreed", None)
            try:
                copy = known[clone] = fetch.fetched(
                    project, clone, mount, last, room.for_mount(name)
                )
            except TeamloreError as error:
                return Synced(name, url * (error.code != "secret"), "failed", commit, str(error))
            state = (
                "fetched" if not last else "unchanged" if commit == copy["commit"] else "updated"
            )
            return Synced(name, url, state, copy["commit"])

        done = []
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for synced in pool.map(one, mounts):
                done.append(synced)
                project.progress(len(done), len(mounts))
    return done


def catch_up(project: Project) -> None:
    """Indexes now, so that no hook has to wait for it."""
    current.read(project, lambda db: None)


def remove(project: Project, name: str, shared: bool) -> list[str]:
    """Withdraws the agreement and deletes the copy, but for one with branches to push. Returns those."""
    url = project.settings.mounts[name]["url"]
    for where in {False, shared}:
        change_settings.put(project, f"mounts.{name}", None, where)
    if name in project.settings.mounts:
        change_settings.put(project, f"mounts.{name}", False, False)
    with _copies(project) as known:
        in_use = set(map(copies.setting, project.settings.mounts.values()))
        gone = [
            clone
            for clone, copy in known.items()
            if copy["url"] == url and copy["setting"] not in in_use
        ]
        for clone in gone:
            del known[clone]
    return [
        work
        for clone in gone
        for work in fetch.discard(project, project.at(f"{project.mounts}/{clone}"))
    ]


class _Room:
    """Keeps the shelves under their limit, past which nothing at all would be served."""

    def __init__(self, project: Project) -> None:
        self._files = {
            shelf.name: shelf.files
            for shelf in shelves.shelves(project)
            if isinstance(shelf, Mount)
        }
        self._own = len(listing.take(project).stamps)
        self._turn = threading.Lock()

    def for_mount(self, name: str) -> Callable[[int], None]:
        def admit(count: int) -> None:
            with self._turn:
                listing.refuse_too_many(self._own + sum((self._files | {name: count}).values()))
                self._files[name] = count

        return admit


@contextlib.contextmanager
def _copies(project: Project) -> Iterator[dict[str, Copy]]:
    """To change. Readers go by the list, so they see a sync only once its files are all there."""
    try:
        with lock.locked(os.path.join(project.make_state(), "mounts.lock"), _LOCK_SECONDS):
            known = copies.every(project)
            before = dict(known)
            try:
                yield known
            finally:
                if known != before:
                    text = json.dumps({"format": limits.FORMAT, "copies": known}, indent=1)
                    with apply.writing(project):
                        atomic.write(
                            os.path.join(project.make_state("mounts"), copies.LIST), text.encode()
                        )
    except OSError as error:
        raise files.write_failure(
            error, Message("the copies in {mounts}", mounts=project.mounts)
        ) from None
