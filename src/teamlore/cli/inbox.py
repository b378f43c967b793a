"""`inbox`."""

from collections.abc import Iterator

from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.proposals.inbox import Pending, inbox


@options.command("inbox")
@options.everywhere
def inbox_command(everywhere: bool) -> None:
    """List the proposals that wait for a person."""
    project = options.project()
    pending = inbox(project, everywhere)
    elsewhere = len(inbox(project, everywhere=True)) - len(pending)
    output.result({"proposals": pending}, _lines(pending, elsewhere, everywhere))


def _lines(pending: list[Pending], elsewhere: int, everywhere: bool) -> Iterator[str]:
    for proposal in pending:
        origin_parts = (proposal.by, proposal.branch, proposal.at[:10])
        origin = " · ".join(part for part in origin_parts if part)
        yield joined(
            styled(proposal.id, "name"),
            f"{proposal.kind:7}",
            proposal.title,
            styled(origin, "faint"),
            between="  ",
        )
    if pending:
        yield ""
        yield counted(
            len(pending),
            "{n} proposal pending. Decide with: {command}",
            "{n} proposals pending. Decide with: {command}",
            command="teamlore review --all" if everywhere else "teamlore review",
        )
    else:
        yield _("The inbox is empty.")
    if elsewhere > 0:
        yield _("{elsewhere} more in other worktrees: teamlore inbox --all", elsewhere=elsewhere)
