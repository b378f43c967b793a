"""The sources that a sweep looks at, each with the marker of its last successful reading.

A keeper shelf's list and the local one count together. The markers are always local.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from teamlore.layouts import gap_lists
from teamlore.model import dates, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.gap import is_a_url, key_for
from teamlore.sources import committed, gap_files
from teamlore.store import apply
from teamlore.system import git, sparse
from teamlore.system.project import Project

USUAL_DAYS = 7
# A person's bullet counts if it is a link, is in backticks, or is one word.
_BULLET = re.compile(r"\s*[-*+] +(?:`([^`]+)`|.*?(https?://[^\s<>)]+)|(\S+)(?: +[-–—(].*)?\s*$)")
# Failing that, or in a table's row, a link or a document's path anywhere in it.
_ANYWHERE = re.compile(
    r"(https?://[^\s<>)|]+)|(?<![^\s|`(])([\w.~-]+(?:/[\w.-]*)+\.\w+|[\w-]+\.md)\b"
)
_SWEPT = re.compile(r"(?i)(?:swept\W{1,5}|\| *)(\d{4}-\d\d-\d\d)")
# No user, query, parameter or fragment, any of which may grant access.
_PLAIN_URL = re.compile(r"https?://[^/@?#;]+(?:/[^?#;&=]*)?")
# A sharing link has its key in its path: a long word of both letters and digits.
_GENERATED = re.compile(r"(?<![^\W_])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{12}")


@dataclass(frozen=True)
class Watched:
    """`kind` is `file`, `folder`, `git`, `url`, or `missing`. `days` is how often a URL is due."""

    target: str
    kind: str
    swept: str | None
    marker: str | None
    days: int


def every(project: Project) -> list[Watched]:
    listed: dict[str, dict[str, object]] = {}
    for lines in _both_lists(project):
        for _, target, data in _entries(lines):
            listed[target] = listed.get(target, {}) | data
    markers = gap_files.noted(project, "markers")
    return [_watched(project, target, data, markers.get(target)) for target, data in listed.items()]


def _both_lists(project: Project) -> tuple[list[str], list[str]]:
    shared = gap_lists.shared_lines(project, gap_lists.WATCHLIST)
    return shared, gap_lists.local_lines(project, gap_lists.WATCHLIST)


def _watched(project: Project, target: str, data: dict[str, object], last: object) -> Watched:
    swept = str(data.get("swept") or "")
    marker = str(data.get("marker") or "")
    if isinstance(last, dict):
        # memory-keeper or a teammate may have swept it since.
        swept = max(swept, str(last.get("swept") or ""))
        marker = str(last.get("marker") or "")
    days = data.get("days")
    if not isinstance(days, int):
        days = USUAL_DAYS
    return Watched(target, _kind(project, target), swept or None, marker or None, days)


def place(project: Project, target: str) -> str:
    return project.resolved(target, project.root)


def _kind(project: Project, target: str) -> str:
    if is_a_url(target):
        return "url"
    if not target.startswith("git:") and os.path.exists(location := place(project, target)):
        return "folder" if os.path.isdir(location) else "file"
    return (
        "git"
        if target.isprintable() and git.commit_of(project, target.removeprefix("git:"))
        else "missing"
    )


def _entries(lines: list[str]) -> Iterator[tuple[int, str, dict[str, object]]]:
    for number, line in enumerate(lines):
        if target := _target_in(line):
            data = gap_lists.data_in(line, f"{gap_lists.WATCHLIST}.md")
            if day := _SWEPT.search(line[:5000].partition("<!--")[0]):
                data["swept"] = max(day[1], str(data.get("swept") or ""))
            yield number, target, data


def _target_in(line: str) -> str:
    line = gap_lists.COMMENT.sub("", line[:5000])
    found = _BULLET.match(line) or (
        _ANYWHERE.search(line) if line.lstrip().startswith(("- ", "* ", "|")) else None
    )
    return next(filter(None, found.groups())) if found else ""


def others(project: Project) -> list[str]:
    """The bullets that name nothing that teamlore can open, such as a chat channel."""
    shared, local = _both_lists(project)
    bullets = [line.strip() for line in (*shared, *local) if line.lstrip().startswith(("- ", "* "))]
    return [bullet[2:200] for bullet in bullets if not _target_in(bullet)]


def _target(project: Project, typed: str) -> str:
    location = project.resolved(typed)
    if is_a_url(typed) or not os.path.exists(location):
        return typed
    inside, home = project.relative(location), os.path.join(os.path.expanduser("~"), "")
    return (
        location.replace(home, "~/", location.startswith(home)) if inside is None else inside or "."
    )


def add(project: Project, typed: str, days: int | None) -> None:
    """Watch a source. One that only this clone may know of stays off the keeper shelf's list."""
    target = _target(project, typed)
    secrets.refuse(target, "The address")
    kind = _kind(project, target)
    if kind == "missing":
        sparse.refuse_at(project, project.resolved(typed))
    if kind == "missing" or "`" in target or not target.isprintable():
        raise TeamloreError(
            "not-found", f"{typed} is no file, folder, git ref or URL.", "Check its spelling."
        )
    with apply.writing(project):
        shared, local = _both_lists(project)
        path = gap_lists.shared_path(project, gap_lists.WATCHLIST)
        if _has(local, target) or not path:
            gap_files.save_local(project, gap_lists.WATCHLIST, _with(local, target, days))
        elif _has(shared, target) or _is_public(project, target, kind):
            gap_files.save_shared(project, path, _with(shared, target, days))
            project.notify(f"It is listed in {path}, which your team gets once you commit it.")
        else:
            gap_files.save_local(project, gap_lists.WATCHLIST, _with(local, target, days))
            project.notify(f"It is watched in this clone only, since {path} is committed.")
        if kind in ("file", "folder") and project.relative(place(project, target)) is None:
            with gap_files.notes(project, "outside") as allowed:
                allowed[place(project, target)] = True


def _is_public(project: Project, target: str, kind: str) -> bool:
    if kind == "url":
        return _PLAIN_URL.fullmatch(target) is not None and not _GENERATED.search(target)
    return kind == "git" or committed.has_path(project, target)


def _has(lines: list[str], target: str) -> bool:
    return any(name == target for _, name, _ in _entries(lines))


def _with(lines: list[str], target: str, days: int | None) -> list[str]:
    if not _has(lines, target):
        line = f"- `{target}`{gap_lists.comment({'days': days})}"
        return [*(lines or ["# Watchlist", ""]), line]
    changed = list(lines)
    for number, name, data in _entries(lines):
        if name == target and days:
            comment = gap_lists.comment(data | {"days": days})
            changed[number] = gap_lists.COMMENT.sub("", lines[number]) + comment
    return changed


def remove(project: Project, typed: str) -> None:
    """Stop watching a source, on whichever list has it."""
    with apply.writing(project):
        shared, local = _both_lists(project)
        target = _target(project, typed)
        if not _has([*shared, *local], target):
            target = typed
        path = gap_lists.shared_path(project, gap_lists.WATCHLIST)
        # Where the keeper's list is not checked out, the attempt to write it says so.
        if path and (_has(shared, target) or not _has(local, target)):
            gap_files.save_shared(project, path, _without(shared, target))
        if not _has([*shared, *local], target):
            hint = "See it with: teamlore gaps watch"
            raise TeamloreError("not-found", f"{typed} is not on the watchlist.", hint)
        gap_files.save_local(project, gap_lists.WATCHLIST, _without(local, target))
        with gap_files.notes(project, "markers") as markers:
            markers.pop(target, None)


def _without(lines: list[str], target: str) -> list[str]:
    return [line for line in lines if _target_in(line) != target]


def advance(project: Project, target: str, marker: str) -> None:
    """Note that this version of the source has been read whole."""
    with apply.writing(project), gap_files.notes(project, "markers") as markers:
        markers[target] = {"swept": dates.now()[:10], "marker": marker}


def mark_as_read(project: Project, source: str, digest: str) -> None:
    """A URL has been swept once an agent has fed its text back."""
    for watched in every(project) if is_a_url(source) else ():
        if key_for(watched.target) == key_for(source):
            advance(project, watched.target, digest)
