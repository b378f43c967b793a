"""The constraints that bind a team's code, before a change and after it."""

from dataclasses import dataclass
from functools import cached_property

from teamlore.constraints import constraint as constraints
from teamlore.constraints.constraint import Constraint
from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.model import dates
from teamlore.model.record import WOULD_SUPERSEDE, StoredRecord
from teamlore.upkeep.constraints import settings
from teamlore.upkeep.record_versions import RecordVersions, Versions
from teamlore.upkeep.scope import Scope


@dataclass(frozen=True)
class Rule:
    """A constraint, and the version of the record that states it."""

    constraint: Constraint
    record: IndexedRecord | StoredRecord


def of_the_team(scope: Scope) -> list[tuple[IndexedRecord, Constraint]]:
    """Return what this repository and its mounts state. One person's shelves fail no check."""
    stated = constraints.stated(scope.db)
    return [pair for pair in stated if pair[0].is_in_this_repository or pair[0].is_mounted]


class Rules:
    """Compares the two ends of a change.

    In pull-request mode the merge will approve each record as the change leaves it, so that is how
    it counts. A branch then cannot switch a rule off by touching its record.
    """

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._stated = of_the_team(scope)
        self.merge_approves = scope.project.settings.review == "pull-request"

    @property
    def are_stated(self) -> bool:
        return bool(self._stated)

    @cached_property
    def versions(self) -> RecordVersions:
        return RecordVersions(self._scope)

    @cached_property
    def after(self) -> list[Rule]:
        rules = []
        for record, constraint in self._stated:
            is_approved = record.is_approved or self._merge_will_approve(record)
            if is_approved and record.is_in_force and record.id not in self.successors:
                rules.append(Rule(constraint, record))
        return rules

    @cached_property
    def before(self) -> list[Rule]:
        """Return the rules at the start of the change, of the records that it may have affected."""
        rules = []
        for record in self._old_records():
            stated = constraints.of_record(record)
            if stated and self._was_binding(record):
                rules += [Rule(constraint, record) for constraint in stated]
        return rules

    @cached_property
    def successors(self) -> dict[str, str]:
        """Map the id of each superseded record to the id of the one that replaces it."""
        relations = ["supersedes"]
        if self.merge_approves:
            relations.append(WOULD_SUPERSEDE)
        successors = {}
        for link in graph.links_in_the_project(self._scope.db):
            if link.relation in relations and not link.source.is_draft:
                # A record that was deleted has only the name that the link gives it.
                successors[link.target_id or link.target] = link.source.id
        return successors

    def record_now(self, old_id: str) -> IndexedRecord | None:
        """Return what has become of a record, which may have been renamed."""
        for pair in self.versions.changed:
            if pair.old and pair.old.id == old_id:
                return query.by_id(self._scope.db, pair.new.id) if pair.new else None
        return query.by_id(self._scope.db, old_id)

    def _merge_will_approve(self, record: IndexedRecord) -> bool:
        if not self.merge_approves or not record.is_in_this_repository:
            return False
        return record.path not in self._scope.ignored

    @cached_property
    def _merge_approved(self) -> bool:
        return settings.merge_approved(self._scope)

    @cached_property
    def _changed(self) -> dict[str, Versions]:
        return {pair.latest.id: pair for pair in self.versions.changed}

    def _old_records(self) -> list[StoredRecord]:
        """Return the changed records as they were, and others that may have stopped binding."""
        scope = self._scope
        records = [pair.old for pair in self.versions.changed if pair.old]
        ids = {old for old, new in self.successors.items() if new in self._changed}
        if self._merge_approved and not self.merge_approves:
            ids.update(record.id for record, _ in self._stated)
        for record_id in sorted(ids - self._changed.keys()):
            record = query.by_id(scope.db, record_id)
            if record and record.is_in_this_repository:
                in_file = scope.staged.records(scope.shelves[record.shelf], record.path)
                records += [stored for stored in in_file if stored.id == record_id]
        return records

    def _was_binding(self, old: StoredRecord) -> bool:
        if old.status != "stable" or old.finished or not self._was_approved(old):
            return False
        if old.stale_after and old.stale_after <= dates.now():
            return False
        if any(link.relation == "superseded_by" for link in old.links):
            return False
        names = (old.id, old.raw.name, old.raw.name.rpartition("/")[2])
        return self._superseded_before.isdisjoint(names)

    def _was_approved(self, old: StoredRecord) -> bool:
        return old.review == "approved" or self._merge_approved

    @cached_property
    def _superseded_before(self) -> set[str]:
        """Return the names of the records that were superseded before the change."""
        names = set()
        for name, successor in self.successors.items():
            # A record that names its own successor has no such link in the successor's file.
            pair = self._changed.get(name)
            names_it_now = pair and pair.new and _targets(pair.new, "superseded_by")
            if successor not in self._changed and not names_it_now:
                names.add(name)
        for pair in self.versions.changed:
            if pair.old and pair.old.status != "draft" and self._was_approved(pair.old):
                names.update(_targets(pair.old, "supersedes"))
        return names


def _targets(record: StoredRecord, relation: str) -> list[str]:
    return [link.target for link in record.links if link.relation == relation]
