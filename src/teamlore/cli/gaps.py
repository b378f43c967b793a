"""`gaps`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from teamlore.cli import options, output, propose
from teamlore.cli.read import caveat, gap_lines, lines
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.model.errors import UsageError
from teamlore.model.gap import Gap
from teamlore.model.messages import Message
from teamlore.sources import gaps, sweep, watchlist

_MOST = 40
_ALL = click.Option(
    ["--all", "closed_too"], is_flag=True, help="Also those that are ingested or muted."
)
_keys = click.argument("keys", metavar="KEY...", nargs=-1, required=True)


@click.group("gaps", params=[_ALL, *options.common()], invoke_without_command=True)
def gaps_command(closed_too: bool) -> None:
    """List what sources have shown memory to lack, and triage it."""
    if click.get_current_context().invoked_subcommand:
        return
    found = gaps.listed(options.project(), closed_too)
    hints = [_("Triage with: teamlore gaps ingest|skip|mute|link KEY")]
    hints += [_("Feed one that needs a link to: teamlore read - --name URL")] * any(
        g.status == "needs-link" for g in found
    )
    shown = found if closed_too else found[:_MOST]
    hints += [_("{found} more; --all lists them.", found=len(found) - len(shown))] * (
        shown != found
    )
    text = [*_listed(shown), "", *(styled(hint, "faint") for hint in hints)]
    output.result(
        {"gaps": found}, text if found else [_("No gaps. Look for some with: teamlore read SOURCE")]
    )


def _listed(found: Sequence[Gap]) -> Iterator[str]:
    yield caveat()
    yield from (line for gap in found for line in gap_lines(gap, with_source=True))


@options.command("ingest")
@click.argument("key")
@click.argument("title", required=False)
@propose.record_flags
def ingest_command(key: str, **flags: Any) -> None:
    """Propose a record from a gap. Without a TITLE it quotes the source.

    For drift, a TITLE proposes a record that replaces the old one, and none proposes an observation on it.
    """
    propose.report(gaps.ingest(options.project(), key, propose.drafted(flags)))


@options.command("skip")
@_keys
def skip_command(keys: Sequence[str]) -> None:
    """Leave gaps for later. The third skip mutes one."""
    _changed(gaps.skip(options.project(), keys))


@options.command("mute")
@_keys
@click.option("--undo", is_flag=True, help="Open them again.")
def mute_command(keys: Sequence[str], undo: bool) -> None:
    """Never bring these up again."""
    _changed(gaps.mute(options.project(), keys, undo))


def _changed(found: list[Gap]) -> None:
    output.result({"gaps": found}, (line for gap in found for line in gap_lines(gap)))


@options.command("link")
@click.argument("key")
@click.argument("target")
def link_command(key: str, target: str) -> None:
    """Say where a gap can be read: a file, which is read at once, or a URL."""
    gap, reading = gaps.link(options.project(), key, target)
    output.result(
        {"gaps": [gap], "read": [reading] if reading else []},
        [*gap_lines(gap), *(lines(reading) if reading else ())],
    )


@options.command("watch")
@click.argument("target", required=False)
@click.option(
    "--every",
    type=options.Number(1, 9999),
    metavar="DAYS",
    help="How often a URL is due; 7 by default.",
)
@click.option("--remove", is_flag=True, help="Stop watching it.")
def watch_command(target: str | None, every: int | None, remove: bool) -> None:
    """Show the watchlist, or add a file, a folder, a git ref or a URL. Write git:REF where a file has that name."""
    project = options.project()
    if target:
        watchlist.remove(project, target) if remove else watchlist.add(project, target, every)
    elif remove or every:
        raise UsageError(
            Message("No target was named."), Message("Name a file, a folder, a git ref or a URL.")
        )
    found = watchlist.every(project)
    text = [
        joined(
            f"{w.kind:8}{w.target}  ",
            styled(
                _("read {swept}", swept=w.swept) if w.swept else _("not read whole yet"), "faint"
            ),
        )
        for w in found
    ]
    output.result(
        {"watchlist": found},
        text or [_("Nothing is watched. Add a source with: teamlore gaps watch TARGET")],
    )


@options.command("sweep")
def sweep_command() -> int:
    """Read what has changed on the watchlist, and list the URLs that are due. It exits with 1 if a source failed."""
    done = sweep.sweep(options.project())
    text = [line for reading in done.read for line in (*lines(reading), "")]
    text += (
        joined(styled(_("Failed"), "bad"), f" {failure.source}: {translated(failure.message)}")
        for failure in done.failed
    )
    text += (joined(styled(_("Due"), "warning"), f" {url}") for url in done.due)
    text += [_("Fetch each that is due, and pipe its text to: teamlore read - --name URL")] * bool(
        done.due
    )
    queued = counted(sum(reading.queued for reading in done.read), "{n} new gap", "{n} new gaps")
    output.result(
        done,
        [
            *text,
            _(
                "{read} read, {unchanged} unchanged, {failed} failed; {queued}.",
                read=len(done.read),
                unchanged=len(done.unchanged),
                failed=len(done.failed),
                queued=queued,
            ),
        ],
    )
    return int(bool(done.failed))


for _command in (
    ingest_command,
    skip_command,
    mute_command,
    link_command,
    watch_command,
    sweep_command,
):
    gaps_command.add_command(_command)
