"""`undo`."""

from collections.abc import Iterator

import click

from teamlore.cli import ask, options, output
from teamlore.cli import preview as show
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Change
from teamlore.proposals import diffs, undo
from teamlore.proposals.undo import Undone


@options.command("undo")
@click.argument("name", metavar="[CHANGE]", required=False)
@options.yes
def undo_command(name: str | None, yes: bool) -> None:
    """Take back a change, by default this checkout's last.

    CHANGE is the id that accepting printed, or the proposal's id. The files get their exact bytes back,
    unless they were edited since. A change that is already committed is reversed by a new proposal.
    The id of a rejected proposal puts it back in the inbox.
    """
    project = options.project()
    target = undo.find(project, name)
    if isinstance(target, Change) and not yes:
        reversal = undo.reversal(project, target)
        if ask.has_person():
            output.say(
                [
                    styled(
                        _("Undo {kind}: {title}", kind=target.kind, title=target.title), "strong"
                    ),
                    *show.diffs(diffs.of_changes(reversal)),
                    "",
                ]
            )
        if not (ask.has_person() and ask.confirm(_("Undo it?"))):
            hint = Message("A person confirms with: teamlore undo {record} --yes", record=target.id)
            raise TeamloreError(
                "not-confirmed",
                Message("Nobody said yes, so “{title}” stays as it is.", title=target.title),
                hint,
            )
    undone = undo.undo(project, target)
    output.result(undone, _lines(undone))


def _lines(undone: Undone) -> Iterator[str]:
    if undone.state == "undone":
        yield joined(styled(_("Undone"), "good"), f": {undone.title}")
        yield from (f"  {path}" for path in undone.paths)
        yield from [
            styled(_("Redo it with: teamlore undo {change}", change=undone.change), "faint")
        ] * bool(undone.change)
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
        yield styled(
            _("Apply it with: teamlore accept {proposal}", proposal=undone.proposal), "faint"
        )
