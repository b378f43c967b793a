"""The command `why`."""

import itertools
from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _
from teamlore.lookup import why
from teamlore.lookup.past import Change


@options.command("why")
@click.argument(
    "paths", type=click.Path(readable=False), metavar="PATH...", nargs=-1, required=True
)
@options.limit(why.USUAL_LIMIT, "records")
def why_command(paths: Sequence[str], limit: int) -> None:
    """List the records about some files or folders, and the commits that explain the files.

    A record is about a file if it cites code in it, mentions its path,
    or covers it with a --path pattern or with a --forbid that has no paths.

    PATH#SYMBOL, PATH:LINE and PATH:FIRST-LAST put the records about that part
    first, and give the history of that part alone.
    """
    selection = why.why(options.project(), paths, limit)
    output.result(selection, _lines(selection))


def _lines(selection: why.Selection) -> Iterator[str]:
    for hit in selection.hits:
        yield from render.hit(hit, f"{hit.relation} {hit.target}")
        yield ""
    if selection.omitted:
        yield _("{omitted} more; raise --limit to see them.", omitted=selection.omitted)
    if selection.hits:
        yield render.how_to_read(selection.hits[0])
    else:
        yield _("No record cites, mentions or covers that.")
    yield from _history(selection.history)


def _history(history: Sequence[Change]) -> Iterator[str]:
    for target, changes in itertools.groupby(history, lambda change: change.target):
        yield ""
        yield styled(_("History of {target}, from git and unreviewed:", target=target), "strong")
        for change in changes:
            commit = styled(change.commit[:10], "name")
            yield joined("  ", commit, "  ", styled(change.date, "faint"), "  ", change.subject)
            if change.quote != change.subject:
                for paragraph in change.quote.splitlines():
                    yield f"    {paragraph}"
