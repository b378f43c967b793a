"""Faults in the indexes that other systems keep beside their records.

Each layout knows the form of its own indexes, so it both finds and mends these.
"""

from collections.abc import Collection, Iterator, Sequence

from teamlore.layouts import absent, shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write, writer_of
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message, plural
from teamlore.model.record import StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.proposals.planning.plan import Plan
from teamlore.upkeep import plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# The fields of a layout's `Fault`.
_Fault = tuple[str, str, int | None, str, bool]


def find(scope: Scope) -> Iterator[Diagnosis]:
    for shelf in scope.shelves.values():
        if can_write(shelf) and not shelf.repository:
            yield from _on_shelf(scope, shelf)


def _on_shelf(scope: Scope, shelf: Shelf) -> Iterator[Diagnosis]:
    ids_by_path = {
        record.path: record.id for record in scope.live.values() if record.shelf == shelf.name
    }
    for code, path, line, message, is_mendable in _faults(scope, shelf, ids_by_path):
        if scope.includes(path):
            yield Diagnosis(
                code=code,
                level="info",
                record=ids_by_path.get(path),
                path=path,
                line=line,
                message=message,
                fix="reindex" if is_mendable else None,
                batch=shelf.name,
                message_drifts=code == "index-over-budget",
            )


def _faults(scope: Scope, shelf: Shelf, live_paths: Collection[str]) -> tuple[_Fault, ...]:
    def audit() -> tuple[_Fault, ...]:
        writer = writer_of(shelf)
        try:
            return tuple(writer.index_faults(scope.staged, live_paths, scope.count_tokens))
        except TeamloreError:
            return ()  # An index that cannot be read is a finding already.

    inputs = [
        shelf.name,
        shelf.layout,
        shelf.folder,
        scope.memo.key_of_other_files,
        names.short_hash(*scope.paths),
        names.short_hash(*absent.paths(scope.project)),
        names.short_hash(*live_paths),
    ]
    if scope.count_tokens:
        # Only to check the token counts in an index does a layout read the records themselves.
        inputs.append(scope.memo.key_of_the_index)
    return scope.memo.recall("index faults", inputs, audit)


def mend(scope: Scope, staged: StagedFiles, findings: Sequence[Diagnosis]) -> Plan:
    """Mend the findings, which all have one code and are on one shelf."""
    code = findings[0].code
    title = _title(code, len(findings))
    staged.reason = f"{title}."
    shelf = shelves.shelf_holding(scope.project, findings[0].path)
    records: list[StoredRecord] = []
    for finding in findings:
        if finding.record:
            records.extend(staged.records(shelf, finding.path))
    writer_of(shelf).mend_indexes(staged, code, records, scope.count_tokens)
    return plans.repair(scope, staged, findings, title)


def _title(code: str, count: int) -> str:
    titles = {
        "index-malformed": plural(
            "Mend the table of {n:,} index file", "Mend the table of {n:,} index files", count
        ),
        "index-dead-row": plural(
            "Mend or remove {n:,} index row for missing files",
            "Mend or remove {n:,} index rows for missing files",
            count,
        ),
        "index-bare-name": plural(
            "Turn {n:,} bare name in the indexes into links",
            "Turn {n:,} bare names in the indexes into links",
            count,
        ),
        "unlisted": plural(
            "List {n:,} record in the indexes", "List {n:,} records in the indexes", count
        ),
        "index-token-count": plural(
            "Correct {n:,} token count in the indexes",
            "Correct {n:,} token counts in the indexes",
            count,
        ),
    }
    return titles[code]


KINDS = [
    Kind("index-malformed", Message("an index out of form"), plan_all=mend),
    Kind("index-dead-row", Message("an index row for a missing file"), plan_all=mend),
    Kind("index-bare-name", Message("an index row that is no link"), plan_all=mend),
    Kind("unlisted", Message("in no index"), plan_all=mend),
    Kind(
        "index-token-count",
        Message("a wrong token count in an index"),
        plan_all=mend,
        waits_for_others=True,
    ),
    Kind("index-over-budget", Message("a root index that is too long")),
]
