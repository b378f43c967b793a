"""Tells which comments were written since a day, by comparing with the files of that time."""

import time
from collections.abc import Iterator

from teamlore.leads.comments import scan, syntax
from teamlore.leads.comments.scan import Sighting
from teamlore.leads.search import Search
from teamlore.model.messages import Message
from teamlore.system import git

_FILES_AT_ONCE = 200


def sightings(search: Search, paths: list[str]) -> Iterator[Sighting]:
    """Yield the caveats that are new. One that was only moved or rewrapped is not."""
    project = search.project
    midnight = f"--before={search.since} 00:00:00"
    base = git.line(project, "rev-list", "-1", "--first-parent", midnight, "HEAD", "--")
    if base is None:
        if not project.git_dir or search.tree.clone.is_shallow:
            _say_that_history_lacks(search)
        yield from scan.sightings(search, paths)
        return

    compare = ("diff-index", "-z", "--name-only", "--no-renames", "--relative")
    changed = git.fields(git.run(project, *compare, base, "--"))
    added = git.fields(git.run(project, *compare, "--diff-filter=A", base, "--"))
    untracked = git.fields(git.run(project, "ls-files", "-z", "--others", "--exclude-standard"))
    touched = {*changed, *untracked}
    found = list(scan.sightings(search, [path for path in paths if path in touched]))
    if not found:
        return
    earlier_paths = set(changed) - set(added)
    readable = earlier_paths.intersection(paths) | set(filter(syntax.language_of, earlier_paths))
    old = _identities_at(search, base, sorted(readable))
    yield from (sighting for sighting in found if sighting.identity not in old)


def _identities_at(search: Search, commit: str, paths: list[str]) -> set[str]:
    identities = set()
    is_complete = True
    for start in range(0, len(paths), _FILES_AT_ONCE):
        if time.monotonic() > search.deadline:
            is_complete = False
            break
        batch = paths[start : start + _FILES_AT_ONCE]
        contents = git.blobs(search.project, [f"{commit}:./{path}" for path in batch])
        for path, data in zip(batch, contents, strict=True):
            if data is None:
                is_complete = False
                continue
            for sighting in scan.sightings_in(search.cache, path, data):
                identities.add(sighting.identity)
    if not is_complete:
        _say_that_history_lacks(search)
    return identities


def _say_that_history_lacks(search: Search) -> None:
    notice = Message(
        "The files as they were before {day} could not be read, so older comments may be listed.",
        day=search.since,
    )
    search.project.notify(notice)
