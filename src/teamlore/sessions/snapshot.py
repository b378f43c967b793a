"""manage-memories' six operations, with its keys in its order and its error codes."""

import fnmatch
import io
import json
import os
import re
from datetime import timedelta

from teamlore.model import dates, limits, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.secrets import decoded
from teamlore.store import apply, ignoring, snapshots
from teamlore.store.snapshots import CATEGORY, Snapshot
from teamlore.system import atomic
from teamlore.system.project import Project

Answer = dict[str, object]
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes"}
_LONGEST_NAME = 200


def save(
    project: Project, category: str, identifier: str, content: str, session: str | None
) -> Answer:
    """A second save under one name on one day gets a number, and the first stays."""
    _check(category)
    if len(content.encode(errors="replace")) > limits.SNAPSHOT_BYTES:
        raise TeamloreError(
            "invalid_content", "The content is over the limit of 10 MiB.", "Save a summary instead."
        )
    try:
        value = json.loads(
            content.removeprefix("\ufeff"), parse_constant=_refuse, parse_float=_finite
        )
        meta = {
            "created": dates.now(),
            "category": category,
            "summary": identifier,
            "session_id": session,
        }
        text = _indented({"meta": meta | {"branch": project.branch()}, "content": value})
        data = f"{text}\n".encode()
    except UnicodeEncodeError:
        raise TeamloreError(
            "invalid_content",
            "The content holds half of a character.",
            "It may have been cut short.",
        ) from None
    except (ValueError, RecursionError) as error:
        hint = (
            'Pass one JSON value, such as \'{"notes": "…"}\', or - to read it from standard input.'
        )
        raise TeamloreError(
            "invalid_content", f"The content is not valid JSON: {error}.", hint
        ) from None
    if len(data) > 2 * limits.SNAPSHOT_BYTES:
        raise TeamloreError(
            "invalid_content", "Indented, the content is far over 10 MiB.", "Nest it less deeply."
        )
    _refuse_secrets(identifier, session, value)
    safe = _safe(identifier)
    if not safe.strip("._") or len(safe.encode()) > _LONGEST_NAME:
        raise TeamloreError(
            "invalid_identifier",
            "The identifier is empty or too long.",
            "Use a name like feature-auth.",
        )
    with apply.writing(project):
        name = _free_name(project, safe)
        location = _place_for(project, f"{name}.json")
        atomic.write(location, data)
    return _done("save", path=project.path_to(location), category=category, identifier=name)


def _refuse_secrets(identifier: str, session: str | None, content: object) -> None:
    secrets.refuse(identifier, "the identifier")
    secrets.refuse(session or "", "the session id")
    if not (found := decoded.secret_in(content)):
        return
    kind, key = found
    # Any other key may be the secret itself, or the end of one.
    if re.fullmatch(r"[A-Za-z_ -]{1,30}", key) and secrets.scrubbed(key) == key:
        raise secrets.refusal(f"`{key}` in the snapshot", kind)
    raise secrets.refusal("The snapshot", kind)


def _free_name(project: Project, identifier: str) -> str:
    """Return a dated name that nothing in any of the folders has, be it a snapshot or not."""
    stem = identifier
    if not re.match(r"\d{4}-\d\d-\d\d-", identifier):
        stem = f"{dates.now()[:10]}-{identifier}"
    taken: set[str] = set()
    for folder in filter(os.path.isdir, snapshots.folders(project)):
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
    planned = os.path.join(snapshots.folders(project)[0], file_name)
    if planned != local and ignoring.hide(project, planned):
        return planned
    return local


def load(project: Project, category: str, identifier: str | None) -> Answer:
    """By its full name; or the newest that was saved under this one; or, without any, this branch's newest."""
    _check(category)
    every, name = snapshots.newest_first(project), _safe((identifier or "").removesuffix(".json"))
    found = [s for s in every if s.name == name] or [
        s for s in every if name in (_safe(s.summary), s.name[11:])
    ]
    if identifier is None:
        branches = (None, project.branch())
        found = [s for s in every if s.is_valid and s.meta.get("branch") in branches]
    if not found:
        what = (
            "This branch has no snapshot"
            if identifier is None
            else f"There is no snapshot `{identifier}`"
        )
        raise TeamloreError("file_not_found", f"{what}.", "See them with: teamlore snapshot list")
    path = project.path_to(found[0].location)
    try:
        envelope = snapshots.parsed(found[0].location)
    except (OSError, ValueError) as error:
        raise TeamloreError(
            "validation_failed", f"{path} cannot be read: {error}.", "Mend or delete it."
        ) from None
    if not isinstance(envelope.get("meta"), dict) or "content" not in envelope:
        raise TeamloreError(
            "validation_failed", f"{path} lacks `meta` or `content`.", "Mend or delete it."
        )
    return _done("load", path=path, meta=envelope["meta"], content=envelope["content"])


def listed(project: Project, category: str | None, since: str | None) -> Answer:
    _check(category)
    every = snapshots.newest_first(project)
    old = snapshots.older_than(every, _duration("--since", since)) if since is not None else []
    return _done(
        "list", category=category or "all", **_files(project, [s for s in every if s not in old])
    )


def query(project: Project, category: str | None, pattern: str) -> Answer:
    """The pattern may match anywhere in the name or the summary."""
    _check(category)
    glob = f"*{pattern.casefold()}*"
    every = snapshots.newest_first(project)
    found = [
        s
        for s in every
        if any(fnmatch.fnmatchcase(text.casefold(), glob) for text in (f"{s.name}.json", s.summary))
    ]
    return _done("query", pattern=pattern, **_files(project, found))


def cleanup(project: Project, category: str | None, age: str | None, dry_run: bool) -> Answer:
    """Delete old snapshots. `kept` lists the old files that stay, each with the reason."""
    _check(category)
    limit = snapshots.retention(project) if age is None else _duration("--older-than", age)
    removed = []
    kept = []
    for snapshot in snapshots.older_than(snapshots.newest_first(project), limit):
        path = project.path_to(snapshot.location)
        reason = _reason_to_keep(project, snapshot)
        if not reason and not dry_run and not snapshots.remove(snapshot):
            reason = "not-removable"
        if reason:
            kept.append({"path": path, "reason": reason})
        else:
            removed.append(path)
    if removed and not dry_run and project.git_dir:
        with apply.writing(project):
            ignoring.forget_missing(project)
    return {
        "status": "dry_run" if dry_run else "success",
        "operation": "cleanup",
        "older_than": age or f"{limit / timedelta(days=1):g}d",
        "removed_count": len(removed),
        "removed": removed,
        "kept": kept,
    }


def _reason_to_keep(project: Project, snapshot: Snapshot) -> str | None:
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


def validate(project: Project, typed: str) -> Answer:
    """For an invalid file the answer has an `error` and a `message` too."""
    places = (
        os.path.join(base, typed.replace("\0", "")) for base in (project.directory, project.root)
    )
    if not (location := next(filter(os.path.exists, places), None)):
        raise TeamloreError(
            "file_not_found", f"{typed} does not exist.", "Give the path that save or list printed."
        )
    try:
        envelope, fault = snapshots.parsed(location), ""
        checks = {"json_syntax": True}
    except (OSError, ValueError) as error:
        envelope, fault = {}, f"{typed} cannot be read: {error}."
        checks = {"json_syntax": "not a JSON object" in fault}
    if checks["json_syntax"]:
        lacking = snapshots.lacking(envelope)
        checks["required_fields"] = not lacking
        fault = fault or (f"{typed} needs {'; '.join(lacking)}." if lacking else "")
    head: Answer = (
        {"status": "error", "error": "validation_failed", "message": fault}
        if fault
        else {"status": "success"}
    )
    results = [{"check": check, "passed": passed} for check, passed in checks.items()]
    return head | {
        "success": not fault,
        "valid": not fault,
        "file": typed,
        "format": "memory",
        "checks": results,
    }


def _done(operation: str, **fields: object) -> Answer:
    return {"status": "success", "success": True, "operation": operation, **fields}


def _files(project: Project, found: list[Snapshot]) -> Answer:
    rows = []
    for snapshot in found:
        path = project.path_to(snapshot.location)
        if not snapshot.is_valid:
            project.notify(
                f"{path} is not a sound snapshot. See why with: teamlore snapshot validate {path}"
            )
        row = {
            "name": snapshot.name,
            "path": path,
            "created": dates.stamp(snapshot.created),
            "size": snapshot.size,
        }
        rows.append(row | {"summary": snapshot.summary, "category": CATEGORY})
    return {"count": len(rows), "files": rows}


def _check(category: str | None) -> None:
    if category not in (None, CATEGORY):
        raise TeamloreError(
            "invalid_category",
            f"There is no category `{category}`.",
            f"The only one is `{CATEGORY}`.",
        )


def _duration(flag: str, written: str) -> timedelta:
    if not (found := re.fullmatch(r"(\d{1,5}) *([wdhm])", written.strip().lower())) or (
        found[2] == "w" and int(found[1]) > 9999
    ):
        raise TeamloreError(
            "invalid_duration",
            f"{flag} does not take `{written}`.",
            "Give an age such as 7d, 12h or 30m.",
        )
    return timedelta(**{_UNITS[found[2]]: int(found[1])})


def _safe(identifier: str) -> str:
    return re.sub(r"[^\w.-]", "_", identifier)


def _indented(envelope: object) -> str:
    """It stops once it is too long, since deep nesting multiplies the size."""
    text = io.StringIO()
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(envelope):
        if text.write(piece) and text.tell() > 2 * limits.SNAPSHOT_BYTES:
            break
    return text.getvalue()


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a JSON value")


def _finite(written: str) -> float:
    if abs(number := float(written)) == float("inf"):
        raise ValueError(f"{written[:20]} is too large a number")
    return number
