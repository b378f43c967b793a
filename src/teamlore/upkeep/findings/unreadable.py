"""Files that the index could not read, or could read only in part."""

from collections.abc import Iterator

from teamlore.index import faults
from teamlore.model.messages import Message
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


KINDS = [
    Kind("invalid-front-matter", Message("front matter that cannot be read")),
    Kind("bad-json", Message("broken JSON")),
    Kind("bad-encoding", Message("not UTF-8 text")),
    Kind("too-large", Message("over the size limit")),
    Kind("unreadable", Message("cannot be opened")),
    Kind("symlink", Message("a symbolic link")),
    Kind("other-format", Message("not the store that its name suggests")),
    Kind("unclear-value", Message("a value that is set aside")),
]
