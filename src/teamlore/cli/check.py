"""`check`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import complete, options, output
from teamlore.cli.styles import Styled, joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.model.finding import LEVELS, Finding
from teamlore.upkeep.check import Report, check, refuse_unknown
from teamlore.upkeep.codes import CODES
from teamlore.upkeep.scope import USUAL_DAYS
from teamlore.upkeep.unchecked import Unchecked

_LOOKS = {"error": "bad", "warning": "warning", "info": "faint"}
_SCREEN = 22
_ONE_BY_ONE = 15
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

    A file that cannot be read, a secret, and cited code that is gone are errors. More than a screenful
    is summed up by kind. On GitHub Actions each error and warning is also an annotation.
    """
    refuse_unknown(fail_on)
    report = check(options.project(), since, days, [*codes, *fail_on] if codes else ())
    is_whole = every or codes or len(report.findings) <= _ONE_BY_ONE
    lines = (
        [
            *(_listed(f, bool(every or codes)) for f in report.findings),
            *[""] * bool(report.findings),
        ]
        if is_whole
        else list(_summary(report.findings))
    )
    lines += _not_checked(report.unchecked, every)
    lines += _closing(report, bool(is_whole))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        annotated = [
            finding
            for finding in report.findings
            if finding.level != "info" or finding.code == "citation-moved"
        ]
        annotations = [_annotation(finding) for finding in annotated]
        for entries in _by_cause(report.unchecked):
            annotations.append(f"::warning title=teamlore not checked::{_escaped(_cause(entries))}")
        # The runner obeys `##[command]` anywhere in a line.
        lines = [Styled(styled(line).replace("##[", "## [")) for line in (*annotations, *lines)]
    output.result(report, lines)
    return int(
        any(
            finding.level in ("error", "warning" * strict) or finding.code in fail_on
            for finding in report.findings
        )
    )


def _listed(finding: Finding, with_key: bool) -> str:
    place = finding.path + (f":{finding.line}" if finding.line else "")
    level, name = (
        styled(finding.level, _LOOKS[finding.level]),
        finding.key if with_key else finding.code,
    )
    return joined(
        styled(place, "name"),
        ": ",
        level,
        f": {translated(finding.message)} ",
        styled(f"[{name}]", "faint"),
    )


def _summary(findings: list[Finding]) -> Iterator[str]:
    """The first errors themselves, as far as there is room, and a line for each kind."""
    counts = Counter((finding.level, finding.code) for finding in findings)
    fixable = Counter((finding.level, finding.code) for finding in findings if finding.fix)
    errors = [finding for finding in findings if finding.level == "error"][
        : max(3, (_SCREEN - 4 - len(counts)) // 2)
    ]
    yield from (*(_listed(finding, False) for finding in errors), *[""] * bool(errors))
    for level, code in sorted(counts, key=lambda kind: (LEVELS.index(kind[0]), -counts[kind])):
        fix = _("; tidy fixes {fixable:,}", fixable=fixable[level, code]) * bool(
            fixable[level, code]
        )
        meaning = styled(f"{translated(CODES.get(code, ''))}{fix}", "faint")
        yield joined(
            f"{counts[level, code]:6,} ",
            styled(f"{level:8}", _LOOKS[level]),
            styled(f"{code:21}", "name"),
            meaning,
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


def _closing(report: Report, is_whole: bool) -> Iterator[str]:
    yield from [styled(_("Also about the changed files"), "strong")] * bool(report.touched)
    for hit in report.touched:
        tie = styled(f"{hit.relation} {hit.target}", "faint")
        yield joined(f"  {hit.title}", styled(hit.record, "name"), tie, between="  ")
    yield from [""] * bool(report.touched)
    errors, warnings, notes = (
        sum(finding.level == level for finding in report.findings) for level in LEVELS
    )
    if errors or warnings:
        total = _(
            "{errors}, {warnings}.",
            errors=counted(errors, "{n} error", "{n} errors"),
            warnings=counted(warnings, "{n} warning", "{n} warnings"),
        )
    elif report.unchecked:
        total = _("No problems in what could be checked.")
    else:
        total = _("No problems found.")
    yield (
        total
        + (" " + counted(notes, "{n} suggestion.", "{n} suggestions.")) * bool(notes)
        + _(" {muted:,} muted or kept.", muted=report.muted) * bool(report.muted)
    )
    advice = [_("List one kind: teamlore check --code CODE")] * (not is_whole)
    advice += [_("Propose fixes: teamlore tidy")] * any(finding.fix for finding in report.findings)
    yield from [styled("   ".join(advice), "faint")] * bool(advice)


def _annotation(finding: Finding) -> str:
    """On the code where there is any, since that is the line that the pull request shows."""
    path, _, line = (finding.code_at or f"{finding.path}:{finding.line or 1}").rpartition(":")
    level = "notice" if finding.level == "info" else finding.level
    place = f"file={_escaped(path, ':,')},line={line},title=teamlore {finding.code}"
    return f"::{level} {place}::{_escaped(f'{finding.path}: {finding.message}')}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in f"%\r\n{also}" else c for c in text)
