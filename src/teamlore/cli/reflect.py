"""`reflect`."""

from collections.abc import Iterator

import click

from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.model.episode import timeline
from teamlore.sessions import reflect


@options.command("reflect")
@click.argument("transcript", required=False)
@click.option(
    "--done",
    metavar="EPISODE",
    help="Note that its lessons have been written up, so no brief mentions it.",
)
def reflect_command(transcript: str | None, done: str | None) -> None:
    """Make an episode of a conversation, by default this repository's latest.

    It holds the task, decisions, errors and what ended them, tests, commits and files. An error that has
    now been overcome twice is proposed as a record.
    """
    project = options.project()
    if done:
        name = reflect.mark_as_done(project, done)
        return output.result(
            {"reflected": name}, [_("{name} is noted as reflected on.", name=name)]
        )
    reflect.catch_up(project)
    made = reflect.reflect(project, transcript)
    return output.result(made, _lines(made))


def _lines(made: reflect.Reflection) -> Iterator[str]:
    episode = made.episode
    yield styled(episode["task"], "strong")
    yield joined(
        styled(episode["id"], "name"),
        styled(f"{episode['outcome']} · {made.path}", "faint"),
        between="  ",
    )
    yield from ("", *timeline(episode), "")
    yield from [
        counted(
            made.skipped,
            "{n} line was unknown or broken, and skipped.",
            "{n} lines were unknown or broken, and skipped.",
        )
    ] * bool(made.skipped)
    for proposal in made.proposals:
        name = styled(proposal.id or "", "name")
        if proposal.state == "written":
            yield _("Proposal {id} is written: {path}", id=name, path=proposal.path)
        else:
            yield _("Proposal {id} is pending: {path}", id=name, path=proposal.path)
    if any(proposal.state != "written" for proposal in made.proposals):
        yield styled(_("A person decides with: teamlore review"), "faint")
    elif not made.proposals:
        yield styled(_("There is nothing to propose from it."), "faint")
