"""Changes to what a record means for agents that no person has said yes to."""

from collections.abc import Iterator

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedLink, IndexedRecord
from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import can_write, writer_of
from teamlore.model import messages
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import WOULD_SUPERSEDE, Draft, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.clone import UNFETCHED
from teamlore.upkeep import diagnosis, unchecked
from teamlore.upkeep.diagnosis import Diagnosis, quoted
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

_CODE = "unapproved-change"


def find(scope: Scope) -> Iterator[Diagnosis]:
    yield from _waiting_replacements(scope)
    if scope.before is None:
        yield from _retired_by_hand(scope)
    else:
        branch = _Branch(scope, scope.before)
        yield from branch.deletions()
        yield from branch.edits()


def _waiting_replacements(scope: Scope) -> Iterator[Diagnosis]:
    """Report each unapproved record that would replace an approved one, to no effect yet."""
    for link in graph.links_with_relation(scope.db, WOULD_SUPERSEDE):
        old = query.by_id(scope.db, link.target_id or "")
        if not old or old.review not in ("approved", "edited"):
            continue
        if link.source.id in scope.live and scope.includes(link.source.path):
            yield _waiting_replacement(scope, link, old)


def _waiting_replacement(scope: Scope, link: IndexedLink, old: IndexedRecord) -> Diagnosis:
    new = link.source
    level = "warning"
    if new.is_draft:
        advice = Message(
            "A draft replaces nothing. If it is final: teamlore edit {record} --clear status",
            record=new.id,
        )
    elif scope.project.settings.review == "pull-request":
        advice = Message("Merging it is the approval.")
        level = "info"
    else:
        advice = Message("If that is right: teamlore confirm {record}", record=new.id)
    problem = Message(
        "It would retire {title} ({record}), which stays in force.",
        title=quoted(old.title),
        record=old.id,
    )
    message = messages.joined([problem, advice])
    return diagnosis.of_record(new, _CODE, message, level=level, line=link.line, related=(old.id,))


def _retired_by_hand(scope: Scope) -> Iterator[Diagnosis]:
    """Report each retired record whose approval is for the record as it was before."""
    for record in query.retired_by_hand(scope.db):
        shelf = scope.shelves[record.shelf]
        stored = _stored(scope.staged, shelf, record)
        if not stored:
            continue
        try:
            restored = writer_of(shelf).edited(stored, Draft(clear=["status"]), scope.staged.at)
        except TeamloreError:
            continue  # Its file is damaged, which another check reports.
        if restored.review == "approved":
            yield _retirement(record)


def _retirement(record: IndexedRecord) -> Diagnosis:
    message = Message(
        "It was retired, and nobody has approved that. If it is right: teamlore confirm {record}",
        record=record.id,
    )
    return diagnosis.of_record(record, _CODE, message)


class _Branch:
    """Compares the records with what they were before the branch changed them."""

    def __init__(self, scope: Scope, before: dict[str, bytes | None]) -> None:
        self._scope = scope
        self._before = before
        self._old_files = StagedFiles(self._old_data, (), "")

    def _old_data(self, path: str) -> bytes | None:
        if path in self._before:
            return self._before[path]
        return self._scope.staged.data(path)

    def deletions(self) -> Iterator[Diagnosis]:
        """Report each deleted record that was approved. A deletion has no place for a yes."""
        scope = self._scope
        titles = {record.title for record in query.in_this_repository(scope.db)}
        every_shelf = shelves.every(scope.project)
        is_approved_by_merge = scope.project.settings.review == "pull-request"
        for path in self._before:
            shelf = shelves.holder(every_shelf, path)
            if not shelf:
                continue
            for old in _records_in(self._old_files, shelf, path):
                if old.status == "deprecated":
                    continue
                if old.title in titles or query.by_id(scope.db, old.id):
                    continue
                if old.review == "approved" or is_approved_by_merge:
                    message = Message(
                        "The record {title} was deleted from it.", title=quoted(old.title)
                    )
                    yield diagnosis.of_file(path, _CODE, message)

    def edits(self) -> Iterator[Diagnosis]:
        """Report each status that was changed, and each citation renewed, without a yes."""
        scope = self._scope
        for record in query.in_this_repository(scope.db):
            shelf = scope.shelves[record.shelf]
            if not any(half in self._before for half in shelves.both_halves(shelf, record.path)):
                continue
            if self._before.get(record.path) == UNFETCHED:
                _note_unchecked(scope, record)
                continue
            old = self._earlier(shelf, record)
            new = _stored(scope.staged, shelf, record)
            if old and new and not _has_a_yes(shelf, record, old, new):
                yield from _unapproved_edit(scope, record, old, new)

    def _earlier(self, shelf: Shelf, record: IndexedRecord) -> StoredRecord | None:
        """Return the record as it was, also where it has since moved to another file or name."""
        in_same_place = _stored(self._old_files, shelf, record)
        if in_same_place:
            return in_same_place
        for path in self._before:
            if not shelf.holds(path):
                continue
            for old in _records_in(self._old_files, shelf, path):
                if old.title != record.title:
                    continue
                if old.id == record.id or not query.by_id(self._scope.db, old.id):
                    return old
        return None


def _note_unchecked(scope: Scope, record: IndexedRecord) -> None:
    message = Message("It may have had a citation renewed, or its status changed.")
    cause = scope.verifier.tree.why_no_history()
    scope.unchecked.append(unchecked.finding(_CODE, record.id, record.path, message, cause))


def _has_a_yes(shelf: Shelf, record: IndexedRecord, old: StoredRecord, new: StoredRecord) -> bool:
    """Say whether the change was approved. An approval that was already there does not count."""
    if not record.is_approved:
        return False
    if record.stated_review != "approved":
        return True  # Merging it was the approval.
    writer = writer_of(shelf)
    old_approval = writer.parts(old.raw).values.get("verified")
    new_approval = writer.parts(new.raw).values.get("verified")
    return old_approval != new_approval


def _unapproved_edit(
    scope: Scope, record: IndexedRecord, old: StoredRecord, new: StoredRecord
) -> Iterator[Diagnosis]:
    if new.status == "deprecated":
        if old.status != "deprecated":
            yield _retirement(record)
        return

    advice = Message(
        "Nobody has approved that. If it is right, a person runs: teamlore confirm {record}",
        record=record.id,
    )
    if old.status != "stable" and new.status != old.status:
        message = Message(
            "Its status went from {old_status} to {new_status}. {advice}",
            old_status=old.status,
            new_status=new.status,
            advice=advice,
        )
        yield diagnosis.of_record(record, _CODE, message, level="warning")
        return

    # Renewing a citation takes its warning away, so the renewal must not pass unnoticed.
    outdated = _outdated_citations(scope, old, new)
    if outdated:
        message = Message(
            "Its citation of {citations} was renewed or removed as the code changed. {advice}",
            citations=", ".join(outdated),
            advice=advice,
        )
        yield diagnosis.of_record(record, _CODE, message, level="warning")


def _outdated_citations(scope: Scope, old: StoredRecord, new: StoredRecord) -> list[str]:
    """Return the citations that are gone from the record, unless they are known to have held."""
    outdated = []
    for cited in old.cites:
        if cited in new.cites:
            continue
        if cited.fingerprint:
            held = scope.verifier.verdict(cited, old.path).state in ("holds", "moved")
        else:
            held = not scope.includes(cited.path)
        if not held:
            outdated.append(str(cited))
    return outdated


def _stored(staged: StagedFiles, shelf: Shelf, record: IndexedRecord) -> StoredRecord | None:
    """Return the record as these files have it, or None if they lack it."""
    for stored in _records_in(staged, shelf, record.path):
        if stored.id == record.id:
            return stored
    return None


def _records_in(staged: StagedFiles, shelf: Shelf, path: str) -> list[StoredRecord]:
    """Return a file's records, or none if its shelf cannot hold approvals."""
    is_json_half = path.endswith(".json") and shelves.has_json_halves(shelf)
    if not can_write(shelf) or not (path.endswith(".md") or is_json_half):
        return []
    try:
        return list(staged.records(shelf, path))
    except TeamloreError:
        return []  # It could not be read then.


KINDS = [Kind(_CODE, Message("a change that nobody said yes to"))]
