"""What a check could not tell, so that its silence is not taken for a pass."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from teamlore.citations.causes import Cause

# The findings that each kind might have been.
_CODES = {
    "citation": ("citation-missing", "citation-changed", "citation-moved"),
    "path": ("dead-path",),
    "decision": ("reversed-decision",),
    "constraint": ("constraint-broken",),
    "mount": ("constraint-broken",),
    "branch": (),
}


@dataclass(frozen=True)
class Unchecked:
    """One open question. `path` is the file that raises it, and `target` what it is about.

    It is whether a `citation` holds, whether git ever tracked an absent `path`, whether a commit
    reversed a `decision`, what the `branch` has changed, whether it caused a `finding`, whether
    a file keeps to each `constraint`, or what constraints a `mount` has.
    """

    kind: str
    record: str | None
    path: str | None
    target: str
    codes: tuple[str, ...]
    cause: str
    reason: str
    hint: str


def question(
    kind: str, record_id: str | None, path: str | None, target: str, cause: Cause
) -> Unchecked:
    """Describe something of one kind that could not be checked."""
    return Unchecked(
        kind=kind,
        record=record_id,
        path=path,
        target=target,
        codes=_CODES[kind],
        cause=cause.code,
        reason=cause.reason,
        hint=cause.hint,
    )


def surroundings(record_id: str, path: str, citation: str, cause: Cause) -> Unchecked:
    """Describe a citation whose code is there, but rests on code that could not be compared."""
    entry = question("citation", record_id, path, citation, cause)
    return replace(entry, codes=("citation-changed",))


def finding(code: str, record_id: str | None, path: str, message: str, cause: Cause) -> Unchecked:
    """Describe a true finding that may be older than the change that is being checked."""
    return Unchecked(
        kind="finding",
        record=record_id,
        path=path,
        target=message,
        codes=(code,),
        cause=cause.code,
        reason=cause.reason,
        hint=cause.hint,
    )


def wanted(
    entries: Iterable[Unchecked], codes: Collection[str], muted: Collection[str]
) -> list[Unchecked]:
    """Leave out repeats, and entries that could only be findings that nobody asked for."""
    distinct = dict.fromkeys(entries)
    return [entry for entry in distinct if _is_wanted(entry, codes, muted)]


def _is_wanted(entry: Unchecked, codes: Collection[str], muted: Collection[str]) -> bool:
    if entry.kind == "branch":
        return True
    possible_codes = {code for code in entry.codes if code not in muted}
    if entry.kind in ("constraint", "mount"):
        possible_codes = set(entry.codes)  # No mute silences those errors.
    if codes:
        possible_codes &= set(codes)
    return bool(possible_codes)
