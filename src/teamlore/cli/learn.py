"""The command `learn`."""

import textwrap
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.leads import learn
from teamlore.leads.lead import Lead
from teamlore.leads.search import Progress
from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

_WIDTH = 100
# `init` shows this many leads, and gives each source this long to find them.
_FIRST_FEW = 3
_SECONDS_AT_INIT = 3.0


@options.command("learn")
@click.option(
    "--from",
    "sources",
    type=click.Choice(learn.SOURCES),
    multiple=True,
    help="Only this source. Reviews are read only when named, through gh. Repeatable.",
)
@click.option(
    "--since", metavar="DATE|AGE", help="Only what was written since a day, or within an age."
)
@options.limit(learn.USUAL_LIMIT, "leads")
@click.option("--propose", "proposes", is_flag=True, help="Put the leads in the inbox.")
def learn_command(sources: Sequence[str], since: str | None, limit: int, proposes: bool) -> None:
    """List what the history knows and the memory does not.

    Leads come from commit messages, comments and past conversations with agents, best first.
    Each quotes its source. Without --propose, nothing is changed.
    """
    project = options.project()
    leads = learn.learn(project, sources, since, limit, _progress())
    if proposes:
        from teamlore.leads import proposing

        leads = proposing.propose_all(project, leads)
        output.result({"leads": leads}, _proposed_lines(leads))
    else:
        output.result({"leads": leads}, _listed_lines(leads))


def first_leads(project: Project) -> list[Lead]:
    """Return a few leads quickly. `init` has done its work by then, so nothing may fail it."""
    try:
        return learn.learn(
            project, limit=_FIRST_FEW, progress=_progress(), seconds=_SECONDS_AT_INIT
        )
    except TeamloreError as error:
        output.note(translated(error.message))
        return []


def first_lines(leads: Sequence[Lead]) -> Iterator[str]:
    """Yield what `init` ends with."""
    if not leads:
        return
    yield ""
    yield _("This repository already has reasons that an agent should know:")
    yield ""
    for lead in leads:
        yield from _lead_lines(lead)
    yield _("See more with: teamlore learn")
    yield _("Put them in the inbox with: teamlore learn --propose")


def _progress() -> Progress:
    by_noun: dict[str, output.Progress] = {}

    def report(noun: str, done: int, total: int) -> None:
        by_noun.setdefault(noun, output.Progress("Reading", noun))(done, total)

    return report


def _listed_lines(leads: Sequence[Lead]) -> Iterator[str]:
    if not leads:
        yield _("There are no new leads.")
        return
    for lead in leads:
        yield from _lead_lines(lead)
    count = counted(len(leads), "{n} lead", "{n} leads")
    yield _("{leads}. To decide on each with one key, add --propose.", leads=count)


def _lead_lines(lead: Lead) -> Iterator[str]:
    yield styled(lead.title, "strong")
    facts = " · ".join(fact for fact in (lead.kind, lead.date, lead.source) if fact)
    yield joined("  ", styled(lead.key, "name"), "  ", styled(facts, "faint"))
    for paragraph in lead.quote.split("\n"):
        for line in textwrap.wrap(paragraph, _WIDTH - len("  > "), break_long_words=False):
            yield f"  > {line}"
    if lead.note:
        yield f"  {translated(lead.note)}"
    if lead.cites:
        yield styled("  " + _("cites {citations}", citations=", ".join(lead.cites)), "faint")
    yield ""


def _proposed_lines(leads: Sequence[Lead]) -> Iterator[str]:
    proposed = [lead for lead in leads if lead.proposal]
    if not proposed:
        yield _("There are no new leads.")
        return
    for lead in proposed:
        yield joined("  ", styled(lead.proposal or "", "name"), "  ", lead.title)
    yield ""
    yield counted(
        len(proposed),
        "{n} lead is in the inbox. Decide with: teamlore review",
        "{n} leads are in the inbox. Decide with: teamlore review",
    )
