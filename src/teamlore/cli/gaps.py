"""The `gaps` command, and its subcommands for triage and for the watchlist."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from teamlore.cli import options, output, propose
from teamlore.cli.read import gap_lines, reading_lines, untrusted_warning
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, translated
from teamlore.model.errors import UsageError
from teamlore.model.gap import Gap
from teamlore.model.messages import Message
from teamlore.sources import gap_status, gaps, sweep, watchlist

# Without --all, the text lists this many gaps.
_MOST_LISTED = 40
_UNDER_THE_TEXT = " " * 12
_ALL_OPTION = click.Option(
    ["--all", "closed_too"], is_flag=True, help="Also those that are ingested or muted."
)
_CLOSED_OPTION = click.Option(
    ["--closed", "closed_only"], is_flag=True, help="Only those, each with what closed it."
)
_keys_argument = click.argument("keys", metavar="KEY...", nargs=-1, required=True)


@click.group(
    "gaps", params=[_ALL_OPTION, _CLOSED_OPTION, *options.common()], invoke_without_command=True
)
def gaps_command(closed_too: bool, closed_only: bool) -> None:
    """List what sources have shown memory to lack, and triage it."""
    if click.get_current_context().invoked_subcommand:
        return
    queue = gaps.listed(options.project(), closed_too or closed_only)
    if closed_only:
        closed = [gap for gap in queue if gap.closed_by]
        output.result({"gaps": closed}, _closed_lines(closed))
        return
    output.result({"gaps": queue}, _queue_lines(queue, lists_all=closed_too))


def _queue_lines(queue: Sequence[Gap], lists_all: bool) -> Iterator[str]:
    if not queue:
        yield _("No gaps. Look for some with: teamlore read SOURCE")
        return
    listed = queue if lists_all else queue[:_MOST_LISTED]
    yield untrusted_warning()
    for gap in listed:
        yield from _lines_with_state(gap, with_sources=True)
    yield ""
    yield styled(_("Triage with: teamlore gaps ingest|skip|mute|link KEY"), "faint")
    if any(gap.status == "needs-link" for gap in queue):
        yield styled(_("Feed one that needs a link to: teamlore read - --name URL"), "faint")
    if any(gap.status == "needs-user" for gap in listed):
        yield styled(_('Answer a question with: teamlore gaps ingest KEY --body "ANSWER"'), "faint")
    if left_out := len(queue) - len(listed):
        yield styled(_("{number} more; --all lists them.", number=left_out), "faint")


def _closed_lines(closed: Sequence[Gap]) -> Iterator[str]:
    if not closed:
        yield _("No gap is closed.")
        return
    yield untrusted_warning()
    for gap in closed:
        yield from _lines_with_state(gap, with_sources=True)
    yield ""
    yield styled(_("Open one again with: teamlore gaps reopen KEY"), "faint")


def _lines_with_state(gap: Gap, with_sources: bool = False) -> Iterator[str]:
    """Yield the gap's lines, and then what has closed it, or that a skip is about to."""
    yield from gap_lines(gap, with_sources)
    if gap.closed_by:
        yield _UNDER_THE_TEXT + translated(gap_status.why_closed(gap))
    elif gap.is_muted_by_next_skip:
        yield joined(_UNDER_THE_TEXT, styled(_("The next skip mutes it."), "warning"))


@options.command("ingest")
@click.argument("key")
@click.argument("title", required=False)
@propose.record_flags
def ingest_command(key: str, **flags: Any) -> None:
    """Propose a record from a gap. Without a TITLE it quotes the source.

    Give the answer to a question as --body. For drift, a TITLE or a --body proposes a record that
    replaces the old one, and neither proposes an observation on it.
    """
    propose.report(gaps.ingest(options.project(), key, propose.drafted(flags)))


@options.command("skip")
@_keys_argument
@click.option("--undo", is_flag=True, help="Take back the last skip, also one that muted.")
def skip_command(keys: Sequence[str], undo: bool) -> None:
    """Leave gaps for later. The third skip mutes one."""
    if undo:
        _print_gaps(gaps.unskip(options.project(), keys))
    else:
        _print_gaps(gaps.skip(options.project(), keys), undone_by="skip --undo")


@options.command("mute")
@_keys_argument
@click.option("--undo", is_flag=True, help="Open them afresh, as pending.")
def mute_command(keys: Sequence[str], undo: bool) -> None:
    """Never bring these up again."""
    changed = gaps.mute(options.project(), keys, undo)
    _print_gaps(changed, undone_by="" if undo else "reopen")


@options.command("reopen")
@_keys_argument
def reopen_command(keys: Sequence[str]) -> None:
    """Open muted or ingested gaps again, as they were."""
    _print_gaps(gaps.reopen(options.project(), keys))


def _print_gaps(changed: list[Gap], undone_by: str = "") -> None:
    lines: list[str] = []
    for gap in changed:
        lines += _lines_with_state(gap)
    keys = " ".join(gap.key for gap in changed if gap.status != "ingested")
    if undone_by and keys:
        command = f"teamlore gaps {undone_by} {keys}"
        lines.append(styled(_("Take it back with: {command}", command=command), "faint"))
    output.result({"gaps": changed}, lines)


@options.command("link")
@click.argument("key")
@click.argument("target")
def link_command(key: str, target: str) -> None:
    """Say where a gap can be read: a file, which is read at once, or a URL."""
    gap, reading = gaps.link(options.project(), key, target)
    lines = list(gap_lines(gap))
    readings = []
    if reading:
        readings.append(reading)
        lines += reading_lines(reading)
    output.result({"gaps": [gap], "read": readings}, lines)


@options.command("watch")
@click.argument("target", required=False)
@click.option(
    "--every",
    type=options.Number(1, watchlist.MOST_DAYS),
    metavar="DAYS",
    help="How often a URL is due; 7 by default.",
)
@click.option("--remove", is_flag=True, help="Stop watching it.")
def watch_command(target: str | None, every: int | None, remove: bool) -> None:
    """Show the watchlist, or add a file, a folder, a git ref or a URL. Write git:REF where a file
    has that name.
    """
    project = options.project()
    if target and remove:
        watchlist.remove(project, target)
    elif target:
        watchlist.add(project, target, every)
    elif remove or every:
        raise UsageError(
            Message("No target was named."), Message("Name a file, a folder, a git ref or a URL.")
        )
    sources = watchlist.every(project)
    output.result({"watchlist": sources}, _watchlist_lines(sources))


def _watchlist_lines(sources: Sequence[watchlist.Watched]) -> Iterator[str]:
    if not sources:
        yield _("Nothing is watched. Add a source with: teamlore gaps watch TARGET")
    for watched in sources:
        if watched.swept:
            last_read = _("read {day}", day=watched.swept)
        else:
            last_read = _("not read whole yet")
        yield joined(f"{watched.kind:8}{watched.target}  ", styled(last_read, "faint"))


@options.command("sweep")
def sweep_command() -> int:
    """Read what has changed on the watchlist, and list the URLs that are due. It exits with 1 if a
    source failed.
    """
    result = sweep.sweep(options.project())
    output.result(result, _sweep_lines(result))
    if result.failed:
        return 1
    return 0


def _sweep_lines(result: sweep.Sweep) -> Iterator[str]:
    for reading in result.read:
        yield from reading_lines(reading)
        yield ""
    for failure in result.failed:
        label = styled(_("Failed"), "bad")
        yield joined(label, f" {failure.source}: {translated(failure.message)}")
    for url in result.due:
        yield joined(styled(_("Due"), "warning"), f" {url}")
    if result.due:
        yield _("Fetch each that is due, and pipe its text to: teamlore read - --name URL")
    queued = sum(reading.queued for reading in result.read)
    yield _(
        "{read} read, {unchanged} unchanged, {failed} failed; {queued}.",
        read=len(result.read),
        unchanged=len(result.unchanged),
        failed=len(result.failed),
        queued=counted(queued, "{n} new gap", "{n} new gaps"),
    )


gaps_command.add_command(ingest_command)
gaps_command.add_command(skip_command)
gaps_command.add_command(mute_command)
gaps_command.add_command(reopen_command)
gaps_command.add_command(link_command)
gaps_command.add_command(watch_command)
gaps_command.add_command(sweep_command)
