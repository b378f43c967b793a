"""`purge`."""

import sys
from collections.abc import Iterator

import click

from teamlore.cli import ask, options, output
from teamlore.cli.styles import styled
from teamlore.cli.words import _, counted
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.upkeep import purge
from teamlore.upkeep.purge import Purged


@options.command("purge")
@click.option(
    "--stdin", "reads_stdin", is_flag=True, help="Also purge each line of the standard input."
)
@options.yes
def purge_command(reads_stdin: bool, yes: bool) -> int:
    """Take secrets out of this clone's local state, once no record holds them.

    Each secret in an old version of a record becomes [redacted] in the journal, the inbox, the
    rejections, backups, episodes and events. The caches are deleted. Records and commits are not
    changed. The exit status is 1 if a file still holds a secret.
    """
    project = options.project()
    if not yes and not _is_agreed():
        hint = Message("A person confirms with: teamlore purge --yes")
        raise TeamloreError(
            "not-confirmed", Message("Nobody said yes, so nothing was purged."), hint
        )
    named = []
    if reads_stdin:
        if sys.stdin.isatty():
            output.note(_("Type each secret on a line of its own, and then end the input."))
        named = [line.strip() for line in sys.stdin if line.strip()]
    purged = purge.purge(project, named)
    output.result(purged, _lines(purged))
    if purged.left:
        return 1
    return 0


def _is_agreed() -> bool:
    question = _("Redact secrets in the local state? No undo can bring them back.")
    return ask.has_person() and bool(ask.confirm(question))


def _lines(purged: Purged) -> Iterator[str]:
    if purged.cleaned:
        yield counted(
            len(purged.cleaned),
            "Redacted {n} file, and deleted the caches.",
            "Redacted {n} files, and deleted the caches.",
        )
    else:
        yield _("Redacted nothing, and deleted the caches.")
    if purged.left:
        yield styled(_("A secret is still in these. Take it out, and purge again:"), "warning")
        for path in purged.left:
            yield f"  {path}"
    else:
        yield styled(_("Commits keep what they had, so change any real credential."), "faint")
