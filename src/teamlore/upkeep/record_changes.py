"""Lists what a change did to the team's memory, record by record."""

from collections.abc import Iterator
from dataclasses import dataclass

from teamlore.index import graph, query
from teamlore.layouts.writing import can_write, writer_of
from teamlore.markdown.fields import as_list
from teamlore.model import secrets
from teamlore.model.record import CONSTRAINTS, WOULD_SUPERSEDE, StoredRecord
from teamlore.system import actors
from teamlore.upkeep.authors import Authors
from teamlore.upkeep.record_versions import RecordVersions, Versions
from teamlore.upkeep.scope import Scope

# Both are in the order in which a reviewer should read them.
_SEVERITIES = ("security", "critical", "standard")
_ACTIONS = ("deleted", "retired", "edited", "added", "confirmed")
# A confirmation changes none of these fields.
_WHAT_IT_SAYS = (
    "id",
    "type",
    "title",
    "description",
    "body",
    "tags",
    "severity",
    "status",
    "finished",
    "stale_after",
    "paths",
    "errors",
    "applies_when",
    "outcome",
    "sources",
    *CONSTRAINTS,
)


@dataclass(frozen=True)
class RecordChange:
    """What happened to one record.

    - `record` is None if the clone lacks the file's old content. `title` is then its path.
    - `severity` is the graver of the old and the new, so that lowering it hides nothing.
    - `by` has the authors of the commits, as far as the clone has those.
    - `approved_by` is the person whose approval came with the change, such as `human:ines`.
    """

    action: str
    record: str | None
    title: str
    severity: str
    path: str
    by: list[str]
    uncommitted: bool
    approved_by: str | None = None
    superseded_by: str | None = None

    @property
    def is_urgent(self) -> bool:
        return self.severity != "standard"


def listed(scope: Scope) -> list[RecordChange]:
    """Return the changes, with the gravest records first. Without `--since` there are none."""
    if not scope.before:
        return []
    versions = RecordVersions(scope)
    authors = Authors(scope, versions)
    changes = [_of_unfetched_file(scope, authors, path) for path in versions.unfetched]

    by_id = {pair.latest.id: _of_record(scope, authors, pair) for pair in versions.changed}
    for retirement in _by_superseding(scope, versions, by_id):
        by_id[retirement.record or ""] = retirement
    changes += by_id.values()
    return sorted(changes, key=_place_in_list)


def _place_in_list(change: RecordChange) -> tuple[int, int, str]:
    return _SEVERITIES.index(change.severity), _ACTIONS.index(change.action), change.path


def _of_unfetched_file(scope: Scope, authors: Authors, path: str) -> RecordChange:
    action = "edited"
    if scope.staged.data(path) is None:
        action = "deleted"
    by, uncommitted = authors.of_files([path])
    return RecordChange(action, None, path, "standard", path, by, uncommitted)


def _of_record(scope: Scope, authors: Authors, pair: Versions) -> RecordChange:
    approver = _new_approver(pair)
    by, uncommitted = authors.of_record(pair)
    return RecordChange(
        action=_action(scope, pair, is_newly_approved=approver is not None),
        record=pair.latest.id,
        title=secrets.redacted(pair.latest.title),
        severity=min((record.severity for record in pair.existing), key=_SEVERITIES.index),
        path=pair.latest.path,
        by=by,
        uncommitted=uncommitted,
        approved_by=approver,
    )


def _action(scope: Scope, pair: Versions, is_newly_approved: bool) -> str:
    old, new = pair.old, pair.new
    if old is None:
        return "added"
    if new is None:
        return "deleted"
    if new.status == "deprecated" and old.status != "deprecated":
        return "retired"
    if not _says_the_same(old, new) or not _cites_the_same_code(scope, old, new):
        return "edited"
    if is_newly_approved or old.cites != new.cites:
        return "confirmed"
    return "edited"


def _says_the_same(old: StoredRecord, new: StoredRecord) -> bool:
    if _links(old) != _links(new):
        return False
    return all(getattr(old, name) == getattr(new, name) for name in _WHAT_IT_SAYS)


def _links(record: StoredRecord) -> set[tuple[str, str]]:
    return {(link.relation, link.target) for link in record.links}


def _cites_the_same_code(scope: Scope, old: StoredRecord, new: StoredRecord) -> bool:
    """Say whether each citation stayed where it was, or only followed its code."""
    if len(old.cites) != len(new.cites):
        return False
    for old_citation, new_citation in zip(old.cites, new.cites, strict=True):
        if str(old_citation) == str(new_citation):
            continue
        if scope.verifier.verdict(old_citation, old.path).now != str(new_citation):
            return False
    return True


def _new_approver(pair: Versions) -> str | None:
    """Return the person who approved the record as it is now, unless they had done so before."""
    if not pair.new or pair.new.review != "approved" or not can_write(pair.shelf):
        return None
    writer = writer_of(pair.shelf)
    earlier = []
    if pair.old:
        earlier = as_list(writer.parts(pair.old.raw).values.get("verified", ""))
    for entry in reversed(as_list(writer.parts(pair.new.raw).values.get("verified", ""))):
        if not isinstance(entry, dict) or entry in earlier:
            continue
        actor = str(entry.get("by", ""))
        if actors.is_person(actor):
            return actor
    return None


def _by_superseding(
    scope: Scope, versions: RecordVersions, changes: dict[str, RecordChange]
) -> Iterator[RecordChange]:
    """Yield the records that another one retires. Their own files need not have changed."""
    links = graph.links_with_relation(scope.db, "supersedes")
    if scope.project.settings.review == "pull-request":
        # These take effect with the merge.
        waiting = graph.links_with_relation(scope.db, WOULD_SUPERSEDE)
        links = links + [link for link in waiting if not link.source.is_draft]

    pairs = {pair.latest.id: pair for pair in versions.changed}
    for link in links:
        successor = pairs.get(link.source.id)
        target = query.by_id(scope.db, link.target_id or "")
        if not successor or not target:
            continue
        if _superseded_before(scope, successor.old, link.target, target.is_approved):
            continue
        if target.stated_status == "deprecated" and target.id not in changes:
            continue  # It was already retired.
        cause = changes[link.source.id]
        yield RecordChange(
            action="retired",
            record=target.id,
            title=secrets.redacted(target.title),
            severity=changes.get(target.id, target).severity,
            path=target.path,
            by=cause.by,
            uncommitted=cause.uncommitted,
            approved_by=cause.approved_by,
            superseded_by=link.source.id,
        )


def _superseded_before(
    scope: Scope, old: StoredRecord | None, target: str, is_target_approved: bool
) -> bool:
    """Say whether the old version of a record had the link, and the right to retire its target."""
    if old is None or old.status == "draft" or ("supersedes", target) not in _links(old):
        return False
    if scope.project.settings.review == "pull-request":
        return True
    return old.review == "approved" or not is_target_approved
