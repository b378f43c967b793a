"""Writes findings as GitHub Actions workflow commands, which a pull request shows on the line."""

import os

from teamlore.cli.styles import Styled, styled
from teamlore.model.finding import Finding


def are_wanted() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def of_findings(findings: list[Finding]) -> list[str]:
    """Annotate each error and warning, and each citation that has moved."""
    annotations = []
    for finding in findings:
        if finding.level != "info" or finding.code == "citation-moved":
            annotations.append(_of_finding(finding))
    return annotations


def of_unchecked(cause: str) -> str:
    return f"::warning title=teamlore not checked::{_escaped(cause)}"


def without_commands(line: str) -> Styled:
    """Break up `##[command]`, which the runner obeys anywhere in a line."""
    return Styled(styled(line).replace("##[", "## ["))


def _of_finding(finding: Finding) -> str:
    # The pull request shows the cited code, and often not the record.
    location = finding.code_at or f"{finding.path}:{finding.line or 1}"
    path, _, line = location.rpartition(":")
    level = "notice" if finding.level == "info" else finding.level
    properties = f"file={_escaped(path, also=':,')},line={line},title=teamlore {finding.code}"
    message = _escaped(f"{finding.path}: {finding.message}")
    return f"::{level} {properties}::{message}"


def _escaped(text: str, also: str = "") -> str:
    # The percent sign goes first, since the escapes hold one.
    for character in f"%\r\n{also}":
        text = text.replace(character, f"%{ord(character):02X}")
    return text
