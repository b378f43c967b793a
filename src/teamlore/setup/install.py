"""Plans and carries out the changes that `init` and `uninstall` make to each host's files.

They are planned first, so that a person can see them.
"""

import contextlib
import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from teamlore.hosts import configs, host_files, wiring
from teamlore.hosts.claude_settings import ClaudeSettings
from teamlore.hosts.host_files import HostFile, JsonSettings, WholeFile
from teamlore.hosts.wiring import CLAUDE_PERSONAL_SETTINGS, CLAUDE_SETTINGS, Wiring
from teamlore.layouts.shelves import shelf_named, shelves
from teamlore.layouts.writing import can_write, writer_of
from teamlore.markdown import lines
from teamlore.model import messages
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange
from teamlore.model.shelf import OWN, Shelf
from teamlore.proposals import writing
from teamlore.setup import change_settings, personal_settings
from teamlore.store import apply, journal
from teamlore.system import actors, files, jsonc, sparse
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED
from teamlore.system.text import decode, decode_loosely, same

# A line of the settings that says where new records go.
_SHELF_SETTING = re.compile(r"(?m)^shelf *=")
# OpenCode's settings may be in this file, which allows comments.
_OPENCODE_WITH_COMMENTS = "opencode.jsonc"
BEHIND_A_LINK = Message("It is, or lies behind, a symbolic link.")


@dataclass(frozen=True)
class Left:
    """This file, or teamlore's part of it, stays as it is for the reason given."""

    path: str
    reason: str


@dataclass(frozen=True)
class Personal:
    """This is a change to Claude Code's personal settings, which are in the main checkout."""

    checkout: Project
    change: FileChange


@dataclass
class Plan:
    """This is what a command would change, and what it would leave.

    `kind` is `init` or `uninstall`. `changes` are to the files that the team commits.
    """

    kind: str
    changes: list[FileChange] = field(default_factory=list)
    personal: Personal | None = None
    left: list[Left] = field(default_factory=list)

    def every_change(self, project: Project) -> list[FileChange]:
        """Return the changes to both kinds of file, with paths from the project's root."""
        path = self.personal_path(project)
        if not self.personal or not path:
            return self.changes
        return [*self.changes, replace(self.personal.change, path=path)]

    def personal_path(self, project: Project) -> str | None:
        if not self.personal:
            return None
        return project.path_to(self.personal.checkout.at(self.personal.change.path))


def detected(project: Project) -> list[str]:
    """Return the hosts that the project has files for, or whose program is on the PATH."""
    names = []
    for name, host in wiring.wirings().items():
        has_files = any(os.path.exists(project.at(sign)) for sign in host.signs)
        if has_files or shutil.which(host.program):
            names.append(name)
    return names


def shelves_to_offer(project: Project) -> list[Shelf]:
    """Return the other systems' stores that new records could go to.

    There are none once the team has records on its own shelf, or a setting says where they go.
    """
    if _has_own_records(project) or _is_default_shelf_set(project):
        return []
    offered = []
    for shelf in shelves(project):
        if shelf.name != OWN and can_write(shelf) and not shelf.repository:
            offered.append(shelf)
    return offered


def _own_folder(project: Project) -> str:
    return project.at(shelf_named(project, OWN).folder)


def _has_own_records(project: Project) -> bool:
    folder = _own_folder(project)
    return os.path.isdir(folder) and bool(os.listdir(folder))


def _is_default_shelf_set(project: Project) -> bool:
    if project.settings.shelf != OWN:
        return True
    team_settings = decode_loosely(files.read_code(project, COMMITTED))
    return bool(_SHELF_SETTING.search(team_settings))


def additions(project: Project, hosts: Sequence[str], default_shelf: str | None = None) -> Plan:
    """Plan what these hosts lack, and the setting that sends new records to `default_shelf`.

    An earlier release's file is replaced only if it is unedited.
    """
    wirings = _wirings(project)
    plan = Plan("init")
    for path, file in host_files.of(wirings[name] for name in hosts).items():
        if path == CLAUDE_SETTINGS:
            file = ClaudeSettings()
        if change := _addition(project, path, file, plan.left):
            plan.changes.append(change)
    if "claude" in hosts:
        plan.personal = _personal_addition(project, plan.left)
    if default_shelf:
        layout = writer_of(shelf_named(project, default_shelf))  # This refuses a read-only shelf.
        setting = change_settings.shared_change(project, "shelf", layout.shelf.name)
        if setting.old != setting.new:
            plan.changes.append(setting)
    return plan


def _addition(project: Project, path: str, file: HostFile, left: list[Left]) -> FileChange | None:
    """Return the change that adds what the file lacks, and note in `left` what stays as it is."""
    if is_behind_a_link(project, path):
        left.append(Left(path, BEHIND_A_LINK))
        return None
    old = files.read(project, path)
    new = _edited(path, file, old, file.with_ours)
    if file.is_edited(_text(file, new)):
        advice = Message("To get this release's, take that out and run teamlore init again.")
        left.append(Left(path, messages.joined([_why_left(file), advice])))
    if new == old:
        return None
    return FileChange(path, old, new)


def _personal_addition(project: Project, left: list[Left]) -> Personal | None:
    checkout = personal_settings.main_checkout(project)
    if not checkout or not personal_settings.is_read_from_sub_folders(checkout):
        return None
    if reason := personal_settings.why_git_would_see_it(checkout):
        left.append(Left(CLAUDE_PERSONAL_SETTINGS, reason))
        return None
    file = ClaudeSettings(team_text=_team_settings(project))
    if change := _addition(checkout, CLAUDE_PERSONAL_SETTINGS, file, left):
        return Personal(checkout, change)
    return None


def _team_settings(project: Project) -> str:
    return _readable_json(files.read_code(project, CLAUDE_SETTINGS))


def _readable_json(data: bytes | None) -> str:
    """Return the text, or an empty one if it is not JSON. Its own step reports a broken file."""
    text = decode_loosely(data)
    try:
        jsonc.parse(text)
    except Unreadable:
        return ""
    return text


def unwired_files(project: Project, host: str) -> list[str]:
    """Return the host's files that lack a hook or the server. Skills are optional, and left out."""
    paths = []
    for path, file in host_files.of([_wirings(project)[host]]).items():
        if "/skills/" in path:
            continue
        change = _addition(project, path, file, left=[])
        if change and not _only_renews_hooks(file, change):
            paths.append(path)
    return paths


def _only_renews_hooks(file: HostFile, change: FileChange) -> bool:
    if not isinstance(file, JsonSettings) or change.old is None:
        return False
    return configs.with_renewed_hooks(decode(change.old)) == _text(file, change.new)


def files_with_earlier_hooks(project: Project, host: str) -> list[str]:
    """Return the host's files in which a hook has the command that an earlier release wrote."""
    places = [(project, entry.path) for entry in _wirings(project)[host].entries]
    if host == "claude" and (checkout := personal_settings.main_checkout(project)):
        places.append((checkout, CLAUDE_PERSONAL_SETTINGS))
    paths = []
    for checkout, path in dict.fromkeys(places):
        text = _readable_json(files.read_code(checkout, path))
        if configs.with_renewed_hooks(text) != text:
            paths.append(path)
    return paths


def removals(project: Project) -> Plan:
    """Plan taking teamlore out. A file that is as `init` left it gets its earlier bytes back."""
    init_changes = _changes_by_init(project)
    plan = Plan("uninstall")
    for path, file in host_files.of(_wirings(project).values()).items():
        if path == CLAUDE_SETTINGS:
            file = ClaudeSettings(earlier_texts=_earlier_texts(path, init_changes))
        if change := _removal(project, path, file, init_changes, plan.left):
            plan.changes.append(change)
    if checkout := personal_settings.main_checkout(project):
        path = CLAUDE_PERSONAL_SETTINGS
        file = ClaudeSettings(_team_settings(project), _earlier_texts(path, init_changes))
        if change := _removal(checkout, path, file, init_changes, plan.left):
            plan.personal = Personal(checkout, change)
    restored_settings = _restore_settings(project, init_changes)
    if restored_settings:
        plan.changes.append(restored_settings)
    return plan


def _removal(
    project: Project,
    path: str,
    file: HostFile,
    init_changes: Sequence[FileChange],
    left: list[Left],
) -> FileChange | None:
    """Return the change that takes our part out, and note in `left` what stays as it is."""
    if is_behind_a_link(project, path):
        left.append(Left(path, BEHIND_A_LINK))
        return None
    old = files.read(project, path)
    new = _edited(path, file, old, file.without_ours)
    if file.is_edited(_text(file, old)):
        advice = Message("If it should go too, take it out by hand.")
        left.append(Left(path, messages.joined([_why_left(file), advice])))
    if new == old:
        return None
    return FileChange(path, old, _before_init(path, file, old, init_changes))


def _earlier_texts(path: str, init_changes: Sequence[FileChange]) -> list[str]:
    return [_readable_json(change.old) for change in init_changes if change.path == path]


def _changes_by_init(project: Project) -> list[FileChange]:
    """Return what every `init` in this clone did to files, newest first."""
    changes: list[FileChange] = []
    for entry in reversed(journal.summarised(project)):
        if entry.kind == "init" and (change := journal.load(project, entry)):
            changes += change.changes
    return changes


def _before_init(
    path: str, file: HostFile, data: bytes | None, init_changes: Sequence[FileChange]
) -> bytes | None:
    """Return the file's bytes with each `init` undone, and with nothing of teamlore's in them."""
    for change in init_changes:
        if change.path == path and same(change.new, data):
            data = change.old
    try:
        # Those bytes may hold teamlore's entries too, from a teammate's `init`.
        return _edited(path, file, data, file.without_ours)
    except TeamloreError:
        return data


def _restore_settings(project: Project, init_changes: Sequence[FileChange]) -> FileChange | None:
    """Return the change that undoes `init` in the team's settings, if they are as it left them."""
    for change in init_changes:
        if change.path != COMMITTED:
            continue
        current = files.read(project, COMMITTED)
        if same(current, change.new):
            return FileChange(COMMITTED, current, change.old)
    return None


def carry_out(project: Project, plan: Plan) -> None:
    """Write the changes. `init` makes the shelf's folder, and `uninstall` removes it if empty."""
    own_folder = _own_folder(project)
    with apply.writing(project):
        # `uninstall` leaves git ignoring the personal file, since `undo` may bring it back.
        if plan.personal and plan.kind == "init":
            personal_settings.hide(plan.personal.checkout)
        _write(project, plan)
        warnings = writing.ignored_warnings(project, plan.changes)
        if warnings:
            project.notify(warnings[0])
        project.forget_settings()
        with contextlib.suppress(OSError):
            if plan.kind == "uninstall":
                os.rmdir(own_folder)
            elif project.settings.shelf == OWN:
                os.mkdir(own_folder)


def _write(project: Project, plan: Plan) -> None:
    """Make one journal entry for each checkout, so that `undo` there takes all of it back."""
    changes = {project: list(plan.changes)}
    if plan.personal:
        changes.setdefault(plan.personal.checkout, []).append(plan.personal.change)
    title = f"teamlore {plan.kind}"
    person = actors.person(project)
    for checkout, its_changes in changes.items():
        if its_changes:
            apply.apply(checkout, its_changes, kind=plan.kind, title=title, by=person)


def _wirings(project: Project) -> dict[str, Wiring]:
    """Return how each host is set up, with the file of OpenCode's that this project uses."""
    path = _OPENCODE_WITH_COMMENTS
    if os.path.exists(project.at(path)) or sparse.absent(project, [path]):
        return wiring.wirings(path)
    return wiring.wirings()


def is_behind_a_link(project: Project, path: str) -> bool:
    try:
        files.located(project, path)
    except TeamloreError as error:
        if error.code != "symlink":
            raise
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
    """Return the file's bytes after this edit of its text. None stands for no file."""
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
