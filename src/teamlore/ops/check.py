"""Every finding, errors first."""

import difflib
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from teamlore.checks import run
from teamlore.checks.codes import CODES
from teamlore.checks.scope import USUAL_DAYS, Scope, changed_since
from teamlore.citations import verify
from teamlore.index import tokens
from teamlore.layouts import absent
from teamlore.model.errors import UsageError
from teamlore.model.finding import Finding
from teamlore.ops import views, why
from teamlore.store import inbox
from teamlore.system.project import Project

Result = TypeVar("Result")


@dataclass(frozen=True)
class Touched:
    record: str
    title: str
    relation: str
    target: str


@dataclass(frozen=True)
class Report:
    """With `since`, `touched` lists the records about the changed files that have no finding."""

    findings: list[Finding]
    touched: list[Touched]
    muted: int


def check(project: Project, since: str | None = None, days: int = USUAL_DAYS, codes: Sequence[str] = ()) -> Report:
    refuse_unknown(codes)

    def report(scope: Scope) -> Report:
        notices, muted = run.notices(scope)
        findings = [public(notice) for notice in notices if not codes or notice.code in codes]
        hits = why.concerning(scope.code, scope.db, list(scope.before)) if scope.before else []
        reported = {finding.record for finding in findings}
        return Report(
            findings, [Touched(h.id, h.title, h.relation, h.target) for h in hits if h.id not in reported], muted
        )

    return within(project, report, since, days)


def within(
    project: Project,
    use: Callable[[Scope], Result],
    since: str | None = None,
    days: int = USUAL_DAYS,
    seconds: float = verify.WHILE_CHECKING,
) -> Result:
    absent.mention(project)
    before = None if since is None else changed_since(project, since)

    def scoped(code: verify.Verifier, db: sqlite3.Connection) -> Result:
        with tokens.counter(project) as count:
            return use(Scope(project, db, code, before, days, count, inbox.rejected_keys(project)))

    return views.read(project, scoped, seconds)


def public(finding: Finding) -> Finding:
    return Finding(**{name: getattr(finding, name) for name in Finding.__dataclass_fields__})


def refuse_unknown(codes: Sequence[str]) -> None:
    for code in codes:
        if code not in CODES:
            near = difflib.get_close_matches(code, CODES, 3, 0.4)
            raise UsageError(
                f"No finding has the code `{code}`.",
                f"Did you mean: {', '.join(near)}" if near else "See: teamlore check",
            )
