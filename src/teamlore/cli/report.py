"""`report`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.lookup import report
from teamlore.markdown import prose


@options.command("report")
@click.argument("topic", nargs=-1, required=True, metavar="TOPIC")
@options.limit(report.USUAL_LIMIT, "records")
def report_command(topic: Sequence[str], limit: int) -> None:
    """Print the history of a topic: a timeline, what replaced what, and the sources."""
    history = report.report(options.project(), " ".join(topic), limit)
    output.result(
        history,
        _lines(history) if history.records else [_("No record is about that. Try other words.")],
    )


def _lines(history: report.History) -> Iterator[str]:
    records = {record.id: record for record in history.records}
    shelves = dict.fromkeys(record.shelf for record in history.records)
    yield styled(
        _(
            "{topic}: {records} on {shelves}",
            topic=history.topic,
            records=counted(len(records), "{n} record", "{n} records"),
            shelves=", ".join(shelves),
        ),
        "strong",
    )
    yield ""
    for moment in history.timeline:
        lead = styled(f"{moment.date or 'undated':10}  {moment.event:9}  ", "faint")
        if moment.event in ("recorded", "committed"):
            yield joined(
                lead,
                moment.title,
                "  ",
                styled(moment.record, "name"),
                " ",
                render.marks(records[moment.record]),
            )
            yield from [styled(f"{'':23}{prose.headline(moment.text, 100)}", "faint")] * (
                moment.text not in ("", moment.title)
            )
        else:
            yield joined(
                lead,
                f"“{moment.title}”",
                ": " if moment.source else " ",
                moment.text,
                styled(f" [{moment.source}]" * bool(moment.source), "faint"),
            )
    yield from ("", styled(_("What replaced what"), "strong")) if history.replacements else ()
    yield from (
        joined("  ", styled(one.record, "name"), " → ", styled(one.by, "name"))
        for one in history.replacements
    )
    yield from ("", styled(_("Sources"), "strong")) if history.sources else ()
    yield from (
        joined(f"  {one.source}  ", styled(", ".join(one.records), "faint"))
        for one in history.sources
    )
