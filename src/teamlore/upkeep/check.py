"""Every finding, errors first."""

import difflib
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from teamlore.citations import verify
from teamlore.index import tokens
from teamlore.layouts import absent
from teamlore.lookup import views, why
from teamlore.model.errors import UsageError
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.store import inbox
from teamlore.system import default_branch, git
from teamlore.system.project import Project
from teamlore.upkeep import changes, run, unchecked
from teamlore.upkeep.codes import CODES
from teamlore.upkeep.scope import USUAL_DAYS, Scope
from teamlore.upkeep.unchecked import Unchecked

Result = TypeVar("Result")
_NO_DEFAULT_BRANCH = Message(
    "This clone has no default branch, so no record counts as merged. Fetch it, or name it in `default_branch`."
)


@dataclass(frozen=True)
class Touched:
    record: str
    title: str
    relation: str
    target: str


@dataclass(frozen=True)
class Report:
    """With `since`, `touched` lists the records about the changed files that have no finding.

    `unchecked` lists what this clone could not tell. It never fails a check.
    """

    findings: list[Finding]
    touched: list[Touched]
    muted: int
    unchecked: list[Unchecked]


def check(
    project: Project, since: str | None = None, days: int = USUAL_DAYS, codes: Sequence[str] = ()
) -> Report:
    refuse_unknown(codes)
    if (
        project.settings.review == "pull-request"
        and git.commit_of(project)
        and not default_branch.commit(project)
    ):
        project.notify(_NO_DEFAULT_BRANCH)
    commit = None if since is None else changes.commit_named(project, since)

    def report(scope: Scope) -> Report:
        is_exact = True
        if commit:
            scope, is_exact = changes.since(scope, commit)
        notices, muted = run.notices(scope)
        findings = [public(notice) for notice in notices if not codes or notice.code in codes]
        hits = why.concerning(scope.verifier, scope.db, list(scope.before)) if scope.before else []
        reported = {finding.record for finding in findings}
        others = [hit for hit in hits if hit.id not in reported]
        touched = [Touched(hit.id, hit.title, hit.relation, hit.target) for hit in others]

        entries = scope.unchecked
        if since and commit and not is_exact:
            entries = [*_without_a_base(scope, since, commit, notices), *entries]
        wanted = unchecked.wanted(entries, codes, project.settings.muted)
        return Report(findings, touched, muted, wanted)

    return within(project, report, days)


def _without_a_base(
    scope: Scope,
    since: str,
    commit: str,
    sure: Sequence[Finding],
) -> list[Unchecked]:
    """List what a comparison with the revision itself finds, since either side may be the cause."""
    cause = scope.verifier.tree.why_no_history()
    wider = changes.against(scope, commit)
    entries = [unchecked.of("branch", None, None, since, cause)]
    keys = {finding.key for finding in sure}
    for found in run.notices(wider)[0]:
        if found.level != "info" and found.key not in keys:
            entry = unchecked.blame(found.code, found.record, found.path, found.message, cause)
            entries.append(entry)
    return entries + wider.unchecked


def within(
    project: Project,
    use: Callable[[Scope], Result],
    days: int = USUAL_DAYS,
    seconds: float = verify.WHILE_CHECKING,
) -> Result:
    absent.mention(project)

    def scoped(code: verify.Verifier, db: sqlite3.Connection) -> Result:
        with tokens.counter(project) as count:
            return use(Scope(project, db, code, None, days, count, inbox.rejected_keys(project)))

    return views.read(project, scoped, seconds)


def public(finding: Finding) -> Finding:
    return Finding(**{name: getattr(finding, name) for name in Finding.__dataclass_fields__})


def refuse_unknown(codes: Sequence[str]) -> None:
    for code in codes:
        if code not in CODES:
            near = difflib.get_close_matches(code, CODES, 3, 0.4)
            raise UsageError(
                Message("No finding has the code `{code}`.", code=code),
                Message("Did you mean: {near}", near=", ".join(near))
                if near
                else Message("See: teamlore check"),
            )
