"""`accept` and `reject`."""

from collections.abc import Iterable, Iterator, Sequence

import click

from teamlore.cli import ask, complete, options, output
from teamlore.cli import preview as show
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, translated
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import accept, inbox, preview, reject
from teamlore.proposals.accept import Accepted, Verdicts
from teamlore.system.project import Project

ids = click.argument(
    "ids", metavar="ID...", shell_complete=complete.proposals, nargs=-1, required=True
)


@options.command("accept")
@ids
@options.yes
def accept_command(ids: Sequence[str], yes: bool) -> int:
    """Accept proposals by id.

    Without --yes it shows each one and asks. A proposal that no longer fits its file stays pending,
    the others go ahead, and the exit status is 1.
    """
    project = options.project()
    verdicts = accept.accept(project, agreed(project, inbox.with_ids(project, ids), yes))
    output.result(verdicts, lines(verdicts))
    warn(verdicts.warnings)
    return 1 if verdicts.conflicts else 0


@options.command("reject")
@ids
def reject_command(ids: Sequence[str]) -> None:
    """Reject proposals by id. The same text is not asked again."""
    rejected = reject.reject(options.project(), ids)
    data = [{"proposal": proposal.id, "title": proposal.title} for proposal in rejected]
    output.result({"rejected": data}, map(rejection, rejected))


def agreed(
    project: Project, proposals: list[Proposal], yes: bool, no_rejects: bool = False
) -> list[Proposal]:
    """Those that the person says yes to. Raises if there are none."""
    if yes:
        return proposals
    chosen = []
    for proposal in proposals if ask.has_person() else ():
        output.say([*show.proposal(preview.preview(project, proposal)), ""])
        if answer := ask.confirm(_("Accept it?")):
            chosen.append(proposal)
        elif answer is False and no_rejects:
            reject.reject(project, [proposal.id])
            hint = Message(
                "To put it in the inbox after all: teamlore undo {record}", record=proposal.id
            )
            raise TeamloreError(
                "not-confirmed", Message("You said no, so nothing was added."), hint
            )
    if not chosen:
        names = " ".join(proposal.id for proposal in proposals)
        hint = Message(
            "A person decides with `teamlore review`, or with: teamlore accept {names} --yes",
            names=names,
        )
        raise TeamloreError(
            "not-confirmed",
            Message("Nobody said yes, so {names} stays pending.", names=names),
            hint,
        )
    return chosen


def lines(verdicts: Verdicts) -> Iterator[str]:
    for done in verdicts.accepted:
        yield from receipt(done)
    for refusal in verdicts.conflicts:
        yield joined(
            styled(_("Not accepted") if refusal.stays_pending else _("Not finished"), "bad"),
            f" {refusal.proposal}: {translated(refusal.message)} {translated(refusal.hint)}",
        )


def receipt(done: Accepted) -> Iterator[str]:
    place = done.record if done.reach != "project" else done.path
    yield joined(styled(_("Accepted"), "good"), f" {done.kind}: {place}")
    if done.push:
        yield _(
            "  It is on a branch. Push that and open a pull request; it is served once it is merged and synced."
        )
        yield f"  {done.push}"
    elif done.kind == "union":
        yield styled(
            _(
                "  Finish the merge with `git add`, or take it back with: teamlore undo {change}",
                change=done.change,
            ),
            "faint",
        )
    elif done.reach == "personal":
        yield styled(
            _("  Only you have it. Take it back with: teamlore undo {change}", change=done.change),
            "faint",
        )
    else:
        yield styled(
            _(
                "  Commit it to share it, or take it back with: teamlore undo {change}",
                change=done.change,
            ),
            "faint",
        )


def rejection(proposal: Proposal) -> str:
    undo = styled(_("  (take it back with: teamlore undo {id})", id=proposal.id), "faint")
    return joined(styled(_("Rejected"), "bad"), f" {proposal.title}", undo)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        output.note(translated(warning))
