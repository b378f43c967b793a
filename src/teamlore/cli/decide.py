"""`accept` and `reject`."""

from collections.abc import Iterable, Iterator, Sequence

import click

from teamlore.cli import ask, complete, options, output, preview
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.constraints.trial import Trial
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import accept, inbox, reject
from teamlore.proposals.accept import Accepted, Refusal, Verdicts
from teamlore.proposals.review.preview import preview_of
from teamlore.system.project import Project

_proposal_ids = click.argument(
    "ids", metavar="ID...", shell_complete=complete.proposals, nargs=-1, required=True
)


@options.command("accept")
@_proposal_ids
@options.yes
def accept_command(ids: Sequence[str], yes: bool) -> int:
    """Accept proposals by id.

    Without --yes it shows each one and asks. A proposal that no longer fits its file stays pending,
    the others go ahead, and the exit status is 1.
    """
    project = options.project()
    proposals = inbox.load_all(project, ids)
    agreed = [proposal for proposal in proposals if yes or ask_about(project, proposal)]
    if not agreed:
        raise nobody_agreed(proposals)

    verdicts = accept.accept(project, agreed)
    output.result(verdicts, verdict_lines(verdicts))
    warn(verdicts.warnings)
    if verdicts.conflicts:
        return 1
    return 0


@options.command("reject")
@_proposal_ids
def reject_command(ids: Sequence[str]) -> None:
    """Reject proposals by id. The same text is not asked again."""
    rejected = reject.reject(options.project(), ids)
    summaries = [summary(proposal) for proposal in rejected]
    output.result({"rejected": summaries}, [rejected_line(proposal) for proposal in rejected])


def ask_about(project: Project, proposal: Proposal, tried: Sequence[Trial] = ()) -> bool | None:
    """Show the proposal and return the person's yes or no, or None if there is neither."""
    if not ask.has_person():
        return None
    output.say([*preview.lines(preview_of(project, proposal, tried)), ""])
    return ask.confirm(_("Accept it?"))


def nobody_agreed(proposals: Sequence[Proposal]) -> TeamloreError:
    ids = " ".join(proposal.id for proposal in proposals)
    message = Message("Nobody said yes, so {ids} stays pending.", ids=ids)
    hint = Message(
        "A person decides with `teamlore review`, or with: teamlore accept {ids} --yes", ids=ids
    )
    return TeamloreError("not-confirmed", message, hint)


def summary(proposal: Proposal) -> dict[str, str]:
    """Return the JSON for a proposal that was rejected or skipped."""
    return {"proposal": proposal.id, "title": proposal.title}


def verdict_lines(verdicts: Verdicts) -> Iterator[str]:
    for accepted in verdicts.accepted:
        yield from accepted_lines(accepted)
    for refusal in verdicts.conflicts:
        yield _refusal_line(refusal)


def accepted_lines(accepted: Accepted) -> Iterator[str]:
    place = accepted.path if accepted.reach == "project" else accepted.record
    place = place_or_count(place, accepted.confirms)
    yield joined(styled(_("Accepted"), "good"), f" {accepted.kind}: {place}")
    yield from confirmed_lines(accepted.confirms)
    if accepted.push:
        yield _(
            "  It is on a branch. Push that and open a pull request;"
            " it is served once it is merged and synced."
        )
        yield f"  {accepted.push}"
    else:
        yield styled(_next_step(accepted), "faint")


def place_or_count(place: str, confirms: Sequence[str]) -> str:
    """Return what a receipt names. One file does not stand for a confirmation of several."""
    if len(confirms) > 1:
        return counted(len(confirms), "{n} record", "{n} records")
    return place


def confirmed_lines(confirms: Sequence[str]) -> Iterator[str]:
    if len(confirms) > 1:
        for record_id in confirms:
            yield joined("  ", styled(record_id, "name"))


def _next_step(accepted: Accepted) -> str:
    change = accepted.change
    if accepted.kind == "union":
        return _(
            "  Finish the merge with `git add`, or take it back with: teamlore undo {change}",
            change=change,
        )
    if accepted.reach == "personal":
        return _("  Only you have it. Take it back with: teamlore undo {change}", change=change)
    return _("  Commit it to share it, or take it back with: teamlore undo {change}", change=change)


def _refusal_line(refusal: Refusal) -> str:
    label = _("Not accepted") if refusal.stays_pending else _("Not finished")
    name = f"{refusal.proposal} ({refusal.kind} “{refusal.title}”)"
    explanation = f"{translated(refusal.message)} {translated(refusal.hint)}"
    return joined(styled(label, "bad"), f" {name}: {explanation}")


def rejected_line(proposal: Proposal) -> str:
    undo_hint = _("  (take it back with: teamlore undo {id})", id=proposal.id)
    return joined(styled(_("Rejected"), "bad"), f" {proposal.title}", styled(undo_hint, "faint"))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        output.note(translated(warning))
