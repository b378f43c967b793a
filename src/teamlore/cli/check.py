"""`check`."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import actions, check_words, complete, options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, padded, translated
from teamlore.model.finding import LEVELS, Finding
from teamlore.upkeep import check
from teamlore.upkeep.check import Report
from teamlore.upkeep.codes import CODES
from teamlore.upkeep.constraints.weakened import Weakened
from teamlore.upkeep.record_changes import RecordChange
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
# The longest action, `confirmed`, and a gap.
_ACTION_COLUMNS = 11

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


@options.command("check", more_formats=options.CHECK_FORMATS)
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
    screenful is summed up by kind. With --since, code that breaks a constraint is an error too,
    and it also lists what the change did to memory.

    `--format markdown` suits a pull request, and `--format sarif` code scanning. On GitHub Actions
    errors and warnings are also annotations, and the Markdown goes to the step summary.
    """
    chosen = output.chosen_format()
    is_on_actions = actions.is_running() and chosen in ("text", "markdown")
    outcome = check.pass_or_fail(
        options.project(),
        since=since,
        days=days,
        codes=codes,
        strict=strict,
        fail_on=fail_on,
        with_remarks=is_on_actions or chosen in options.CHECK_FORMATS,
    )
    # Low doubt needs no chore, unless it is asked for or fails the check.
    shows_low_doubt = every or strict or "citation-changed" in (*codes, *fail_on)
    if not shows_low_doubt:
        outcome = check.without_remarks_on_low_doubt(outcome)
    if is_on_actions:
        from teamlore.cli import annotations, check_markdown

        # Beside Markdown these go to stderr, which the runner reads too.
        output.say(annotations.commands(outcome))
        actions.add_to_summary(check_markdown.lines(outcome, every, shows_low_doubt))

    if chosen == "sarif":
        from teamlore.cli import sarif

        click.echo(sarif.encoded(outcome))
    elif chosen == "markdown":
        from teamlore.cli import check_markdown

        click.echo("\n".join(actions.inert(check_markdown.lines(outcome, every, shows_low_doubt))))
    else:
        lines = _lines(
            outcome.report, every, with_keys=every or bool(codes), shows_low_doubt=shows_low_doubt
        )
        output.result(outcome.report, actions.inert(lines))
    return int(outcome.has_failed)


def _lines(report: Report, every: bool, with_keys: bool, shows_low_doubt: bool) -> Iterator[str]:
    yield from _weakened(report.weakened)
    if not shows_low_doubt:
        report, low_doubt = check_words.with_low_doubt_summed_up(report)
        if low_doubt:
            yield styled(f"{low_doubt} [citation-changed]", "faint")
    is_summed_up = not with_keys and len(report.findings) > _MOST_LISTED
    if is_summed_up:
        yield from _summary(report.findings)
    elif report.findings:
        for finding in report.findings:
            yield _finding_line(finding, finding.key if with_keys else finding.code)
        yield ""
    yield from _not_checked(report.unchecked, every)
    yield from _changes(report.changes, every)
    yield from _touched(report)
    yield check_words.totals(report)

    advice = []
    if is_summed_up:
        advice.append(_("List one kind: teamlore check --code CODE"))
    if any(finding.fix for finding in report.findings):
        advice.append(_("Propose fixes: teamlore tidy"))
    if advice:
        yield styled("   ".join(advice), "faint")


def _weakened(weakened: list[Weakened]) -> Iterator[str]:
    if not weakened:
        return
    yield styled(check_words.weakened_heading(), "warning")
    for one in weakened:
        yield joined(f"  {one.title}", styled(one.record or one.path, "name"), between="  ")
        yield styled(f"    {translated(one.message)}")
    yield ""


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
    for entries in check_words.by_cause(unchecked):
        yield styled(check_words.cause(entries), "warning")
        # Most absent paths never were files, so naming them by default would only be noise.
        named = [entry for entry in entries if entry.kind in ("finding", "citation", "constraint")]
        shown = named[:_EXAMPLES]
        if every:
            shown = [entry for entry in entries if entry.kind != "branch"]
        for entry in shown:
            target = translated(entry.target) if entry.kind == "finding" else entry.target
            said = "" if entry.kind == "constraint" else f": {target}"
            yield joined("  ", styled(entry.path or "", "name"), said)
        if len(named) > len(shown):
            yield styled(_("  List them all with --all."), "faint")
    if unchecked:
        yield ""


def _changes(changes: list[RecordChange], every: bool) -> Iterator[str]:
    if not changes:
        return
    shown = changes
    if not every:
        shown = check_words.first_changes(changes, _MOST_LISTED)
    yield styled(_("Changes to memory"), "strong")
    for change in shown:
        title = styled(change.title)
        if change.is_urgent:
            title = joined(styled(f"{change.severity}: ", "bad"), title)
        yield joined(
            joined("  ", padded(check_words.action(change), _ACTION_COLUMNS), title),
            styled(change.record or "", "name"),
            styled(check_words.circumstances(change), "faint"),
            between="  ",
        )
    if len(changes) > len(shown):
        yield styled("  " + check_words.more(len(changes) - len(shown)), "faint")
    yield ""


def _touched(report: Report) -> Iterator[str]:
    if not report.touched:
        return
    yield styled(_("Also about the changed files"), "strong")
    for hit in report.touched:
        relation = styled(f"{hit.relation} {hit.target}", "faint")
        yield joined(f"  {hit.title}", styled(hit.record, "name"), relation, between="  ")
    yield ""
