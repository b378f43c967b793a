"""`check`."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import annotations, complete, options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.model.finding import LEVELS, Finding
from teamlore.upkeep import check
from teamlore.upkeep.check import Report
from teamlore.upkeep.codes import CODES
from teamlore.upkeep.scope import USUAL_DAYS
from teamlore.upkeep.unchecked import Unchecked

_LOOKS = {"error": "bad", "warning": "warning", "info": "faint"}
# With more findings than this, they are summed up by kind.
_MOST_LISTED = 15
# The lines that a summary may fill, so that it fits a screen with the closing lines.
_SUMMARY_LINES = 18
_LEAST_ERRORS_SHOWN = 3
# Enough of what was not checked to see what it is about; `--all` lists the rest.
_EXAMPLES = 3

days = click.option(
    "--days",
    type=options.Number(0, 9999),
    default=USUAL_DAYS,
    metavar="N",
    help="Nominate lessons not seen for N days; 90 by default.",
)
codes = click.option(
    "--code",
    "codes",
    metavar="CODE",
    shell_complete=complete.codes,
    multiple=True,
    help="Only findings with this code. Repeatable.",
)


@options.command("check")
@click.option(
    "--since",
    metavar="REF",
    help="Only what has changed since the branch left REF, uncommitted work included.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--all", "every", is_flag=True, help="List every finding with its key, rather than a summary."
)
@codes
@click.option(
    "--fail-on",
    metavar="CODE",
    shell_complete=complete.codes,
    multiple=True,
    help="Also fail on findings with this code. Repeatable.",
)
@days
def check_command(
    since: str | None,
    strict: bool,
    every: bool,
    codes: Sequence[str],
    fail_on: Sequence[str],
    days: int,
) -> int:
    """Report what needs attention. Exit status 1 means errors.

    A file that cannot be read, a secret, and cited code that is gone are errors. More than a
    screenful is summed up by kind. On GitHub Actions each error and warning is also an annotation.
    """
    outcome = check.pass_or_fail(
        options.project(), since=since, days=days, codes=codes, strict=strict, fail_on=fail_on
    )
    report = outcome.report
    lines = list(_lines(report, every, with_keys=every or bool(codes)))
    if annotations.are_wanted():
        lines = _annotated(report, lines)
    output.result(report, lines)
    return int(outcome.has_failed)


def _lines(report: Report, every: bool, with_keys: bool) -> Iterator[str]:
    is_summed_up = not with_keys and len(report.findings) > _MOST_LISTED
    if is_summed_up:
        yield from _summary(report.findings)
    elif report.findings:
        for finding in report.findings:
            yield _finding_line(finding, finding.key if with_keys else finding.code)
        yield ""
    yield from _not_checked(report.unchecked, every)
    yield from _touched(report)
    yield _totals(report)

    advice = []
    if is_summed_up:
        advice.append(_("List one kind: teamlore check --code CODE"))
    if any(finding.fix for finding in report.findings):
        advice.append(_("Propose fixes: teamlore tidy"))
    if advice:
        yield styled("   ".join(advice), "faint")


def _annotated(report: Report, lines: list[str]) -> list[str]:
    commands = annotations.of_findings(report.findings)
    for entries in _by_cause(report.unchecked):
        commands.append(annotations.of_unchecked(_cause(entries)))
    return [annotations.without_commands(line) for line in commands + lines]


def _finding_line(finding: Finding, label: str) -> str:
    place = finding.path
    if finding.line:
        place += f":{finding.line}"
    return joined(
        styled(place, "name"),
        ": ",
        styled(finding.level, _LOOKS[finding.level]),
        f": {translated(finding.message)} ",
        styled(f"[{label}]", "faint"),
    )


def _summary(findings: list[Finding]) -> Iterator[str]:
    """Show the first errors, as far as there is room, and then a line for each kind."""
    counts = Counter((finding.level, finding.code) for finding in findings)
    fixable = Counter((finding.level, finding.code) for finding in findings if finding.fix)

    errors = [finding for finding in findings if finding.level == "error"]
    # An error usually wraps onto a second line.
    room = max(_LEAST_ERRORS_SHOWN, (_SUMMARY_LINES - len(counts)) // 2)
    for error in errors[:room]:
        yield _finding_line(error, error.code)
    if errors:
        yield ""

    for level, code in sorted(counts, key=lambda kind: (LEVELS.index(kind[0]), -counts[kind])):
        meaning = translated(CODES.get(code, ""))
        if fixable[level, code]:
            meaning += _("; tidy fixes {fixable:,}", fixable=fixable[level, code])
        yield joined(
            f"{counts[level, code]:6,} ",
            styled(f"{level:8}", _LOOKS[level]),
            styled(f"{code:21}", "name"),
            styled(meaning, "faint"),
        )
    yield ""


def _not_checked(unchecked: list[Unchecked], every: bool) -> Iterator[str]:
    """Give a line to each cause, with the next step and the first few things that it hid."""
    for entries in _by_cause(unchecked):
        yield styled(_cause(entries), "warning")
        # Most absent paths never were files, so naming them by default would only be noise.
        named = [entry for entry in entries if entry.kind in ("finding", "citation")]
        shown = named[:_EXAMPLES]
        if every:
            shown = [entry for entry in entries if entry.kind != "branch"]
        for entry in shown:
            target = translated(entry.target) if entry.kind == "finding" else entry.target
            yield joined("  ", styled(entry.path or "", "name"), f": {target}")
        if len(named) > len(shown):
            yield styled(_("  List them all with --all."), "faint")
    if unchecked:
        yield ""


def _by_cause(unchecked: list[Unchecked]) -> list[list[Unchecked]]:
    groups: dict[str, list[Unchecked]] = {}
    for entry in unchecked:
        groups.setdefault(entry.reason, []).append(entry)
    return list(groups.values())


def _cause(entries: list[Unchecked]) -> str:
    counts = Counter(entry.kind for entry in entries)
    parts = []
    for entry in entries:
        if entry.kind == "branch":
            parts.append(_("the commits since {revision}", revision=entry.target))
    if number := counts["finding"]:
        parts.append(counted(number, "the cause of {n} finding", "the causes of {n} findings"))
    if number := counts["citation"]:
        parts.append(counted(number, "{n} citation", "{n} citations"))
    if number := counts["path"]:
        parts.append(counted(number, "{n} absent path", "{n} absent paths"))
    if number := counts["decision"]:
        parts.append(counted(number, "{n} decision", "{n} decisions"))
    return _(
        "Could not check {what}: {reason}. {hint}",
        what=", ".join(parts),
        reason=translated(entries[0].reason),
        hint=translated(entries[0].hint),
    )


def _touched(report: Report) -> Iterator[str]:
    if not report.touched:
        return
    yield styled(_("Also about the changed files"), "strong")
    for hit in report.touched:
        relation = styled(f"{hit.relation} {hit.target}", "faint")
        yield joined(f"  {hit.title}", styled(hit.record, "name"), relation, between="  ")
    yield ""


def _totals(report: Report) -> str:
    counts = Counter(finding.level for finding in report.findings)
    if counts["error"] or counts["warning"]:
        totals = _(
            "{errors}, {warnings}.",
            errors=counted(counts["error"], "{n} error", "{n} errors"),
            warnings=counted(counts["warning"], "{n} warning", "{n} warnings"),
        )
    elif report.unchecked:
        totals = _("No problems in what could be checked.")
    else:
        totals = _("No problems found.")
    if counts["info"]:
        totals += " " + counted(counts["info"], "{n} suggestion.", "{n} suggestions.")
    if report.muted:
        totals += _(" {muted:,} muted or kept.", muted=report.muted)
    return totals
