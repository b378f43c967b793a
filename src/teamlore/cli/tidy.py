"""`tidy` and `mute`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output
from teamlore.cli.check import codes, days
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.upkeep import mute, tidy
from teamlore.upkeep.offers import Offered


@options.command("tidy")
@days
@click.option("--dry-run", is_flag=True, help="List them, and propose nothing.")
@options.limit(tidy.USUAL_LIMIT, "besides the repairs", least=0)
@codes
def tidy_command(days: int, dry_run: bool, limit: int, codes: Sequence[str]) -> None:
    """Turn findings into proposals, the most pressing first.

    Repairs of one mechanical kind are one proposal. Nothing changes until a person accepts it, and
    a record whose proposal is rejected is not nominated again until it changes. If --code has
    nothing new to fix, a person at a terminal gets its rejected fixes again.
    """
    done = tidy.tidy(options.project(), days, dry_run, limit, codes)
    output.result(done, _lines(done, dry_run))


def _lines(done: tidy.Tidied, dry_run: bool) -> Iterator[str]:
    for proposal in done.proposals:
        yield from _proposal_lines(proposal)
    if done.proposals:
        yield ""
    if done.questions:
        yield styled(_("For you to judge"), "strong")
        for question in done.questions:
            subject = styled(question.record or question.path, "name")
            yield joined("  ", subject, f": {translated(question.message)}")
        yield ""
    if done.waits_for:
        yield _(
            "Some fixes wait until these pending proposals are decided: {ids}",
            ids=" ".join(done.waits_for),
        )
    yield _closing(done, dry_run)


def _proposal_lines(proposal: Offered) -> Iterator[str]:
    kind = f"{proposal.kind:7}"
    title = styled(translated(proposal.title), "strong")
    yield joined(styled(proposal.id or "", "name"), kind, title, between="  ")
    if proposal.kind == "repair":
        return
    # The reason starts under the title.
    before_title = f"{kind}  "
    if proposal.id:
        before_title += f"{proposal.id}  "
    yield styled(" " * len(before_title) + translated(proposal.reason), "faint")


def _closing(done: tidy.Tidied, dry_run: bool) -> str:
    later = ""
    if done.omitted:
        later = _(" {omitted:,} more will come in later runs.", omitted=done.omitted)
    number = len(done.proposals)
    if number == 0:
        return _("Nothing to propose.{later}", later=later)
    if dry_run:
        return _(
            "This would make {proposals}. Nothing was proposed.{later}",
            proposals=counted(number, "{n} proposal", "{n} proposals"),
            later=later,
        )
    if done.proposals[0].state == "written":
        return _(
            "{changes} written. Merging the pull request is the approval.{later}",
            changes=counted(number, "{n} change", "{n} changes"),
            later=later,
        )
    return counted(
        number,
        "{n} proposal pending.{later} Decide with: teamlore review",
        "{n} proposals pending.{later} Decide with: teamlore review",
        later=later,
    )


@options.command("mute")
@click.argument("keys", metavar="[KEY|CODE]...", nargs=-1)
@click.option("--undo", is_flag=True, help="Let them be reported again.")
@options.shared
def mute_command(keys: Sequence[str], undo: bool, shared: bool) -> None:
    """Silence findings, or list those that are silenced.

    A finding's key silences it until its record changes. A code silences every finding of that
    kind.
    """
    project = options.project()
    if undo:
        mute.unmute(project, keys)
    else:
        mute.mute(project, keys, shared)

    muted = project.settings.muted
    lines: list[str] = []
    for key, origin in muted.items():
        lines.append(joined(styled(key, "name"), styled(origin, "faint"), between="  "))
    if muted:
        lines.append(styled(_("Take one back with: teamlore mute KEY --undo"), "faint"))
    else:
        lines.append(_("Nothing is muted."))
    entries = [{"key": key, "origin": origin} for key, origin in muted.items()]
    output.result({"muted": entries}, lines)
