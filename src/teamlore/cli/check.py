"""`check`."""

import os
from collections.abc import Iterator

import click

from teamlore.cli import options, output
from teamlore.cli.output import count, joined, styled
from teamlore.model.finding import Finding
from teamlore.ops.check import Report, check

_LOOKS = {"error": "bad", "warning": "warning", "info": "faint"}


@options.command("check")
@click.option(
    "--since", metavar="REF", help="Only what has changed since the branch left REF, uncommitted work included."
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def check_command(since: str | None, strict: bool) -> int:
    """Report what needs attention. Exit status 1 means errors.

    A file that cannot be read and cited code that is gone are errors. Cited code that has changed
    and a path that is gone are warnings. On GitHub Actions each finding is also an annotation.
    """
    report = check(options.project(), since)
    lines = list(_lines(report))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        # The runner obeys `##[command]` anywhere in a line.
        lines = [
            output.Styled(styled(line).replace("##[", "## [")) for line in (*map(_annotation, report.findings), *lines)
        ]
    output.result(report, lines)
    return int(any(finding.level in ("error", "warning" * strict) for finding in report.findings))


def _lines(report: Report) -> Iterator[str]:
    for finding in report.findings:
        place = finding.path + (f":{finding.line}" if finding.line else "")
        level = styled(finding.level, _LOOKS[finding.level])
        yield joined(styled(place, "name"), ": ", level, f": {finding.message} ", styled(f"[{finding.code}]", "faint"))
    if report.touched:
        yield from [""] * bool(report.findings)
        yield styled("Also about the changed files", "strong")
    for hit in report.touched:
        yield joined(
            f"  {hit.title}", styled(hit.record, "name"), styled(f"{hit.relation} {hit.target}", "faint"), between="  "
        )
    errors, warnings = (sum(finding.level == level for finding in report.findings) for level in ("error", "warning"))
    yield from [""] * bool(report.findings or report.touched)
    yield f"{count(errors, 'error')}, {count(warnings, 'warning')}." if errors or warnings else "No problems found."


def _annotation(finding: Finding) -> str:
    """On the code where there is any, since that is the line that the pull request shows."""
    path, _, line = (finding.code_at or f"{finding.path}:{finding.line or 1}").rpartition(":")
    level = "notice" if finding.level == "info" else finding.level
    place = f"file={_escaped(path, ':,')},line={line},title=teamlore {finding.code}"
    return f"::{level} {place}::{_escaped(f'{finding.path}: {finding.message}')}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in f"%\r\n{also}" else c for c in text)
