"""The command `report`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.lookup import report
from teamlore.lookup.views import Record
from teamlore.markdown import prose

_UNDER_THE_TITLE = " " * 23
_LONGEST_SUMMARY = 100


@options.command("report")
@click.argument("topic", nargs=-1, required=True, metavar="TOPIC")
@options.limit(report.USUAL_LIMIT, "records")
def report_command(topic: Sequence[str], limit: int) -> None:
    """Print the history of a topic: a timeline, what replaced what, and the sources."""
    history = report.report(options.project(), " ".join(topic), limit)
    output.result(history, _lines(history))


def _lines(history: report.History) -> Iterator[str]:
    if not history.records:
        yield _("No record is about that. Try other words.")
        return
    yield styled(_heading(history), "strong")
    yield ""
    records = {record.id: record for record in history.records}
    for moment in history.timeline:
        if moment.event in ("recorded", "committed"):
            yield from _first_moment_lines(moment, records[moment.record])
        else:
            yield _later_moment_line(moment)
    replacements = [_replacement_line(replacement) for replacement in history.replacements]
    yield from render.section(_("What replaced what"), replacements)
    yield from render.section(_("Sources"), [_source_line(source) for source in history.sources])


def _heading(history: report.History) -> str:
    shelves = dict.fromkeys(record.shelf for record in history.records)
    return _(
        "{topic}: {records} on {shelves}",
        topic=history.topic,
        records=counted(len(history.records), "{n} record", "{n} records"),
        shelves=", ".join(shelves),
    )


def _first_moment_lines(moment: report.Moment, record: Record) -> Iterator[str]:
    name = styled(record.id, "name")
    yield joined(_day_and_event(moment), moment.title, "  ", name, " ", render.marks(record))
    if moment.text and moment.text != moment.title:
        yield styled(_UNDER_THE_TITLE + prose.headline(moment.text, _LONGEST_SUMMARY), "faint")


def _later_moment_line(moment: report.Moment) -> str:
    start = joined(_day_and_event(moment), f"“{moment.title}”")
    if moment.source:
        return joined(start, ": ", moment.text, styled(f" [{moment.source}]", "faint"))
    return joined(start, " ", moment.text)


def _day_and_event(moment: report.Moment) -> str:
    day = moment.date or "undated"
    return styled(f"{day:10}  {moment.event:9}  ", "faint")


def _replacement_line(replacement: report.Replacement) -> str:
    return joined("  ", styled(replacement.record, "name"), " → ", styled(replacement.by, "name"))


def _source_line(source: report.Source) -> str:
    return joined(f"  {source.source}  ", styled(", ".join(source.records), "faint"))
