"""manage-memories' six operations, with its keys in its order and its error codes."""

import fnmatch
import os
import re
from datetime import timedelta

from teamlore.model import dates, messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.sessions import snapshot_content
from teamlore.sessions.snapshot_json import (
    Check,
    CleanedUp,
    File,
    KeptFile,
    Listed,
    Loaded,
    Queried,
    ReasonToKeep,
    Saved,
    Success,
    Validated,
)
from teamlore.store import apply, ignoring, snapshots
from teamlore.store.snapshots import CATEGORY, Snapshot
from teamlore.system import atomic
from teamlore.system.project import Project

# With its date, its number and `.json`, a name must still be a file name.
_LONGEST_NAME_BYTES = 200
_DATE_PREFIX = re.compile(r"\d{4}-\d\d-\d\d-")
_DATE_PREFIX_LENGTH = len("2026-01-31-")

_AGE = re.compile(r"(?P<count>\d{1,5}) *(?P<unit>[wdhm])")
_UNITS = {
    "w": timedelta(weeks=1),
    "d": timedelta(days=1),
    "h": timedelta(hours=1),
    "m": timedelta(minutes=1),
}
_MOST_WEEKS = 9999


def save(
    project: Project, category: str | None, identifier: str, content: str, session: str | None
) -> Saved:
    """Save a snapshot. A second one of one name on one day gets a number, and the first stays."""
    _check_category(category)
    data = snapshot_content.file_bytes(content, CATEGORY, identifier, session, project.branch())
    safe_identifier = _as_file_name(identifier)
    if not safe_identifier.strip("._") or len(safe_identifier.encode()) > _LONGEST_NAME_BYTES:
        raise TeamloreError(
            "invalid_identifier",
            Message("The identifier is empty or too long."),
            Message("Use a name like feature-auth."),
        )
    with apply.writing(project):
        name = _free_name(project, safe_identifier)
        location = _place_for(project, f"{name}.json")
        atomic.write(location, data)
    path = project.path_to(location)
    return {**_success("save"), "path": path, "category": CATEGORY, "identifier": name}


def _free_name(project: Project, identifier: str) -> str:
    """Return a dated name that nothing in any of the folders has, be it a snapshot or not."""
    stem = identifier
    if not _DATE_PREFIX.match(identifier):
        stem = f"{dates.now()[:10]}-{identifier}"
    taken: set[str] = set()
    for folder in snapshots.folders(project):
        if os.path.isdir(folder):
            taken.update(entry.casefold() for entry in os.listdir(folder))
    name = stem
    count = 1
    while f"{name}.json".casefold() in taken:
        count += 1
        name = f"{stem}-{count}"
    return name


def _place_for(project: Project, file_name: str) -> str:
    """Return a place in `.plan` if git is sure to ignore it, and else one in the local state."""
    local = os.path.join(snapshots.local_folder(project), file_name)
    preferred = os.path.join(snapshots.folders(project)[0], file_name)
    if preferred != local and ignoring.hide(project, preferred):
        return preferred
    return local


def load(project: Project, category: str | None, identifier: str | None) -> Loaded:
    """Return the snapshot that the identifier names, or without one this branch's newest."""
    _check_category(category)
    if identifier is None:
        location = _newest_of_branch(project).location
    else:
        location = _named(project, identifier).location
    path = project.path_to(location)
    hint = Message("Mend or delete it.")
    try:
        envelope = snapshots.parsed(location)
    except (OSError, ValueError) as error:
        raise TeamloreError("validation_failed", _unreadable(path, error), hint) from None
    meta = envelope.get("meta")
    if not isinstance(meta, dict) or "content" not in envelope:
        message = Message("{path} lacks `meta` or `content`.", path=path)
        raise TeamloreError("validation_failed", message, hint)
    return {**_success("load"), "path": path, "meta": meta, "content": envelope["content"]}


def _newest_of_branch(project: Project) -> Snapshot:
    branch = project.branch()
    for snapshot in snapshots.newest_first(project):
        if snapshot.meta.get("branch") in (None, branch) and snapshot.is_valid:
            return snapshot
    raise _not_found(Message("This branch has no snapshot."))


def _named(project: Project, identifier: str) -> Snapshot:
    """Return the snapshot with this full name, or else the newest that was saved under it."""
    name = _as_file_name(identifier.removesuffix(".json"))
    newest_first = snapshots.newest_first(project)
    for snapshot in newest_first:
        if snapshot.name == name:
            return snapshot
    for snapshot in newest_first:
        undated_name = snapshot.name[_DATE_PREFIX_LENGTH:]
        if name in (_as_file_name(snapshot.summary), undated_name):
            return snapshot
    raise _not_found(Message("There is no snapshot `{identifier}`.", identifier=identifier))


def _not_found(message: str) -> TeamloreError:
    hint = Message("See them with: teamlore snapshot list")
    return TeamloreError("file_not_found", message, hint)


def listed(project: Project, category: str | None, since: str | None) -> Listed:
    """List the snapshots, or only those within an age, newest first."""
    _check_category(category)
    wanted = snapshots.newest_first(project)
    if since is not None:
        too_old = snapshots.older_than(wanted, _parse_age("--since", since))
        wanted = [snapshot for snapshot in wanted if snapshot not in too_old]
    files = [_describe(project, snapshot) for snapshot in wanted]
    return {**_success("list"), "category": category or "all", "count": len(files), "files": files}


def query(project: Project, category: str | None, pattern: str) -> Queried:
    """List the snapshots in whose file name or summary the glob matches anywhere."""
    _check_category(category)
    glob = f"*{pattern.casefold()}*"
    files = []
    for snapshot in snapshots.newest_first(project):
        texts = (f"{snapshot.name}.json", snapshot.summary)
        if any(fnmatch.fnmatchcase(text.casefold(), glob) for text in texts):
            files.append(_describe(project, snapshot))
    return {**_success("query"), "pattern": pattern, "count": len(files), "files": files}


def _describe(project: Project, snapshot: Snapshot) -> File:
    """Return the snapshot's entry in a list, and give notice if it is not valid."""
    path = project.path_to(snapshot.location)
    if not snapshot.seems_valid:
        notice = Message(
            "{path} is not a sound snapshot. See why with: teamlore snapshot validate {path}",
            path=path,
        )
        project.notify(notice)
    return File(
        name=snapshot.name,
        path=path,
        created=dates.stamp(snapshot.created),
        size=snapshot.size,
        summary=snapshot.summary,
        category=CATEGORY,
    )


def cleanup(project: Project, category: str | None, age: str | None, dry_run: bool) -> CleanedUp:
    """Delete the snapshots that are older than the age, or else past their retention."""
    _check_category(category)
    if age is None:
        limit = snapshots.retention(project)
        age = f"{limit / timedelta(days=1):g}d"
    else:
        limit = _parse_age("--older-than", age)
    removed = []
    kept = []
    for snapshot in snapshots.older_than(snapshots.newest_first(project), limit):
        path = project.path_to(snapshot.location)
        reason = _reason_to_keep(project, snapshot)
        if reason:
            kept.append(KeptFile(path=path, reason=reason))
        elif dry_run or snapshots.remove(snapshot):
            removed.append(path)
        else:
            kept.append(KeptFile(path=path, reason="not-removable"))
    if removed and not dry_run and project.git_dir:
        with apply.writing(project):
            ignoring.forget_missing(project)
    return CleanedUp(
        status="dry_run" if dry_run else "success",
        operation="cleanup",
        older_than=age,
        removed_count=len(removed),
        removed=removed,
        kept=kept,
    )


def _reason_to_keep(project: Project, snapshot: Snapshot) -> ReasonToKeep | None:
    if not snapshot.is_valid:
        return "not-a-snapshot"
    if snapshots.is_local(project, snapshot):
        return None
    is_tracked = ignoring.is_tracked(project, snapshot.location)
    if is_tracked is None:
        return "git-failed"
    if is_tracked:
        return "tracked"
    return None


def validate(project: Project, path: str) -> Validated:
    """Check the form of a file, whose path is from the working directory or from the root."""
    location = _locate(project, path)
    is_json = Check(check="json_syntax", passed=True)
    lacks_fields = Check(check="required_fields", passed=False)
    try:
        envelope = snapshots.parsed(location)
    except snapshots.NotAnObject as error:
        return _invalid(path, _unreadable(path, error), [is_json, lacks_fields])
    except (OSError, ValueError) as error:
        return _invalid(path, _unreadable(path, error), [Check(check="json_syntax", passed=False)])
    lacking = snapshots.lacking(envelope)
    if lacking:
        message = Message(
            "{path} needs {fields}.", path=path, fields=messages.joined(lacking, "; ")
        )
        return _invalid(path, message, [is_json, lacks_fields])
    checks = [is_json, Check(check="required_fields", passed=True)]
    return Validated(
        status="success", success=True, valid=True, file=path, format="memory", checks=checks
    )


def _locate(project: Project, path: str) -> str:
    for base in (project.directory, project.root):
        location = os.path.join(base, path.replace("\0", ""))
        if os.path.exists(location):
            return location
    raise TeamloreError(
        "file_not_found",
        Message("{path} does not exist.", path=path),
        Message("Give the path that save or list printed."),
    )


def _invalid(path: str, message: str, checks: list[Check]) -> Validated:
    return Validated(
        status="error",
        error="validation_failed",
        message=message,
        success=False,
        valid=False,
        file=path,
        format="memory",
        checks=checks,
    )


def _unreadable(path: str, error: Exception) -> Message:
    return Message("{path} cannot be read: {error}.", path=path, error=error)


def _success(operation: str) -> Success:
    return Success(status="success", success=True, operation=operation)


def _check_category(category: str | None) -> None:
    if category not in (None, CATEGORY):
        raise TeamloreError(
            "invalid_category",
            Message("There is no category `{category}`.", category=category),
            Message("The only one is `{category}`.", category=CATEGORY),
        )


def _parse_age(flag: str, written: str) -> timedelta:
    age = _AGE.fullmatch(written.strip().lower())
    if age:
        count = int(age["count"])
        if age["unit"] != "w" or count <= _MOST_WEEKS:
            return count * _UNITS[age["unit"]]
    raise TeamloreError(
        "invalid_duration",
        Message("{flag} does not take `{value}`.", flag=flag, value=written),
        Message("Give an age such as 7d, 12h or 30m."),
    )


def _as_file_name(identifier: str) -> str:
    return re.sub(r"[^\w.-]", "_", identifier)
