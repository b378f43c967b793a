"""`brief`."""

from collections.abc import Sequence

import click

from teamlore.cli import options, output
from teamlore.cli.output import styled
from teamlore.ops import brief


@options.command("brief")
@click.argument("prompt", nargs=-1)
@click.option("--budget", type=click.IntRange(min=1), metavar="N", help="At most about N tokens.")
def brief_command(prompt: Sequence[str], budget: int | None) -> None:
    """Show what an agent is given at the start, or with PROMPT."""
    made = brief.brief(options.project(), " ".join(prompt) if prompt else None, budget)
    nothing = f"Nothing: {made.omitted} left out for the budget." if made.omitted else "Nothing: the hook stays silent."
    lines = [*made.text.split("\n"), "", styled(f"About {made.tokens} tokens.", "faint")] if made.text else [nothing]
    output.result(made, lines)
