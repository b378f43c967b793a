"""`undo`."""

from collections.abc import Iterator

import click

from teamlore.cli import ask, options, output, preview
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change
from teamlore.proposals import undo
from teamlore.proposals.review import file_diffs
from teamlore.proposals.undo import Undone
from teamlore.system.project import Project


@options.command("undo")
@click.argument("name", metavar="[CHANGE]", required=False)
@options.yes
def undo_command(name: str | None, yes: bool) -> None:
    """Take back a decision, by default this checkout's last accept or rejection.

    CHANGE is the id that accepting printed, or the proposal's id. The files get their exact bytes
    back, unless they were edited since. A change that is already committed is reversed by a new
    proposal. The id of a rejected proposal puts it back in the inbox. Each further undo goes one
    decision further back.
    """
    project = options.project()
    target = undo.find(project, name)
    if isinstance(target, Change) and not yes:
        _ask_first(project, target)
    undone = undo.undo(project, target)
    lines = list(_lines(undone))
    awaits_a_reversal = isinstance(target, Change) and undone.state == "pending"
    if not name and not awaits_a_reversal:
        lines += _next_in_line(project)
    output.result(undone, lines)


def _next_in_line(project: Project) -> Iterator[str]:
    """Name what one more undo would take back, since a batch goes one proposal at a time."""
    decision = undo.next_in_line(project)
    if isinstance(decision, Change):
        yield styled(_("Another undo takes back: {title}", title=decision.title), "faint")
    elif decision:
        line = _("Another undo takes back the rejection of: {title}", title=decision.title)
        yield styled(line, "faint")


def _ask_first(project: Project, change: Change) -> None:
    """Show what would be taken back, and raise unless a person says yes."""
    reversal = undo.reversal(project, change)
    if ask.has_person():
        heading = _("Undo {kind}: {title}", kind=change.kind, title=change.title)
        diff_lines = preview.diffs(file_diffs.of_changes(reversal))
        output.say([styled(heading, "strong"), *diff_lines, ""])
        if ask.confirm(_("Undo it?")):
            return
    message = Message("Nobody said yes, so “{title}” stays as it is.", title=change.title)
    hint = Message("A person confirms with: teamlore undo {change} --yes", change=change.id)
    raise TeamloreError("not-confirmed", message, hint)


def _lines(undone: Undone) -> Iterator[str]:
    if undone.state == "undone":
        yield joined(styled(_("Undone"), "good"), f": {undone.title}")
        for path in undone.paths:
            yield f"  {path}"
        if undone.change:
            yield styled(_("Redo it with: teamlore undo {change}", change=undone.change), "faint")
    elif undone.proposal == undone.undoes:
        yield _(
            "Proposal {proposal} is back in the inbox: {title}",
            proposal=undone.proposal,
            title=undone.title,
        )
    else:
        yield _(
            "That change is already committed, so its reversal is pending as proposal {proposal}.",
            proposal=undone.proposal,
        )
        next_step = _("Apply it with: teamlore accept {proposal}", proposal=undone.proposal)
        yield styled(next_step, "faint")
