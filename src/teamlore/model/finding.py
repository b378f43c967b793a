"""Something that deserves attention."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """`code` is stable and kebab-case. `level` is `error` or `warning`; only errors fail a check."""

    code: str
    level: str
    record: str | None
    path: str
    line: int | None
    message: str
