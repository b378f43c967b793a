"""A finding, with what `tidy` needs in order to rank it and to fix it."""

from dataclasses import dataclass

from teamlore.index.indexed import IndexedRecord
from teamlore.model import secrets
from teamlore.model.finding import Finding
from teamlore.model.record import Target


@dataclass(frozen=True)
class Notice(Finding):
    """`weight` ranks those of one code. `link` is a link as written, and where it should lead."""

    weight: float = 0
    link: tuple[str, Target] | None = None


def about(
    row: IndexedRecord,
    code: str,
    message: str,
    fix: str | None = None,
    level: str = "info",
    line: int | None = None,
    related: tuple[str, ...] = (),
    weight: float = 0,
    link: tuple[str, Target] | None = None,
) -> Notice:
    line = line or (row.line if row.is_entry else None)
    return Notice(
        code, level, row.id, row.path, line, message, None, "", fix, related, weight, link
    )


def line_at(row: IndexedRecord, text: str, offset: int) -> int:
    return int(row.line) + text.count("\n", 0, offset)


def quoted(text: str, longest: int = 90) -> str:
    text = secrets.redacted(" ".join(text.split()))
    return f"“{text if len(text) <= longest else text[:longest].rstrip() + '…'}”"
