"""The runner of GitHub Actions: its step summary, and the lines of output that it would obey."""

import os
import sys
from collections.abc import Iterable, Iterator

import click

from teamlore.cli import output
from teamlore.cli.styles import Styled, styled
from teamlore.cli.words import _

# GitHub drops a step's whole summary if it is over 1 MiB. This leaves room for a closing line.
_SUMMARY_BYTES = 1_000_000


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(lines: Iterable[str]) -> Iterator[str]:
    """On Actions, break up what the runner would take for a command.

    That is `::` at the start of a line, even after spaces, and `##[` anywhere.
    """
    for line in lines:
        if not is_running():
            yield line
            continue
        text = without_old_commands(styled(line))
        if click.unstyle(text).lstrip().startswith("::"):
            text = text.replace("::", ": :", 1)
        yield Styled(text)


def without_old_commands(text: str) -> str:
    return text.replace("##[", "## [")


def add_to_summary(lines: Iterable[str]) -> None:
    """Append Markdown to the step's summary. A failure is said, but does not fail the check."""
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path or _is_standard_output(path):
        return
    try:
        with open(path, "ab") as summary:
            for line in lines:
                data = f"{line}\n".encode(errors="replace")
                if summary.tell() + len(data) > _SUMMARY_BYTES:
                    closing = _("The rest does not fit in a summary. See the step's log.")
                    summary.write(f"\n{closing}\n".encode())
                    break
                summary.write(data)
            summary.write(b"\n")
    except OSError as error:
        output.note(_("Could not write the step summary: {reason}.", reason=error.strerror))


def _is_standard_output(path: str) -> bool:
    """Say whether the workflow already sends the output there, which would put it in twice."""
    try:
        return os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False
