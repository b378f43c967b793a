"""`review`: one proposal at a time, one key for each decision."""

import os
import tempfile
from dataclasses import dataclass, field

import click

from teamlore.cli import ask, decide, options, output
from teamlore.cli import preview as show
from teamlore.cli.ask import Choice
from teamlore.cli.words import _
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft
from teamlore.proposals import accept, inbox, preview, reject, reviewer_edits
from teamlore.proposals.accept import Accepted, Refusal
from teamlore.proposals.preview import Preview
from teamlore.system.project import Project
from teamlore.system.text import decode


@dataclass
class Tally:
    accepted: list[Accepted] = field(default_factory=list)
    conflicts: list[Refusal] = field(default_factory=list)
    rejected: list[dict[str, str]] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)


@options.command("review")
@options.everywhere
def review_command(everywhere: bool) -> None:
    """Decide on each pending proposal with one key.

    a accepts, e edits in $EDITOR, s skips, r rejects and q quits. A digit makes the proposal replace
    that one of the closest records, o counts it as a sighting of one that nearly says the same, and
    c cites the code that it mentions.
    Without a terminal the choices are numbered and read as lines.
    """
    project = options.project()
    waiting, tally = inbox.inbox(project, everywhere), Tally()
    for number, pending in enumerate(waiting, 1):
        try:
            (proposal,) = inbox.with_ids(project, [pending.id])
            if not _decide(
                project, proposal, f"[{number}/{len(waiting)}]", tally, is_first=number == 1
            ):
                break
        except TeamloreError as error:
            output.error(error)
        except KeyboardInterrupt:
            output.say([""])
            break
        finally:
            output.say([""])
    left = inbox.inbox(project, everywhere)
    counts = _(
        "{accepted} accepted, {rejected} rejected, {skipped} skipped",
        accepted=len(tally.accepted),
        rejected=len(tally.rejected),
        skipped=len(tally.skipped),
    )
    summary = (
        _("{counts}; {left} still pending.", counts=counts, left=len(left))
        if waiting
        else _("The inbox is empty.")
    )
    output.result({**vars(tally), "proposals": left}, [summary])


def _decide(project: Project, proposal: Proposal, place: str, tally: Tally, is_first: bool) -> bool:
    """False when the person quits."""
    unsaved = None
    while True:
        shown = preview.preview(project, proposal)
        output.say([*show.proposal(shown, place), ""])
        if unsaved is not None:
            output.note(_("Your edit is not in the text above. Choose edit to go on with it."))
        if not is_first:
            ask.forget_keys()
        key, is_first = ask.choose(_choices(shown)), False
        item = {"proposal": proposal.id, "title": proposal.title}
        if key in (None, "q"):
            return False
        if key == "s":
            tally.skipped.append(item)
        elif key == "r":
            output.say(map(decide.rejection, reject.reject(project, [proposal.id])))
            tally.rejected.append(item)
        elif key == "a":
            verdicts = accept.accept(project, [proposal])
            output.say(decide.lines(verdicts))
            decide.warn(verdicts.warnings)
            tally.accepted += verdicts.accepted
            tally.conflicts += verdicts.conflicts
        if key in ("s", "r", "a"):
            return True
        try:
            if key == "e":
                unsaved = _edited(
                    reviewer_edits.text_of(project, proposal) if unsaved is None else unsaved
                )
                proposal, unsaved = reviewer_edits.rewrite(project, proposal, unsaved), None
            elif key == "o" and shown.sighting_of:
                proposal = reviewer_edits.as_sighting(project, proposal, shown.sighting_of)
            elif key == "c":
                proposal = reviewer_edits.amend(
                    project, proposal, Draft(cites=shown.suggested_cites)
                )
            else:
                proposal = reviewer_edits.amend(
                    project, proposal, Draft(supersedes=[shown.closest[int(key) - 1].id])
                )
        except TeamloreError as error:
            output.error(error)
        output.say([""])


def _choices(shown: Preview) -> list[Choice]:
    # The first four keep their places, so that a number means the same for every proposal.
    yes, no = (
        (("delete", "retire"), ("keep",)) if shown.proposal.kind == "retire" else (("save",), ())
    )
    choices = [
        Choice("a", _("accept"), ("accept", *yes)),
        Choice("e", _("edit"), ("edit",)),
        Choice("s", _("skip"), ("skip",)),
        Choice("r", _("reject"), ("reject", *no)),
    ]
    if reviewer_edits.can_revise(shown.proposal):
        choices += [
            Choice(str(number), _("replace #{number}", number=number))
            for number in range(1, len(shown.closest) + 1)
        ]
    if shown.sighting_of:
        number = [hit.id for hit in shown.closest].index(shown.sighting_of) + 1
        choices.append(
            Choice(
                "o", _("count as a sighting of #{number}", number=number), ("observe", "sighting")
            )
        )
    if shown.suggested_cites:
        choices.append(Choice("c", _("cite"), ("cite",)))
    return [*choices, Choice("q", _("quit"), ("quit",))]


def _edited(text: str) -> str:
    with tempfile.TemporaryDirectory(prefix="teamlore-") as folder:
        location = os.path.join(folder, "record.md")
        with open(location, "wb") as file:
            file.write(text.encode())
        try:
            click.edit(filename=location)
            with open(location, "rb") as saved:
                return decode(saved.read())
        except (click.ClickException, OSError) as error:
            hint = Message("Set EDITOR to a command that waits until you close the file.")
            raise TeamloreError(
                "editor-failed", Message("The editor did not finish: {error}.", error=error), hint
            ) from None
