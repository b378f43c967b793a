"""`init` and `uninstall`: the changes to each host's files, planned first so that a person can see them."""

import contextlib
import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from teamlore.hosts import host_files, wiring
from teamlore.hosts.host_files import HostFile, WholeFile
from teamlore.hosts.wiring import Wiring
from teamlore.layouts.shelves import shelf_named, shelves
from teamlore.layouts.writing import can_write, writer_of
from teamlore.markdown import lines
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.model.shelf import OWN, Shelf
from teamlore.proposals import writing
from teamlore.setup import change_settings
from teamlore.store import apply, journal
from teamlore.system import actors, files, sparse
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED
from teamlore.system.text import decode, decode_loosely, same


@dataclass(frozen=True)
class Left:
    """This file, or teamlore's part of it, stays as it is for the reason given."""

    path: str
    reason: str


@dataclass
class Plan:
    """This is what `init` or `uninstall` would change, and what it would leave."""

    changes: list[FileChange] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)


def wirings(project: Project) -> dict[str, Wiring]:
    commented = "opencode.jsonc"
    if os.path.exists(project.at(commented)) or sparse.absent(project, [commented]):
        return wiring.wirings(commented)
    return wiring.wirings()


def detected(project: Project) -> list[str]:
    """Hosts that the project already has files for, or whose program is on the PATH."""
    return [
        name
        for name, host in wiring.wirings().items()
        if shutil.which(host.program)
        or any(os.path.exists(project.at(sign)) for sign in host.signs)
    ]


def additions(project: Project, hosts: Sequence[str]) -> Plan:
    """Plan what these hosts lack. An earlier release's file is replaced only if it is unedited."""
    known = wirings(project)
    plan = Plan()
    for path, file in host_files.of(known[name] for name in hosts).items():
        if _is_behind_a_link(project, path, plan):
            continue
        old = files.read(project, path)
        new = _edited(path, file, old, file.with_ours)
        if new != old:
            plan.changes.append(FileChange(path, old, new))
        if file.is_edited(_text(file, new)):
            advice = Message("To get this release's, take that out and run teamlore init again.")
            plan.left.append(Left(path, f"{_why_left(file)} {advice}"))
    return plan


def stores(project: Project) -> list[Shelf]:
    """The other systems' stores that new records could go to, while nothing says where they go."""
    has_own = os.path.isdir(own := project.at(shelf_named(project, OWN).folder)) and bool(
        os.listdir(own)
    )
    is_said = project.settings.shelf != OWN or re.search(
        r"(?m)^shelf *=", decode_loosely(files.read_code(project, COMMITTED))
    )
    others = [
        shelf
        for shelf in shelves(project)
        if shelf.name != OWN and can_write(shelf) and not shelf.repository
    ]
    return [] if has_own or is_said else others


def default_shelf(project: Project, name: str) -> list[FileChange]:
    change = change_settings.shared_change(
        project, "shelf", writer_of(shelf_named(project, name)).shelf.name
    )
    return [change] * (change.old != change.new)


def removals(project: Project) -> Plan:
    """Plan taking teamlore out. A file that is as `init` left it gets its earlier bytes back."""
    inits = [change for change in journal.newest_first(project) if change.kind == "init"]
    written = [file for change in inits for file in change.changes]
    plan = Plan()
    for path, file in host_files.of(wirings(project).values()).items():
        if _is_behind_a_link(project, path, plan):
            continue
        old = files.read(project, path)
        new = _edited(path, file, old, file.without_ours)
        if file.is_edited(_text(file, old)):
            advice = Message("If it should go too, take it out by hand.")
            plan.left.append(Left(path, f"{_why_left(file)} {advice}"))
        if new != old:
            plan.changes.append(FileChange(path, old, _before_init(path, file, old, written)))
    for setting in (one for one in written if one.path == COMMITTED):
        now = files.read(project, COMMITTED)
        if same(now, setting.new):
            plan.changes.append(FileChange(COMMITTED, now, setting.old))
            break
    return plan


def _before_init(
    path: str,
    file: HostFile,
    data: bytes | None,
    written: Sequence[FileChange],
) -> bytes | None:
    for change in written:
        if change.path == path and same(change.new, data):
            data = change.old
    try:
        # Those bytes may hold teamlore's entries too, from a teammate's `init`.
        return _edited(path, file, data, file.without_ours)
    except TeamloreError:
        return data


def carry_out(project: Project, kind: str, changes: Sequence[FileChange]) -> None:
    """`kind` is `init` or `uninstall`. The shelf's folder is made by the first, and left by the second unless empty."""
    shelf = project.at(shelf_named(project, OWN).folder)
    with apply.writing(project):
        if changes:
            apply.apply(
                project, changes, kind=kind, title=f"teamlore {kind}", by=actors.person(project)
            )
        for warning in writing.ignored_warnings(project, changes)[:1]:
            project.notify(warning)
        project.forget_settings()
        with contextlib.suppress(OSError):
            if kind != "init":
                os.rmdir(shelf)
            elif project.settings.shelf == OWN:
                os.mkdir(shelf)


def _is_behind_a_link(project: Project, path: str, plan: Plan) -> bool:
    """Return whether the file must be left for that reason, and if so, note it in the plan."""
    try:
        files.located(project, path)
    except TeamloreError as error:
        if error.code != "symlink":
            raise
        plan.left.append(Left(path, Message("It is, or lies behind, a symbolic link.")))
        return True
    return False


def _why_left(file: HostFile) -> str:
    if isinstance(file, WholeFile):
        return Message("It has text that this release did not write.")
    return Message("Somebody has changed teamlore's part of it.")


def _edited(
    path: str,
    file: HostFile,
    old: bytes | None,
    edit: Callable[[str | None], str | None],
) -> bytes | None:
    try:
        text = _text(file, old)
        new = edit(text)
    except Unreadable as error:
        raise error.inside(path) from None
    if new == text:
        return old
    if new is None:
        return None
    return lines.saved_like(old, new)


def _text(file: HostFile, data: bytes | None) -> str | None:
    if data is None:
        return None
    if isinstance(file, WholeFile):
        # One that cannot be decoded is simply somebody else's.
        return decode_loosely(data)
    return decode(data)
