"""Shelves with files that teammates will not get, because git ignores them."""

from collections.abc import Iterator

from teamlore.layouts import capabilities
from teamlore.model.messages import Message
from teamlore.upkeep import diagnosis
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope


def find(scope: Scope) -> Iterator[Diagnosis]:
    ignored = [path for path in scope.paths if path in scope.ignored]
    for shelf in scope.shelves.values():
        if not capabilities.of(shelf).is_writable:
            continue
        paths = [path for path in ignored if shelf.holds(path)]
        if paths and scope.includes(shelf.folder):
            message = Message(
                "git ignores {count} of this shelf's files, so teammates will not get them."
                " Find the rule with: git check-ignore -v {path}",
                count=len(paths),
                path=paths[0],
            )
            yield diagnosis.of_file(shelf.folder, "ignored-by-git", message, level="warning")


KINDS = [Kind("ignored-by-git", Message("teammates will not get it"))]
