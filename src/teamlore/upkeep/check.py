"""Reports every finding, errors first, and decides whether they fail a check."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.model import secrets
from teamlore.model.finding import Finding
from teamlore.model.messages import Message
from teamlore.system import default_branch, git
from teamlore.system.project import Project
from teamlore.upkeep import changes, record_changes, remarks, run, unchecked
from teamlore.upkeep.codes import refuse_unknown
from teamlore.upkeep.constraints import weakened
from teamlore.upkeep.constraints.weakened import Weakened
from teamlore.upkeep.record_changes import RecordChange
from teamlore.upkeep.remarks import Remark
from teamlore.upkeep.scope import USUAL_DAYS, Scope, within
from teamlore.upkeep.unchecked import Unchecked


@dataclass(frozen=True)
class Touched:
    """A record that is about a changed file, and has no finding."""

    record: str
    title: str
    relation: str
    target: str


@dataclass(frozen=True)
class Report:
    """`weakened`, `touched` and `changes` are filled only with `since`.

    `unchecked` lists what this clone could not tell. It never fails a check.
    """

    weakened: list[Weakened]
    findings: list[Finding]
    touched: list[Touched]
    muted: int
    unchecked: list[Unchecked]
    changes: list[RecordChange]


@dataclass(frozen=True)
class Outcome:
    report: Report
    has_failed: bool
    remarks: list[Remark]


def pass_or_fail(
    project: Project,
    *,
    since: str | None = None,
    days: int = USUAL_DAYS,
    codes: Sequence[str] = (),
    strict: bool = False,
    fail_on: Sequence[str] = (),
    with_remarks: bool = False,
) -> Outcome:
    """Check the project, and say whether it fails.

    An error fails it, with `strict` a warning too, and so does any finding whose code is in
    `fail_on`. Those are reported even where `codes` would leave them out.
    Remarks are made only on request, because placing them compares versions of the code.
    """
    refuse_unknown(fail_on)
    if codes:
        codes = [*codes, *fail_on]
    report, placed = _check(project, since, days, codes, with_remarks)

    failing_levels = {"error"}
    if strict:
        failing_levels.add("warning")
    has_failed = any(
        finding.level in failing_levels or finding.code in fail_on for finding in report.findings
    )
    if report.weakened and weakened.CODE in fail_on:
        has_failed = True
    return Outcome(report, has_failed, placed)


def without_remarks_on_low_doubt(outcome: Outcome) -> Outcome:
    """Keep a pull request's lines free of records that the change leaves true."""
    findings = outcome.report.findings
    messages = {finding.message for finding in findings if finding.doubt == "low"}
    remarks = [remark for remark in outcome.remarks if remark.message not in messages]
    return dataclasses.replace(outcome, remarks=remarks)


def check(
    project: Project, since: str | None = None, days: int = USUAL_DAYS, codes: Sequence[str] = ()
) -> Report:
    """Report on everything, or on what has changed since the branch left the revision `since`."""
    report, _ = _check(project, since, days, codes, with_remarks=False)
    return report


def _check(
    project: Project, since: str | None, days: int, codes: Sequence[str], with_remarks: bool
) -> tuple[Report, list[Remark]]:
    refuse_unknown(codes)
    _mention_missing_default_branch(project)
    commit = ""
    if since is not None:
        commit = changes.commit_named(project, since)

    def examine(scope: Scope) -> tuple[Report, list[Remark]]:
        if since is None:
            report = _report(scope, codes)
        else:
            scope, report = _report_since(scope, since, commit, codes)
        if not with_remarks:
            return report, []
        return report, remarks.made(scope, report.findings, report.changes, report.weakened)

    return within(project, examine, days)


def _mention_missing_default_branch(project: Project) -> None:
    if project.settings.review != "pull-request":
        return
    if git.commit_of(project) and not default_branch.commit(project):
        notice = Message(
            "This clone has no default branch, so no record counts as merged."
            " Fetch it, or name it in `default_branch`."
        )
        project.notify(notice)


def _report(scope: Scope, codes: Sequence[str]) -> Report:
    results = run.run_checks(scope)
    findings = [finding.public() for finding in run.with_codes(results.findings, codes)]
    return Report(
        weakened=weakened.listed(scope),
        findings=findings,
        touched=_touched(scope, findings),
        muted=results.answered,
        unchecked=unchecked.wanted(scope.unchecked, codes, scope.project.settings.muted),
        changes=record_changes.listed(scope),
    )


def _report_since(
    everything: Scope, revision: str, commit: str, codes: Sequence[str]
) -> tuple[Scope, Report]:
    """Return the scope of the change, and the report on it."""
    branch = changes.of_branch(everything, commit)
    if branch:
        return branch, _report(branch, codes)

    # The clone cannot tell what the branch has committed, so only the uncommitted work is certain.
    scope = changes.uncommitted(everything)
    report = _report(scope, codes)
    uncertain = _uncertain(scope, revision, commit, report.findings)
    entries = unchecked.wanted(uncertain + report.unchecked, codes, scope.project.settings.muted)
    return scope, dataclasses.replace(report, unchecked=entries)


def _uncertain(
    scope: Scope, revision: str, commit: str, certain: Sequence[Finding]
) -> list[Unchecked]:
    """List what a comparison with the revision itself finds. Either side may have caused it."""
    cause = scope.verifier.tree.why_no_history()
    wider = changes.against(scope, commit)
    certain_keys = {finding.key for finding in certain}

    entries = [unchecked.question("branch", None, None, revision, cause)]
    for finding in run.run_checks(wider).findings:
        if finding.level == "info" or finding.key in certain_keys:
            continue
        entry = unchecked.finding(
            finding.code, finding.record, finding.path, finding.message, cause
        )
        entries.append(entry)
    return entries + wider.unchecked


def _touched(scope: Scope, findings: Sequence[Finding]) -> list[Touched]:
    if not scope.before:
        return []
    from teamlore.lookup import why  # It is slow to import, and only `--since` needs it.

    reported = {finding.record for finding in findings}
    touched = []
    for hit in why.concerning(scope.verifier, scope.db, list(scope.before)):
        if hit.id not in reported:
            touched.append(Touched(hit.id, secrets.redacted(hit.title), hit.relation, hit.target))
    return touched
