"""Files that the index could not read, or could read only in part."""

from collections import defaultdict
from collections.abc import Iterator

from teamlore.index import faults, query, unread
from teamlore.layouts import capabilities, shelves
from teamlore.model.messages import Message, plural
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# `conflict_markers` reports these, since both sides of the merge can perhaps be kept.
PERHAPS_A_CONFLICT = ("conflict-markers", "bad-json")


def find(scope: Scope) -> Iterator[Diagnosis]:
    for fault in faults.for_upkeep(scope.db):
        if fault.code in PERHAPS_A_CONFLICT or scope.project.is_separate(fault.path):
            continue
        if scope.includes(fault.path):
            yield Diagnosis(**vars(fault))
    yield from _unread_files(scope)


def _unread_files(scope: Scope) -> Iterator[Diagnosis]:
    """Yield one finding for each shelf that has files of a format that it does not read."""
    paths_by_shelf = defaultdict(list)
    for file in query.accounted_for(scope.db):
        if file.role != unread.ROLE or scope.project.is_separate(file.path):
            continue
        shelf = shelves.holder(list(scope.shelves.values()), file.path)
        if shelf and scope.includes(file.path):
            paths_by_shelf[shelf].append(file.path)
    for shelf, paths in paths_by_shelf.items():
        message = plural(
            "{n:,} file is not read: {paths}.",
            "{n:,} files are not read: {paths}.",
            len(paths),
            paths=unread.named([path.removeprefix(shelf.prefix) for path in paths]),
        )
        advice = Message(
            "To make a record of one, save it as {endings}, under a name of its own.",
            endings=", ".join(capabilities.of(shelf).endings),
        )
        yield Diagnosis("unread-file", "info", None, paths[0], None, message + " " + advice)


KINDS = [
    Kind("invalid-front-matter", Message("front matter that cannot be read")),
    Kind("bad-json", Message("broken JSON")),
    Kind("bad-encoding", Message("not UTF-8 text")),
    Kind("too-large", Message("over the size limit")),
    Kind("unreadable", Message("cannot be opened")),
    Kind("symlink", Message("a symbolic link")),
    Kind("other-format", Message("not the store that its name suggests")),
    Kind("unread-file", Message("a format that the shelf does not read"), is_weak=True),
    Kind("unclear-value", Message("a value that is set aside")),
]
