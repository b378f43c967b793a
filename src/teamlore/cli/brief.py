"""The command `brief`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _
from teamlore.lookup import brief
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message

_UNDER_THE_TITLE = " " * 18


@options.command("brief")
@click.argument("prompt", nargs=-1)
@click.option("--budget", type=options.Number(1), metavar="N", help="At most about N tokens.")
@click.option("--explain", is_flag=True, help="With a PROMPT, show why it speaks or stays silent.")
def brief_command(prompt: Sequence[str], budget: int | None, explain: bool) -> None:
    """Show what an agent is given at the start, or with PROMPT."""
    if explain and not prompt:
        message = Message("--explain needs a PROMPT.")
        raise UsageError(message, Message("The start brief goes by fixed rules, not by a score."))
    project = options.project()
    if explain:
        explained = brief.explained(project, " ".join(prompt), budget)
        output.result(explained, [*_lines(explained), "", *_reasons(explained.considered)])
        return
    text = " ".join(prompt) if prompt else None
    briefing = brief.brief(project, text, budget)
    output.result(briefing, _lines(briefing))


def _lines(briefing: brief.Briefing) -> Iterator[str]:
    if briefing.text:
        yield from briefing.text.split("\n")
        yield ""
        yield styled(_("About {tokens} tokens.", tokens=briefing.tokens), "faint")
    elif briefing.omitted:
        yield _("Nothing: {omitted} left out for the budget.", omitted=briefing.omitted)
    else:
        yield _("Nothing: the hook stays silent.")


def _reasons(considered: list[brief.Considered]) -> Iterator[str]:
    if not considered:
        yield _(
            "The prompt has only everyday words, or no record shares a word or a subject with it."
        )
        return
    yield _("A record needs a strength of 1, and half of the strongest's. At most three are sent.")
    for candidate in considered:
        columns = f"{candidate.strength:6.2f}  {candidate.outcome:8}"
        yield joined(columns, candidate.title, styled(candidate.record, "name"), between="  ")
        yield styled(_UNDER_THE_TITLE + render.explanation(candidate.explanation), "faint")
