"""Records with no link in or out. The fix links one to the records that are most like it."""

import dataclasses
from collections import Counter
from collections.abc import Iterator

from teamlore.index import query
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.layouts.staging import StagedFiles
from teamlore.leads import known
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals.planning import steps
from teamlore.proposals.planning.plan import Plan
from teamlore.proposals.planning.steps import Step
from teamlore.upkeep import diagnosis, plans
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# Each costs a search, so a large store gets its suggestions over several runs.
_MOST_SEARCHES = 10
# How close, from 0 to 1, a record must be in order to be suggested.
_CLOSE_ENOUGH = 0.3


def find(scope: Scope) -> Iterator[Diagnosis]:
    """Yield the orphans. One that is like no other counts only where most records are linked."""
    if not scope.is_everything:
        return
    linked = linked_ids(scope.links)
    # A lead takes one key, and must not ask for another as soon as it is accepted.
    from_leads = known.keys_by_record(scope.db)
    pages = [
        record
        for record in scope.live.values()
        if not record.is_entry and record.id not in from_leads and scope.can_change(record)
    ]
    orphans = [record for record in pages if record.id not in linked]
    pages_on_shelf = Counter(record.shelf for record in pages)
    orphans_on_shelf = Counter(record.shelf for record in orphans)

    newest_first = sorted(orphans, key=lambda record: record.date or "", reverse=True)
    for position, record in enumerate(newest_first):
        suggestion = None
        if position < _MOST_SEARCHES:
            suggestion = _with_suggested_links(scope, record)
        if suggestion:
            yield suggestion
        elif orphans_on_shelf[record.shelf] < pages_on_shelf[record.shelf] / 2:
            message = Message("Nothing links to it or from it.")
            yield diagnosis.of_record(record, "orphan", message, message_drifts=True)


def linked_ids(links: list[IndexedLink]) -> set[str]:
    """Return the ids of the records at either end of a link between two records."""
    record_ids = set()
    for link in links:
        if link.target_id and link.target_id != link.source.id:
            record_ids.add(link.source.id)
            record_ids.add(link.target_id)
    return record_ids


def _with_suggested_links(scope: Scope, record: IndexedRecord) -> Diagnosis | None:
    inputs = [scope.memo.key_of_the_index, scope.memo.key_of(record)]
    closest = scope.memo.recall("closest records", inputs, lambda: _closest(scope, record))
    target_ids = [other_id for other_id, _ in closest if _may_link(scope, record, other_id)]
    if not target_ids:
        return None
    _, best_closeness = closest[0]
    message = Message(
        "Nothing links to it or from it. By their words, it could link to: {records}",
        records=", ".join(target_ids),
    )
    finding = diagnosis.of_record(
        record, "orphan", message, fix="link", related=tuple(target_ids), weight=best_closeness
    )
    return dataclasses.replace(finding, message_drifts=True, related_drifts=True)


def _closest(scope: Scope, record: IndexedRecord) -> tuple[tuple[str, float], ...]:
    """Return the ids of the closest records, and how close each is."""
    from teamlore.index import similar  # A repeated check has no use for it.

    description = query.fields_of(scope.db, record).description
    closest = similar.closest(
        scope.db, record.title, description, _CLOSE_ENOUGH, but=[record.id], memo=scope.memo
    )
    return tuple((other.id, closeness) for other, closeness in closest)


def _may_link(scope: Scope, source: IndexedRecord, target_id: str) -> bool:
    target = scope.live.get(target_id)
    if target is None:
        return False
    # A committed record must not name one that teammates lack.
    return target.path not in scope.ignored or source.path in scope.ignored


def add_links(scope: Scope, staged: StagedFiles, finding: Diagnosis) -> Plan:
    old = plans.stored_record(scope, staged, finding.record)
    links = [f"related_to:{target_id}" for target_id in finding.related]
    new = steps.writer_for(scope.project, old).edited(old, Draft(links=links), staged.at)
    was_approved = old.review == "approved"
    return plans.change_records(scope, staged, "link", [Step(old, new)], approves=was_approved)


KINDS = [Kind("orphan", Message("no links in or out"), plan_one=add_links, is_weak=True)]
