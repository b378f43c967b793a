"""Changes to what a record means for agents that no person has said yes to."""

from collections.abc import Iterator

from teamlore.index import graph, query
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts import shelves
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, can_write, writer_of
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import WOULD_SUPERSEDE, Draft, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.system.clone import UNFETCHED
from teamlore.upkeep import unchecked
from teamlore.upkeep.notice import Notice, about, quoted
from teamlore.upkeep.scope import Scope

_CODE = "unapproved-change"


def findings(scope: Scope) -> Iterator[Notice]:
    yield from _replacements(scope)
    if scope.before is None:
        yield from _retired_without_a_yes(scope)
    else:
        yield from _on_this_branch(scope, scope.before)


def _replacements(scope: Scope) -> Iterator[Notice]:
    """A record that nobody approved says that it replaces one that somebody did. That has no effect yet."""
    for link in graph.links_with_relation(scope.db, WOULD_SUPERSEDE):
        old = query.by_id(scope.db, link.target_id or "")
        if not old or old.review not in ("approved", "edited") or link.source.id not in scope.live:
            continue
        if not scope.includes(link.source.path):
            continue
        message = Message(
            "It would retire {title} ({record}), which stays in force.",
            title=quoted(old.title),
            record=old.id,
        )
        level = "warning"
        if link.source.status == "draft":
            message += " " + Message(
                "A draft replaces nothing. If it is final: teamlore edit {record} --clear status",
                record=link.source.id,
            )
        elif scope.project.settings.review == "pull-request":
            message, level = (
                Message("{message} Merging it is the approval.", message=message),
                "info",
            )
        else:
            message += " " + Message(
                "If that is right: teamlore confirm {record}", record=link.source.id
            )
        yield about(
            link.source, _CODE, message, level=level, line=link.line or None, related=(old.id,)
        )


def _retired_without_a_yes(scope: Scope) -> Iterator[Notice]:
    for row in query.retired_by_hand(scope.db):
        record = _record_on(scope.staged, scope, row)
        if not record:
            continue
        layout = _layout(scope, row)
        try:
            restored = layout.edited(record, Draft(clear=["status"]), scope.staged.at)
        except TeamloreError:
            continue  # Its file is damaged, which another check reports.
        if restored.review == "approved":
            yield _retired(row)


def _retired(row: IndexedRecord) -> Notice:
    message = Message(
        "It was retired, and nobody has approved that. If it is right: teamlore confirm {record}",
        record=row.id,
    )
    return about(row, _CODE, message)


def _on_this_branch(scope: Scope, before: dict[str, bytes | None]) -> Iterator[Notice]:
    """Renewing a citation takes its warning away, so the renewal must not pass unnoticed in its place."""
    base = StagedFiles(
        lambda path: before[path] if path in before else scope.staged.data(path), (), ""
    )
    yield from _deleted(base, scope, before)
    for row in query.in_this_repository(scope.db):
        if not any(
            path in before for path in shelves.both_halves(scope.shelves[row.shelf], row.path)
        ):
            continue
        if before.get(row.path) == UNFETCHED:
            question = Message("It may have had a citation renewed, or its status changed.")
            cause = scope.verifier.tree.why_no_history()
            scope.unchecked.append(unchecked.blame(_CODE, row.id, row.path, question, cause))
            continue
        old, new = _earlier(base, scope, row, before), _record_on(scope.staged, scope, row)
        if not old or not new or _has_a_yes(scope, row, old, new):
            continue
        advice = Message(
            "Nobody has approved that. If it is right, a person runs: teamlore confirm {record}",
            record=row.id,
        )
        if new.status == "deprecated":
            if old.status != "deprecated":
                yield _retired(row)
        elif old.status != "stable" and new.status != old.status:
            message = Message(
                "Its status went from {status} to {other_status}. {advice}",
                status=old.status,
                other_status=new.status,
                advice=advice,
            )
            yield about(row, _CODE, message, level="warning")
        elif outdated := _outdated_citations(scope, old, new):
            message = Message(
                "Its citation of {outdated} was renewed or removed as the code changed. {advice}",
                outdated=", ".join(outdated),
                advice=advice,
            )
            yield about(row, _CODE, message, level="warning")


def _deleted(base: StagedFiles, scope: Scope, before: dict[str, bytes | None]) -> Iterator[Notice]:
    """A deletion leaves no place for an approval, so each is pointed out."""
    titles = {row.title for row in query.in_this_repository(scope.db)}
    known = shelves.every(scope.project)
    is_approved_by_merge = scope.project.settings.review == "pull-request"
    for path in before:
        shelf = shelves.holder(known, path)
        for old in _records_in(base, shelf, path) if shelf else ():
            is_gone = old.title not in titles and not query.by_id(scope.db, old.id)
            if (
                is_gone
                and old.status != "deprecated"
                and (old.review == "approved" or is_approved_by_merge)
            ):
                yield Notice(
                    _CODE,
                    "info",
                    None,
                    path,
                    None,
                    Message("The record {title} was deleted from it.", title=quoted(old.title)),
                )


def _has_a_yes(scope: Scope, row: IndexedRecord, old: StoredRecord, new: StoredRecord) -> bool:
    """An approval that was already there is no yes to this change."""
    if row.review != "approved":
        return False
    is_merged = row.stated_review != "approved"
    layout = _layout(scope, row)
    return is_merged or layout.parts(old.raw).values.get("verified") != layout.parts(
        new.raw
    ).values.get("verified")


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


def _earlier(
    base: StagedFiles, scope: Scope, row: IndexedRecord, before: dict[str, bytes | None]
) -> StoredRecord | None:
    """Return the record as it was, also where it has since moved to another file or name."""
    if record := _record_on(base, scope, row):
        return record
    shelf = scope.shelves[row.shelf]
    for path in filter(shelf.holds, before):
        for record in _records_in(base, shelf, path):
            is_gone = record.id == row.id or not query.by_id(scope.db, record.id)
            if is_gone and record.title == row.title:
                return record
    return None


def _record_on(staged: StagedFiles, scope: Scope, row: IndexedRecord) -> StoredRecord | None:
    records = _records_in(staged, scope.shelves[row.shelf], row.path)
    return next((record for record in records if record.id == row.id), None)


def _records_in(staged: StagedFiles, shelf: Shelf, path: str) -> list[StoredRecord]:
    endings = (".md", ".json") if shelves.has_json_halves(shelf) else (".md",)
    if not can_write(shelf) or not path.endswith(endings):
        return []
    try:
        return list(staged.records(shelf, path))
    except TeamloreError:
        return []  # It could not be read then.


def _layout(scope: Scope, row: IndexedRecord) -> Writable:
    return writer_of(scope.shelves[row.shelf])
