"""The command `why`."""

from collections.abc import Iterator, Sequence

import click

from teamlore.cli import options, output, render
from teamlore.cli.words import _
from teamlore.lookup import why


@options.command("why")
@click.argument(
    "paths", type=click.Path(readable=False), metavar="PATH...", nargs=-1, required=True
)
@options.limit(why.USUAL_LIMIT, "records")
def why_command(paths: Sequence[str], limit: int) -> None:
    """List the records about some files or folders, most important first.

    A record is about a file if it cites code in it, mentions its path,
    or covers it with a --path pattern or with a --forbid that has no paths.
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
