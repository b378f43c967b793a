"""File names that would break a teammate's checkout on another operating system."""

from collections.abc import Iterator

from teamlore.index import query
from teamlore.model import names
from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    faults = scope.memo.recall("bad names", scope.paths, lambda: _faults(scope.paths))
    for path, code, message in faults:
        if scope.includes(path):
            yield _error(scope, path, code, message)


def _faults(paths: list[str]) -> tuple[tuple[str, str, str], ...]:
    """Return the path, the code and the message of each fault."""
    faults = []
    first_by_folded_path: dict[str, str] = {}
    for path in paths:
        if fault := names.unportable(path):
            message = Message("This name breaks a checkout: {fault}. Rename the file.", fault=fault)
            faults.append((path, "unportable-name", message))
        first = first_by_folded_path.setdefault(names.folded(path), path)
        if first != path:
            message = Message(
                "On macOS and Windows this is the same file as {path}. Rename one of them.",
                path=first,
            )
            faults.append((path, "name-clash", message))
    return tuple(faults)


def _error(scope: Scope, path: str, code: str, message: str) -> Diagnosis:
    record = query.by_path(scope.db, path)
    record_id = record.id if record else None
    return diagnosis.of_file(path, code, message, level="error", record_id=record_id)


KINDS = [
    Kind("unportable-name", Message("a name that breaks a checkout")),
    Kind("name-clash", Message("names that differ only in case")),
]
