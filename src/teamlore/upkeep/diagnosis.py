"""A finding, with what is needed to give it a key, to rank it and to fix it."""

import dataclasses
import operator
from dataclasses import dataclass

from teamlore.index.indexed import IndexedRecord
from teamlore.model import secrets
from teamlore.model.finding import Finding
from teamlore.model.record import Target

_USUAL_QUOTE_CHARACTERS = 90
_public_values = operator.attrgetter(*(field.name for field in dataclasses.fields(Finding)))


@dataclass(frozen=True, kw_only=True)
class Diagnosis(Finding):
    """The fields added here stay inside upkeep. Surfaces get the plain `Finding`."""

    # Among the findings of one code, `tidy` takes the heaviest first.
    weight: float = 0
    # The findings of one code and one batch are repaired in one proposal.
    batch: str = ""
    # The message has figures that change while the record does not, so the key leaves it out.
    message_drifts: bool = False
    # What the key is made of in place of the message, so that rewording that keeps the mutes.
    key_text: str = ""
    # The related records are only suggestions, so the key leaves them out.
    related_drifts: bool = False
    # An exception to a constraint belongs in its record, where it goes through review.
    can_be_muted: bool = True
    # A broken link as it is written, and where it should lead.
    moved_link: tuple[str, Target] | None = None

    def with_key(self, key: str) -> "Diagnosis":
        # `dataclasses.replace` takes many times as long, and a check has thousands of findings.
        copy = object.__new__(Diagnosis)
        vars(copy).update(vars(self), key=key)
        return copy

    def public(self) -> Finding:
        return Finding(*_public_values(self))


def of_record(
    record: IndexedRecord,
    code: str,
    message: str,
    *,
    level: str = "info",
    line: int | None = None,
    fix: str | None = None,
    related: tuple[str, ...] = (),
    weight: float = 0,
    message_drifts: bool = False,
) -> Diagnosis:
    """Make a finding about a record. An entry of a longer file is placed at its first line."""
    if not line and record.is_entry:
        line = record.line
    return Diagnosis(
        code=code,
        level=level,
        record=record.id,
        path=record.path,
        line=line or None,
        message=message,
        fix=fix,
        related=related,
        weight=weight,
        message_drifts=message_drifts,
    )


def of_file(
    path: str,
    code: str,
    message: str,
    *,
    level: str = "info",
    line: int | None = None,
    record_id: str | None = None,
    fix: str | None = None,
    related: tuple[str, ...] = (),
    message_drifts: bool = False,
) -> Diagnosis:
    """Make a finding about a file or a folder, which need not hold a record."""
    return Diagnosis(
        code=code,
        level=level,
        record=record_id,
        path=path,
        line=line,
        message=message,
        fix=fix,
        related=related,
        message_drifts=message_drifts,
    )


def line_at(record: IndexedRecord, text: str, offset: int) -> int:
    """Return the line of the record's file on which an offset into its text lies."""
    return record.line + text.count("\n", 0, offset)


def quoted(text: str, longest: int = _USUAL_QUOTE_CHARACTERS) -> str:
    """Return the text in quotation marks: on one line, without secrets, and cut if it is long."""
    text = secrets.redacted(" ".join(text.split()))
    if len(text) > longest:
        text = text[:longest].rstrip() + "…"
    return f"“{text}”"
