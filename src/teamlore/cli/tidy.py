"""`tidy` and `mute`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output
from teamlore.cli.check import codes, days
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.upkeep import mute, tidy


@options.command("tidy")
@days
@click.option("--dry-run", is_flag=True, help="List them, and propose nothing.")
@options.limit(tidy.USUAL_LIMIT, "besides the repairs", least=0)
@codes
def tidy_command(days: int, dry_run: bool, limit: int, codes: Sequence[str]) -> None:
    """Turn findings into proposals, the most pressing first.

    Repairs of one mechanical kind are one proposal. Nothing changes until a person accepts it, and a
    record whose proposal is rejected is not nominated again until it changes.
    """
    done = tidy.tidy(options.project(), days, dry_run, limit, codes)
    output.result(done, _lines(done, dry_run))


def _lines(done: tidy.Tidied, dry_run: bool) -> Iterator[str]:
    for one in done.proposals:
        yield joined(
            styled(one.id or "", "name"),
            f"{one.kind:7}",
            styled(
                translated(one.title) if one.kind in ("repair", "union") else one.title, "strong"
            ),
            between="  ",
        )
        yield from [styled(f"{'':{9 if dry_run else 19}}{translated(one.reason)}", "faint")] * (
            one.kind != "repair"
        )
    yield from (
        ("", styled(_("For you to judge"), "strong"))[not done.proposals :]
        if done.questions
        else ()
    )
    yield from (
        joined("  ", styled(one.record or one.path, "name"), f": {translated(one.message)}")
        for one in done.questions
    )
    yield from [""] * bool(done.proposals or done.questions)
    later = _(" {omitted:,} more will come in later runs.", omitted=done.omitted) * bool(
        done.omitted
    )
    if not done.proposals:
        yield _("Nothing to propose.{later}", later=later)
    elif dry_run:
        yield _(
            "This would make {proposals}. Nothing was proposed.{later}",
            proposals=counted(len(done.proposals), "{n} proposal", "{n} proposals"),
            later=later,
        )
    elif done.proposals[0].state == "written":
        yield _(
            "{changes} written. Merging the pull request is the approval.{later}",
            changes=counted(len(done.proposals), "{n} change", "{n} changes"),
            later=later,
        )
    else:
        yield counted(
            len(done.proposals),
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

    A finding's key silences it until its record changes. A code silences every finding of that kind.
    """
    project = options.project()
    mute.unmute(project, keys) if undo else mute.mute(project, keys, shared)
    muted = project.settings.muted
    lines = [
        joined(styled(key, "name"), styled(where, "faint"), between="  ")
        for key, where in muted.items()
    ]
    closing = (
        styled(_("Take one back with: teamlore mute KEY --undo"), "faint")
        if muted
        else _("Nothing is muted.")
    )
    output.result(
        {"muted": [{"key": key, "origin": where} for key, where in muted.items()]},
        [*lines, closing],
    )
