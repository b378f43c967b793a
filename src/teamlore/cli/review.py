"""`review`: one proposal at a time, one key for each decision."""

import os
import tempfile
from dataclasses import dataclass, field

import click

from teamlore.cli import ask, decide, options, output
from teamlore.cli.ask import Choice
from teamlore.cli.preview import lines as preview_lines
from teamlore.cli.words import _
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.proposals import accept, inbox, reject
from teamlore.proposals.accept import Accepted, Refusal
from teamlore.proposals.review import choices, deletion, revise
from teamlore.proposals.review.preview import Preview, preview_of
from teamlore.system.project import Project
from teamlore.system.text import decode

_ACCEPT = "a"
_EDIT = "e"
_SKIP = "s"
_REJECT = "r"
_SIGHTING = "o"
_CITE = "c"
_DELETE = "d"
_QUIT = "q"


@dataclass
class Tally:
    """What a review has decided so far. Each attribute is a JSON field."""

    accepted: list[Accepted] = field(default_factory=list)
    conflicts: list[Refusal] = field(default_factory=list)
    rejected: list[dict[str, str]] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)


@options.command("review")
@options.everywhere
def review_command(everywhere: bool) -> None:
    """Decide on each pending proposal with one key.

    a accepts, e edits in $EDITOR, s skips, r rejects and q quits. A digit makes the proposal
    replace that one of the closest records, o counts it as a sighting of one that nearly says the
    same, and c cites the code that it mentions. Where tidy would retire a team-memory record,
    d deletes it instead, after a backup.
    Without a terminal the choices are numbered and read as lines.
    """
    project = options.project()
    waiting = inbox.inbox(project, everywhere)
    tally = Tally()
    for number, pending in enumerate(waiting, 1):
        try:
            proposal = inbox.load(project, pending.id)
            position = f"[{number}/{len(waiting)}]"
            key, proposal = _ask_until_decided(project, proposal, position, is_first=number == 1)
            if key == _QUIT:
                break
            _carry_out(project, proposal, key, tally)
        except TeamloreError as error:
            output.error(error)
        except KeyboardInterrupt:
            output.say([""])
            break
        finally:
            output.say([""])

    left = inbox.inbox(project, everywhere)
    summary = _summary(tally, len(left)) if waiting else _("The inbox is empty.")
    output.result({**vars(tally), "proposals": left}, [summary])


def _ask_until_decided(
    project: Project, proposal: Proposal, position: str, is_first: bool
) -> tuple[str, Proposal]:
    """Let the person revise the proposal. Return their last key, and the version that it is for."""
    unsaved_text = None
    while True:
        preview = preview_of(project, proposal)
        output.say([*preview_lines(preview, position), ""])
        if unsaved_text is not None:
            output.note(_("Your edit is not in the text above. Choose edit to go on with it."))
        if not is_first:
            ask.forget_keys()
        is_first = False

        key = ask.choose(_menu(project, preview)) or _QUIT
        if key in (_ACCEPT, _SKIP, _REJECT, _QUIT):
            return key, proposal
        try:
            if key == _EDIT:
                unsaved_text = _open_editor(project, proposal, unsaved_text)
                proposal = revise.rewrite(project, proposal, unsaved_text)
                unsaved_text = None
            else:
                proposal = _revise(project, preview, key)
        except TeamloreError as error:
            output.error(error)
        output.say([""])


def _revise(project: Project, preview: Preview, key: str) -> Proposal:
    proposal = preview.proposal
    offered = choices.on_offer(project, preview)
    if key == _DELETE:
        return deletion.delete_instead(project, proposal)
    if key == _SIGHTING and offered.sighting_of:
        return revise.count_as_sighting(project, proposal, offered.sighting_of)
    if key == _CITE:
        return revise.add_references(project, proposal, cites=offered.citable)
    replaced_id = offered.replaceable[int(key) - 1]
    return revise.add_references(project, proposal, supersedes=[replaced_id])


def _carry_out(project: Project, proposal: Proposal, key: str, tally: Tally) -> None:
    if key == _ACCEPT:
        verdicts = accept.accept(project, [proposal])
        output.say(decide.verdict_lines(verdicts))
        decide.warn(verdicts.warnings)
        tally.accepted += verdicts.accepted
        tally.conflicts += verdicts.conflicts
    elif key == _REJECT:
        (rejected,) = reject.reject(project, [proposal.id])
        output.say([decide.rejected_line(rejected)])
        tally.rejected.append(decide.summary(proposal))
    else:
        tally.skipped.append(decide.summary(proposal))


def _menu(project: Project, preview: Preview) -> list[Choice]:
    accept_words: tuple[str, ...] = ("accept", "save")
    reject_words: tuple[str, ...] = ("reject",)
    if preview.proposal.kind == "retire":
        accept_words = ("accept", "delete", "retire")
        reject_words = ("reject", "keep")
    # These four are always listed, so that a number means the same for every proposal.
    menu = [
        Choice(_ACCEPT, _("accept"), accept_words),
        Choice(_EDIT, _("edit"), ("edit",)),
        Choice(_SKIP, _("skip"), ("skip",)),
        Choice(_REJECT, _("reject"), reject_words),
    ]

    offered = choices.on_offer(project, preview)
    numbers = {hit.id: number for number, hit in enumerate(preview.closest, 1)}
    for record_id in offered.replaceable:
        number = numbers[record_id]
        menu.append(Choice(str(number), _("replace #{number}", number=number)))
    if offered.sighting_of:
        label = _("count as a sighting of #{number}", number=numbers[offered.sighting_of])
        menu.append(Choice(_SIGHTING, label, ("observe", "sighting")))
    if offered.citable:
        menu.append(Choice(_CITE, _("cite"), ("cite",)))
    if offered.can_delete:
        menu.append(Choice(_DELETE, _("delete instead"), ("delete",)))
    menu.append(Choice(_QUIT, _("quit"), ("quit",)))
    return menu


def _open_editor(project: Project, proposal: Proposal, unsaved_text: str | None) -> str:
    """Return what the person saves. They go on from their last edit, if that was refused."""
    text = unsaved_text
    if text is None:
        text = revise.editable_text(project, proposal)
    with tempfile.TemporaryDirectory(prefix="teamlore-") as folder:
        location = os.path.join(folder, "record.md")
        with open(location, "wb") as file:
            file.write(text.encode())
        try:
            click.edit(filename=location)
            with open(location, "rb") as saved:
                return decode(saved.read())
        except (click.ClickException, OSError) as error:
            message = Message("The editor did not finish: {error}.", error=error)
            hint = Message("Set EDITOR to a command that waits until you close the file.")
            raise TeamloreError("editor-failed", message, hint) from None


def _summary(tally: Tally, left: int) -> str:
    counts = _(
        "{accepted} accepted, {rejected} rejected, {skipped} skipped",
        accepted=len(tally.accepted),
        rejected=len(tally.rejected),
        skipped=len(tally.skipped),
    )
    return _("{counts}; {left} still pending.", counts=counts, left=left)
