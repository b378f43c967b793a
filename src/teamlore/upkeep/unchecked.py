"""What a check could not tell, so that its silence is not taken for a pass."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from teamlore.citations.causes import Cause

# The findings that each kind might have been.
_CODES = {
    "citation": ("citation-missing", "citation-changed", "citation-moved"),
    "path": ("dead-path",),
    "decision": ("reversed-decision",),
    "branch": (),
}


@dataclass(frozen=True)
class Unchecked:
    """One open question. `path` is the file that raises it, and `target` what it is about.

    It is whether a `citation` holds, whether git ever tracked an absent `path`, whether a commit
    reversed a `decision`, what the `branch` has changed, or whether it caused a `finding`.
    """

    kind: str
    record: str | None
    path: str | None
    target: str
    codes: tuple[str, ...]
    cause: str
    reason: str
    hint: str


def of(kind: str, record: str | None, path: str | None, target: str, cause: Cause) -> Unchecked:
    return Unchecked(kind, record, path, target, _CODES[kind], *cause)


def blame(code: str, record: str | None, path: str, message: str, cause: Cause) -> Unchecked:
    """Describe a true finding that may be older than the change that is being checked."""
    return Unchecked("finding", record, path, message, (code,), *cause)


def wanted(
    entries: Iterable[Unchecked],
    codes: Collection[str],
    muted: Collection[str],
) -> list[Unchecked]:
    """Leave out repeats, and those that could only be findings that nobody asked for."""

    def is_wanted(entry: Unchecked) -> bool:
        if entry.kind == "branch":
            return True
        return any(code not in muted and (not codes or code in codes) for code in entry.codes)

    return list(filter(is_wanted, dict.fromkeys(entries)))
