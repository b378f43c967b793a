"""`brief`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _
from teamlore.lookup import brief
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message


@options.command("brief")
@click.argument("prompt", nargs=-1)
@click.option("--budget", type=options.Number(1), metavar="N", help="At most about N tokens.")
@click.option("--explain", is_flag=True, help="With a PROMPT, show why it speaks or stays silent.")
def brief_command(prompt: Sequence[str], budget: int | None, explain: bool) -> None:
    """Show what an agent is given at the start, or with PROMPT."""
    if explain and not prompt:
        raise UsageError(
            Message("--explain needs a PROMPT."),
            Message("The start brief goes by fixed rules, not by a score."),
        )
    project, text = options.project(), " ".join(prompt)
    made = brief.brief(project, text if prompt else None, budget)
    nothing = (
        _("Nothing: {omitted} left out for the budget.", omitted=made.omitted)
        if made.omitted
        else _("Nothing: the hook stays silent.")
    )
    lines = (
        [
            *made.text.split("\n"),
            "",
            styled(_("About {tokens} tokens.", tokens=made.tokens), "faint"),
        ]
        if made.text
        else [nothing]
    )
    if not explain:
        return output.result(made, lines)
    considered = brief.explain(project, text, made)
    return output.result(
        {**vars(made), "considered": considered}, [*lines, "", *_reasons(considered)]
    )


def _reasons(considered: list[brief.Considered]) -> Iterator[str]:
    if not considered:
        yield _(
            "The prompt has only everyday words, or no record shares a word or a subject with it."
        )
        return
    yield _("A record needs a strength of 1, and half of the strongest's. At most three are sent.")
    for one in considered:
        yield joined(
            f"{one.strength:6.2f}",
            f"{one.outcome:8}",
            one.title,
            styled(one.record, "name"),
            between="  ",
        )
        yield styled(f"{'':18}{render.explanation(one.explanation)}", "faint")
