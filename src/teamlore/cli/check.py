"""`check`."""

from collections.abc import Iterator

import click

from teamlore.cli import options, output
from teamlore.cli.output import count, joined, styled
from teamlore.model.finding import Finding
from teamlore.ops.check import check


@options.command("check")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def check_command(strict: bool) -> int:
    """Report what needs attention. Exit status 1 means errors."""
    findings = check(options.project())
    output.result({"findings": findings}, _lines(findings))
    return int(any(strict or finding.level == "error" for finding in findings))


def _lines(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        place = finding.path + (f":{finding.line}" if finding.line else "")
        level = styled(finding.level, "bad" if finding.level == "error" else "warning")
        yield joined(styled(place, "name"), ": ", level, f": {finding.message} ", styled(f"[{finding.code}]", "faint"))
    errors = sum(finding.level == "error" for finding in findings)
    if findings:
        yield ""
    yield (
        f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}." if findings else "No problems found."
    )
