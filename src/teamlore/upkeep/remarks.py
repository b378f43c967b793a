"""Places findings where a reviewer of the code will see them, each with what its record says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teamlore.index import query
from teamlore.index.indexed import IndexedRecord
from teamlore.markdown import prose
from teamlore.model import names, secrets
from teamlore.model.finding import LEVELS, Finding
from teamlore.model.messages import Message
from teamlore.upkeep import changed_line
from teamlore.upkeep.changed_line import Spot
from teamlore.upkeep.constraints import weakened as weakening
from teamlore.upkeep.constraints.weakened import Weakened
from teamlore.upkeep.record_changes import RecordChange
from teamlore.upkeep.record_versions import RecordVersions
from teamlore.upkeep.scope import Scope

# About a paragraph, which is what a reviewer reads beside a line of code.
_LESSON_CHARACTERS = 500
# The codes of the remarks that are not findings, with what each means.
LOSSES = {
    "record-deleted": Message("a critical or security record that the change deletes"),
    "record-retired": Message("a critical or security record that the change retires"),
}


@dataclass(frozen=True)
class Remark:
    """A finding, or the loss of a critical record, for a reader who has not seen the record.

    `spot` is in the code if the remark is about code, and `source` is in the record's own file.
    `title` and `lesson` are empty if it is about no record.
    """

    code: str
    level: str
    message: str
    spot: Spot
    source: Spot
    key: str
    title: str = ""
    lesson: str = ""
    severity: str = "standard"

    @property
    def is_urgent(self) -> bool:
        return self.severity != "standard"


def made(
    scope: Scope,
    findings: Sequence[Finding],
    changes: Sequence[RecordChange],
    weakened: Sequence[Weakened],
) -> list[Remark]:
    """Return the weakened constraints, and then the rest by level, critical records first."""
    remarks = list(_of_losses(scope, changes))
    remarks += [_of_finding(scope, finding) for finding in findings]
    remarks.sort(key=lambda remark: (LEVELS.index(remark.level), not remark.is_urgent))
    return [*map(_of_weakened, weakened), *remarks]


def _of_weakened(weakened: Weakened) -> Remark:
    """Place it on the code that it lets through, if there is any."""
    source = Spot(weakened.path, weakened.line)
    spots = (Spot(place.path, place.line) for place in weakened.would_have_stopped if place.line)
    return Remark(
        code=weakening.CODE,
        level="warning",
        message=weakened.message,
        spot=next(spots, source),
        source=source,
        key=f"{weakening.CODE}:{weakened.record}:{names.short_hash(weakened.was)}",
        title=weakened.title,
    )


def _of_finding(scope: Scope, finding: Finding) -> Remark:
    source = Spot(finding.path, finding.line or 1)
    spot = source
    if finding.code_at:
        path, _, line = finding.code_at.rpartition(":")
        spot = Spot(path, int(line))

    record = query.by_id(scope.db, finding.record or "")
    if not record:
        return Remark(finding.code, finding.level, finding.message, spot, source, finding.key)
    lesson = lesson_of(scope, record)
    if finding.code == "constraint-broken":
        # Such a finding is placed in the code, and an error quotes the record itself.
        if record.is_in_this_repository:
            source = Spot(record.path, record.line)
        if finding.level == "error":
            lesson = ""
    return Remark(
        code=finding.code,
        level=finding.level,
        message=finding.message,
        spot=_changed_line(scope, finding, record) or spot,
        source=source,
        key=finding.key,
        title=secrets.redacted(record.title),
        lesson=lesson,
        severity=record.severity,
    )


def _changed_line(scope: Scope, finding: Finding, record: IndexedRecord) -> Spot | None:
    if finding.code not in ("citation-changed", "citation-missing"):
        return None
    # Only its message tells which citation a finding is about. `a.py#post` is in `a.py#post_all`.
    named = [cited for cited in record.cites if str(cited) in finding.message]
    if named:
        candidates = [max(named, key=lambda cited: len(str(cited)))]
    else:
        candidates = record.cites
    claim = f"{record.title} {query.body(scope.db, record)}"
    spots = (changed_line.of_citation(scope, cited, record.path, claim) for cited in candidates)
    return next(filter(None, spots), None)


def _of_losses(scope: Scope, changes: Sequence[RecordChange]) -> Iterator[Remark]:
    """Point out each critical record that goes. With it go the findings about its code."""
    losses = [change for change in changes if change.is_urgent and _code_of(change) in LOSSES]
    if not losses:
        return
    old_records = {pair.latest.id: pair.old for pair in RecordVersions(scope).changed}
    for change in losses:
        source = Spot(change.path, 1)
        spots = []
        lesson = ""
        if old := old_records.get(change.record or ""):
            lesson = _lesson(old.title, old.description, old.body)
            claim = f"{old.title} {old.body}"
            spots = [changed_line.of_citation(scope, cited, old.path, claim) for cited in old.cites]
            source = Spot(change.path, old.raw.line)
        elif record := query.by_id(scope.db, change.record or ""):
            lesson = lesson_of(scope, record)
            source = Spot(change.path, record.line)
        yield Remark(
            code=_code_of(change),
            level="warning",
            message=_loss_message(change),
            spot=next(filter(None, spots), source),
            source=source,
            key=f"{_code_of(change)}:{change.record}",
            title=change.title,
            lesson=lesson,
            severity=change.severity,
        )


def _code_of(change: RecordChange) -> str:
    return f"record-{change.action}"


def _loss_message(change: RecordChange) -> str:
    if change.action == "deleted":
        return Message("This change deletes the record, so agents will no longer be told.")
    if change.superseded_by:
        return Message(
            "This change replaces the record with {record}.", record=change.superseded_by
        )
    return Message("This change retires the record, so agents will no longer be told.")


def lesson_of(scope: Scope, record: IndexedRecord, longest: int = _LESSON_CHARACTERS) -> str:
    description = query.fields_of(scope.db, record).description
    return _lesson(record.title, description, query.body(scope.db, record), longest)


def _lesson(title: str, description: str, body: str, longest: int = _LESSON_CHARACTERS) -> str:
    """Return the start of what a record says, on one line and without secrets."""
    text = prose.without_observations(body).strip()
    first_line, _, rest = text.partition("\n")
    if first_line.lstrip("# ") == title:
        text = rest
    # Secrets go before the text is cut, since half of one would not be recognised.
    lesson = " ".join(secrets.redacted(text.strip() or description).split())
    if len(lesson) > longest:
        return lesson[:longest].rstrip() + "…"
    return lesson
