"""The indexes that other systems keep beside their records."""

from collections.abc import Iterator

from teamlore.layouts.writing import can_write, writer_of
from teamlore.model.errors import TeamloreError
from teamlore.upkeep.notice import Notice
from teamlore.upkeep.scope import Scope


def findings(scope: Scope) -> Iterator[Notice]:
    for shelf in (
        shelf for shelf in scope.shelves.values() if can_write(shelf) and not shelf.repository
    ):
        live = {row.path: row.id for row in scope.live.values() if row.shelf == shelf.name}
        try:
            faults = list(writer_of(shelf).index_faults(scope.staged, live, scope.count))
        except TeamloreError:
            continue  # An index that cannot be read is a finding already.
        for code, path, line, message, is_mendable in faults:
            if scope.includes(path):
                yield Notice(
                    code,
                    "info",
                    live.get(path),
                    path,
                    line,
                    message,
                    fix="reindex" if is_mendable else None,
                )
