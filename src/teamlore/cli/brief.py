"""The command `brief`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.briefs import relevance
from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _
from teamlore.hosts.contract import HOSTS
from teamlore.index.excerpts import shortened
from teamlore.lookup import brief
from teamlore.model.errors import UsageError
from teamlore.model.messages import Message

_UNDER_THE_TITLE = " " * 18
_LONGEST_QUESTION = 300


@options.command("brief")
@click.argument("prompt", nargs=-1)
@click.option("--budget", type=options.Number(1), metavar="N", help="At most about N tokens.")
@click.option("--explain", is_flag=True, help="With a PROMPT, show why it speaks or stays silent.")
@click.option(
    "--host", type=click.Choice(HOSTS), help="Leave out the rules that this host loads by itself."
)
def brief_command(
    prompt: Sequence[str], budget: int | None, explain: bool, host: str | None
) -> None:
    """Show what an agent is given at the start, or with PROMPT."""
    if explain and not prompt:
        message = Message("--explain needs a PROMPT.")
        raise UsageError(message, Message("The start brief goes by fixed rules, not by a score."))
    project = options.project()
    if explain:
        typed = " ".join(prompt)
        explained = brief.explained(project, typed, budget, host or "")
        output.result(explained, [*_lines(explained), "", *_steps(explained, typed)])
        return
    text = " ".join(prompt) if prompt else None
    briefing = brief.brief(project, text, budget, host or "")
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


def _steps(explained: brief.ExplainedBriefing, prompt: str) -> Iterator[str]:
    if explained.asked and explained.asked.split() != prompt.split():
        asked = shortened(" ".join(explained.asked.split()), _LONGEST_QUESTION)
        yield _("Without code, logs, addresses and templates, it asks: {asked}", asked=asked)
    for record in explained.named:
        yield _("It has an error or a file that {record} is about.", record=record)
    if not explained.considered:
        yield _(
            "The prompt has only everyday words, or no record shares a word or a subject with it."
        )
        return
    yield _deciding_step(explained.step)
    yield _("A record needs a strength of 1, or up to 2 beside a much stronger one.")
    for candidate in explained.considered:
        strength = candidate.strength
        if candidate.closeness is None:
            strength = candidate.quick_strength
        columns = f"{strength:6.2f}  {candidate.outcome:8}"
        yield joined(columns, candidate.title, styled(candidate.record, "name"), between="  ")
        yield styled(_UNDER_THE_TITLE + _evidence(candidate), "faint")


def _deciding_step(step: str) -> str:
    limits = {"low": relevance.CLEARLY_NOT, "high": relevance.CLEARLY}
    if step == "clear":
        return _("The quick test left no doubt: its best was under {low} or over {high}.", **limits)
    if step == "sentence-model":
        return _(
            "The quick test's best was between {low} and {high}, so the sentence model decided.",
            **limits,
        )
    if step == "failed":
        return _("The quick test left doubt, and the sentence model failed. That means silence.")
    return _("The quick test decided, since there is no sentence model for this prompt.")


def _evidence(candidate: brief.Considered) -> str:
    words = ", ".join(candidate.explanation.words) or _("no word")
    text = _(
        "shares {words}; quick test {strength:.2f}", words=words, strength=candidate.quick_strength
    )
    if candidate.closeness is None:
        return text
    closeness = _("the sentence model finds it {share:.0%} alike", share=candidate.closeness)
    return f"{text}; {closeness}"
