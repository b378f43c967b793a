"""`list` and `show`."""

import itertools
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import complete, options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted, padded
from teamlore.lookup import records, resolve, show
from teamlore.lookup.show import FullRecord
from teamlore.lookup.views import Record

_SUMMARY = 106


@options.command("list")
@options.filters
@options.shelves
def list_command(
    types: Sequence[str],
    tags: Sequence[str],
    since: str | None,
    retired: bool,
    shelves: Sequence[str],
) -> None:
    """List records by type, newest first."""
    project = options.project()
    found = records.records(
        project, resolve.on_shelves(project, resolve.wanted(types, tags, since, retired), shelves)
    )
    output.result(
        {"records": found}, _listed(found, filtered=bool(types or tags or since or shelves))
    )


def _listed(found: list[Record], filtered: bool) -> Iterator[str]:
    for kind, group in itertools.groupby(found, lambda record: record.type):
        members = list(group)
        yield styled(f"{kind} ({len(members)})", "strong")
        for record in members:
            day = styled(f"  {record.date or '':10}", "faint")
            yield joined(
                day, record.title, styled(record.id, "name"), render.marks(record), between="  "
            )
            if record.description.rstrip(".…") not in record.title:
                yield styled(
                    f"{'':14}{record.description[:_SUMMARY]}{'…' * (len(record.description) > _SUMMARY)}",
                    "faint",
                )
        yield ""
    if found:
        yield counted(len(found), "{n} record.", "{n} records.")
    else:
        yield (
            _("No records match.")
            if filtered
            else _('No records. Add one with: teamlore add "TITLE" --body "TEXT"')
        )


@options.command("show")
@click.argument("name", metavar="ID", shell_complete=complete.records)
def show_command(name: str) -> None:
    """Print one record, with its links and history.

    ID is a record's id, any unique ending of it, or its file's path.
    """
    record = show.show(options.project(), name)
    output.result({"record": record}, _shown(record))


def _shown(record: FullRecord) -> Iterator[str]:
    yield styled(record.title, "strong")
    yield joined(styled(record.id, "name"), "  ", render.marks(record, record.type, record.date))
    # A description that only repeats the start of the body is left out.
    repeats = set(record.description.rstrip("…").split()) <= set(
        record.body.replace("**", "").split()
    )
    facts = {
        _("File"): record.path,
        _("Summary"): "" if repeats else record.description,
        _("Review"): record.review,
        _("Delivered"): _("last at {last_delivered}", last_delivered=record.last_delivered)
        if record.last_delivered
        else _("never, in this clone"),
        _("Seen"): _(
            "{frequency} times, last on {last_seen}",
            frequency=record.frequency,
            last_seen=record.last_seen,
        )
        * (record.frequency > 1),
        _("Superseded by"): ", ".join(record.superseded_by),
        _("Tags"): ", ".join(record.tags),
        _("Applies when"): record.applies_when,
        _("Outcome"): record.outcome,
        _("Stale after"): (record.stale_after or "")[:10],
        _("Paths"): ", ".join(record.paths),
        _("Errors"): " | ".join(record.errors),
        _("Sources"): ", ".join(record.sources),
    }
    yield from (
        joined(styled(f"  {padded(label, 14)}", "faint"), value)
        for label, value in facts.items()
        if value
    )
    if body := record.body.removeprefix(f"# {record.title}\n").strip("\n"):
        yield from ("", *body.split("\n"))
    yield from ("", styled(_("Citations"), "strong")) if record.citations else ()
    for cited in record.citations:
        yield joined("  ", render.citation(cited))
        if isinstance(cited, show.FullCitation) and cited.diff:
            yield from (
                joined("    ", line) for line in render.diff(cited.diff, line_numbers=False)
            )
    if any(cited.state in ("changed", "moved") for cited in record.citations):
        yield styled(
            _(
                "  If the record is still true: teamlore confirm {id}",
                id=render.argument(record.id),
            ),
            "faint",
        )
    for heading, links in ((_("Links"), record.links), (_("Linked from"), record.backlinks)):
        yield from ("", styled(heading, "strong")) if links else ()
        for link in links:
            name = (
                styled(link.record, "name")
                if link.record
                else styled(_("{target} (not found)", target=link.target), "warning")
            )
            yield joined(
                styled(f"  {link.relation:11}", "faint"), name, link.title or "", between="  "
            )
    yield from ("", styled(_("History"), "strong")) if record.history else ()
    for commit in record.history:
        yield joined(
            styled(f"  {commit.commit}  {commit.date}", "faint"),
            commit.author,
            commit.subject,
            between="  ",
        )
