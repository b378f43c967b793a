"""The registry of findings.

To add a finding, write a module in `findings` and name it in `_MODULE_NAMES`. The module has

- `KINDS`, a list with a `Kind` for each of its codes, and
- `find(scope)`, which yields a `Diagnosis` for each problem.

docs/architecture.md has the steps. `findings/expired.py` is a short example that retires a record,
and `findings/invisible_characters.py` is one that edits records.
"""

import difflib
import importlib
from collections.abc import Iterable
from typing import Protocol

from teamlore.model.errors import UsageError
from teamlore.model.messages import Message
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# Findings of one level on one line of a file are listed in this order.
_MODULE_NAMES = (
    "unreadable",
    "unportable_name",
    "ignored_by_git",
    "ignored_setting",
    "conflict_markers",
    "disputed",
    "unapproved_change",
    "constraint_broken",
    "constraint_inactive",
    "citation",
    "dead_path",
    "outdated",
    "broken_link",
    "orphan",
    "indexes",
    "secret",
    "personal_data",
    "invisible_characters",
    "relative_date",
    "unapproved",
    "expired",
    "finished_todo",
    "marked_obsolete",
    "status_note",
    "stale",
    "reversed_decision",
    "contradiction",
    "duplicate",
    "oversized",
    "oversized_topic",
    "outdated_rule",
    "promotable",
    "never_delivered",
    "costly",
    "episodes",
    "long_cost_log",
)
_MOST_SUGGESTED_CODES = 3
_LEAST_SIMILARITY = 0.4


class FindingModule(Protocol):
    KINDS: list[Kind]

    def find(self, scope: Scope) -> Iterable[Diagnosis]: ...


MODULES: list[FindingModule] = [
    importlib.import_module(f"teamlore.upkeep.findings.{name}") for name in _MODULE_NAMES
]
KINDS = {kind.code: kind for module in MODULES for kind in module.KINDS}
# Each code, with what it means in a few words.
CODES = {code: kind.meaning for code, kind in KINDS.items()}


def refuse_unknown(codes: Iterable[str]) -> None:
    """Raise a usage error, with suggestions, for the first code that no finding has."""
    for code in codes:
        if code in CODES:
            continue
        similar = difflib.get_close_matches(code, CODES, _MOST_SUGGESTED_CODES, _LEAST_SIMILARITY)
        if similar:
            hint = Message("Did you mean: {codes}", codes=", ".join(similar))
        else:
            hint = Message("See: teamlore check")
        raise UsageError(Message("No finding has the code `{code}`.", code=code), hint)
