"""The commands `list` and `show`."""

import itertools
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import complete, options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, padded
from teamlore.index.excerpts import shortened
from teamlore.lookup import records, resolve, show
from teamlore.lookup.show import FullRecord
from teamlore.lookup.views import Record

# With its indent, a summary in a list fills a line of 120 columns.
_LONGEST_SUMMARY = 106
_UNDER_THE_TITLE = " " * 14
_LABEL_WIDTH = 14
_KEY_WIDTH = 16


@options.command("list")
@options.filters
@options.shelves
@click.option("--doubtful", is_flag=True, help="Only records in high doubt, with the evidence.")
def list_command(
    types: Sequence[str],
    tags: Sequence[str],
    since: str | None,
    retired: bool,
    shelves: Sequence[str],
    doubtful: bool,
) -> None:
    """List records by type, newest first."""
    project = options.project()
    wanted = resolve.wanted(types, tags, since, retired)
    wanted.shelves = resolve.shelf_names(project, shelves)
    if doubtful:
        listed = records.doubtful(project, wanted)
        output.result({"records": listed}, _doubtful_lines(listed))
        return
    listed = records.records(project, wanted)
    is_filtered = bool(types or tags or since or shelves)
    output.result({"records": listed}, _list_lines(listed, is_filtered))


def _doubtful_lines(listed: list[Record]) -> Iterator[str]:
    if not listed:
        yield _("No record is in high doubt.")
        return
    for record in listed:
        yield from _list_entry(record)
        for line in render.doubts(record):
            yield joined(_UNDER_THE_TITLE, line)
    yield ""
    yield _("Edit or retire those that are false. For the rest: teamlore confirm --doubtful")


def _list_lines(listed: list[Record], is_filtered: bool) -> Iterator[str]:
    for record_type, group in itertools.groupby(listed, key=lambda record: record.type):
        members = list(group)
        yield styled(f"{record_type} ({len(members)})", "strong")
        for record in members:
            yield from _list_entry(record)
        yield ""
    if listed:
        yield counted(len(listed), "{n} record.", "{n} records.")
    elif is_filtered:
        yield _("No records match.")
    else:
        yield _('No records. Add one with: teamlore add "TITLE" --body "TEXT"')


def _list_entry(record: Record) -> Iterator[str]:
    day = styled(f"  {record.date or '':10}", "faint")
    yield joined(day, record.title, styled(record.id, "name"), render.marks(record), between="  ")
    repeats_the_title = record.description.rstrip(".…") in record.title
    if not repeats_the_title:
        yield styled(_UNDER_THE_TITLE + shortened(record.description, _LONGEST_SUMMARY), "faint")


@options.command("show")
@click.argument("name", metavar="ID", shell_complete=complete.records)
def show_command(name: str) -> None:
    """Print one record, with its links and history.

    ID is a record's id, any unique ending of it, or its file's path.
    """
    record = show.show(options.project(), name)
    output.result({"record": record}, _record_lines(record))


def _record_lines(record: FullRecord) -> Iterator[str]:
    yield styled(record.title, "strong")
    yield joined(styled(record.id, "name"), "  ", render.marks(record, record.type, record.date))
    for label, value in _facts(record).items():
        if value:
            yield joined(styled("  " + padded(label, _LABEL_WIDTH), "faint"), value)
    body = record.body.removeprefix(f"# {record.title}\n").strip("\n")
    if body:
        yield ""
        yield from body.split("\n")
    doubt_lines = [joined("  ", line) for line in render.doubts(record)]
    yield from render.section(_("Doubt: {level}", level=record.doubt), doubt_lines)
    yield from render.section(_("Constraints"), _constraint_lines(record))
    yield from render.section(_("Citations"), _citation_lines(record))
    yield from render.section(_("Links"), [_link_line(link) for link in record.links])
    yield from render.section(_("Linked from"), [_link_line(link) for link in record.backlinks])
    yield from render.section(_("History"), [_commit_line(commit) for commit in record.history])


def _facts(record: FullRecord) -> dict[str, str]:
    """Return the value for each label. An empty one is not shown."""
    return {
        _("File"): record.path,
        _("Summary"): _summary(record),
        _("Review"): record.review,
        _("Delivered"): _last_delivery(record),
        _("Caught"): _catches(record),
        _("Seen"): _sightings(record),
        _("Superseded by"): ", ".join(record.superseded_by),
        _("Tags"): ", ".join(record.tags),
        _("Applies when"): record.applies_when,
        _("Outcome"): record.outcome,
        _("Stale after"): (record.stale_after or "")[: len("YYYY-MM-DD")],
        _("Paths"): ", ".join(record.paths),
        _("Errors"): " | ".join(record.errors),
        _("Sources"): ", ".join(record.sources),
    }


def _constraint_lines(record: FullRecord) -> list[str]:
    lines: list[str] = []
    for kind, text in record.constraints:
        label = kind
        for line in text.split("\n"):
            lines.append(joined(styled("  " + padded(label, _KEY_WIDTH), "faint"), line))
            label = ""
    if lines and (record.review != "approved" or record.status != "stable"):
        lines.append("  " + _("They apply only while the record is approved and live."))
    return lines


def _summary(record: FullRecord) -> str:
    """Return the description, or "" if it only repeats words of the body."""
    description_words = set(record.description.rstrip("…").split())
    body_words = set(record.body.replace("**", "").split())
    if description_words <= body_words:
        return ""
    return record.description


def _last_delivery(record: FullRecord) -> str:
    if record.last_delivered:
        return _("last at {time}", time=record.last_delivered)
    return _("never, in this clone")


def _catches(record: FullRecord) -> str:
    if not record.catches:
        return ""
    return counted(
        record.catches,
        "{n} time in this clone, last at {time}",
        "{n} times in this clone, last at {time}",
        time=record.last_caught,
    )


def _sightings(record: FullRecord) -> str:
    if record.frequency <= 1:
        return ""
    return _("{count} times, last on {day}", count=record.frequency, day=record.last_seen)


def _citation_lines(record: FullRecord) -> list[str]:
    lines: list[str] = []
    for citation in record.citations:
        lines.append(joined("  ", render.citation(citation)))
        if isinstance(citation, show.FullCitation) and citation.diff:
            for diff_line in render.diff(citation.diff, line_numbers=False):
                lines.append(joined("    ", diff_line))
    if any(citation.state in ("changed", "moved") for citation in record.citations):
        argument = render.argument(record.id)
        hint = _("If the record is still true: teamlore confirm {id}", id=argument)
        lines.append(styled(f"  {hint}", "faint"))
    return lines


def _link_line(link: show.Link) -> str:
    if link.record:
        name = styled(link.record, "name")
    else:
        name = styled(_("{target} (not found)", target=link.target), "warning")
    return joined(styled(f"  {link.relation:11}", "faint"), name, link.title or "", between="  ")


def _commit_line(commit: show.Commit) -> str:
    hash_and_day = styled(f"  {commit.commit}  {commit.date}", "faint")
    return joined(hash_and_day, commit.author, commit.subject, between="  ")
