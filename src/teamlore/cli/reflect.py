"""`reflect`."""

from collections.abc import Iterator

import click

from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.model.episode import timeline
from teamlore.sessions import reflect
from teamlore.sessions.reflect import Proposed, Reflection


@options.command("reflect")
@click.argument("transcript", required=False)
@click.option(
    "--done",
    metavar="EPISODE",
    help="Note that its lessons have been written up, so no brief mentions it.",
)
def reflect_command(transcript: str | None, done: str | None) -> None:
    """Make an episode of a conversation, by default this repository's latest.

    It holds the task, decisions, errors and what ended them, tests, commits and files. An error
    that has now been overcome twice is proposed as a record.
    """
    project = options.project()
    if done:
        name = reflect.mark_as_done(project, done)
        output.result({"reflected": name}, [_("{name} is noted as reflected on.", name=name)])
    else:
        reflection = reflect.reflect(project, transcript)
        output.result(reflection, _lines(reflection))


def _lines(reflection: Reflection) -> Iterator[str]:
    episode = reflection.episode
    yield styled(episode["task"], "strong")
    details = styled(f"{episode['outcome']} · {reflection.path}", "faint")
    yield joined(styled(episode["id"], "name"), details, between="  ")
    yield ""
    yield from timeline(episode)
    yield ""
    if reflection.skipped:
        yield counted(
            reflection.skipped,
            "{n} line was broken, and skipped.",
            "{n} lines were broken, and skipped.",
        )
    yield from _proposal_lines(reflection.proposals)


def _proposal_lines(proposals: list[Proposed]) -> Iterator[str]:
    if not proposals:
        yield styled(_("There is nothing to propose from it."), "faint")
        return
    for proposal in proposals:
        name = styled(proposal.id or "", "name")
        if proposal.state == "written":
            yield _("Proposal {id} is written: {path}", id=name, path=proposal.path)
        else:
            yield _("Proposal {id} is pending: {path}", id=name, path=proposal.path)
    if any(proposal.state != "written" for proposal in proposals):
        yield styled(_("A person decides with: teamlore review"), "faint")
