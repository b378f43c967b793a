"""Something that deserves attention."""

from dataclasses import dataclass

LEVELS = ("error", "warning", "info")


@dataclass(frozen=True)
class Finding:
    """One thing that `check` reports.

    - `code` is stable and kebab-case.
    - `level` is one of `LEVELS`. Only errors fail a check.
    - `code_at` is `PATH:LINE` in the source code concerned.
    - `doubt` is set for cited code that has changed or gone: `high` if the record speaks of that.
    - `key` is what `mute` takes. It changes when the record does.
    - `fix` is a word for what `tidy` would do, or None if it offers nothing. Any word will do,
      but `tidy` treats four specially: `unite` goes before all else, `retire` and `merge` take
      the record out of recall, and `link` never leads to a record that is being taken out.
    """

    code: str
    level: str
    record: str | None
    path: str
    line: int | None
    message: str
    code_at: str | None = None
    key: str = ""
    fix: str | None = None
    related: tuple[str, ...] = ()
    doubt: str | None = None
