"""Decides in which order `tidy` takes the findings, and which of them share a proposal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.upkeep import keys
from teamlore.upkeep.codes import KINDS
from teamlore.upkeep.diagnosis import Diagnosis
from teamlore.upkeep.kind import Kind
from teamlore.upkeep.scope import Scope

# A code that is not listed here comes after those that are.
_SUREST_FIRST = (
    "conflict-markers",
    "broken-link",
    "invisible-characters",
    "index-malformed",
    "index-dead-row",
    "index-bare-name",
    "unlisted",
    "index-token-count",
    "episode-links",
    "long-cost-log",
    "unapproved",
    "outdated-rule",
    "contradiction",
    "reversed-decision",
    "expired",
    "finished-todo",
    "marked-obsolete",
    "promotable",
    "duplicate",
    "possible-duplicate",
    "status-note",
    "stale",
    "edited",
    "oversized",
    "orphan",
)
_ORDER = list(dict.fromkeys([*_SUREST_FIRST, *KINDS]))
# The kinds take turns with this many findings each, so that one cannot crowd out the others.
_FINDINGS_PER_TURN = 4


@dataclass(frozen=True)
class Task:
    """What one proposal would mend. A rejection of it is remembered by `key`."""

    key: str
    findings: list[Diagnosis]

    @property
    def first(self) -> Diagnosis:
        return self.findings[0]

    @property
    def kind(self) -> Kind:
        return KINDS[self.first.code]


@dataclass(frozen=True)
class Agenda:
    """While `is_merging`, it has nothing but the repair of the unfinished merge."""

    repairs: list[Task]
    fixes: list[Task]
    questions: list[Diagnosis]
    is_merging: bool


def draw_up(scope: Scope, findings: Sequence[Diagnosis]) -> Agenda:
    conflicts = [finding for finding in findings if finding.fix == "unite"]
    if conflicts:
        # While a file cannot be read, its records look absent, and other fixes would be wrong.
        findings = conflicts

    fixable = [finding for finding in findings if finding.fix]
    mechanical = [finding for finding in fixable if KINDS[finding.code].plan_all]
    single = [finding for finding in fixable if KINDS[finding.code].plan_one]
    questions = [finding for finding in findings if KINDS[finding.code].is_question]
    return Agenda(
        repairs=_repairs(scope, mechanical),
        fixes=[Task(keys.fix_key(scope, finding), [finding]) for finding in _ranked(single)],
        questions=_ranked(questions),
        is_merging=bool(conflicts),
    )


def _repairs(scope: Scope, findings: list[Diagnosis]) -> list[Task]:
    batches = defaultdict(list)
    for finding in findings:
        batches[_ORDER.index(finding.code), finding.batch].append(finding)
    return [Task(keys.repair_key(scope, batch), batch) for _, batch in sorted(batches.items())]


def _ranked(findings: list[Diagnosis]) -> list[Diagnosis]:
    """Put the surest kinds first, a few findings of each at a time, and the weak kinds last."""
    taken: Counter[str] = Counter()
    turns = defaultdict(list)
    for finding in sorted(findings, key=_urgency):
        turn = taken[finding.code] // _FINDINGS_PER_TURN
        taken[finding.code] += 1
        turns[KINDS[finding.code].is_weak, turn].append(finding)

    ranked = []
    for _, findings_of_turn in sorted(turns.items()):
        ranked.extend(findings_of_turn)
    return ranked


def _urgency(finding: Diagnosis) -> tuple[int, float, str]:
    return _ORDER.index(finding.code), -finding.weight, finding.path
