"""`search`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from teamlore.cli import options, output, render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, counted
from teamlore.lookup import resolve, search
from teamlore.lookup.views import Hit

if TYPE_CHECKING:
    from teamlore.lookup.grep import Matches


@options.command("search")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", "-n", type=options.Number(1), metavar="N", help="At most N hits; 10 without --grep."
)
@options.filters
@options.shelves
@click.option(
    "--grep", is_flag=True, help="List every line of a record that holds the text, by file."
)
@click.option("--explain", is_flag=True, help="Show why each hit ranks where it does.")
def search_command(
    query: Sequence[str],
    limit: int | None,
    types: Sequence[str],
    tags: Sequence[str],
    since: str | None,
    retired: bool,
    shelves: Sequence[str],
    grep: bool,
    explain: bool,
) -> None:
    """Find records, best first.

    QUERY is plain text: no character or word in it is an operator, and not every word has to match.
    """
    project, text = options.project(), " ".join(query)
    wanted = resolve.on_shelves(
        project, resolve.wanted(types, tags, since, retired), shelves
    ).as_delivered(project)
    if grep:
        from teamlore.lookup.grep import grep as matching_lines

        matches = matching_lines(project, text, wanted, limit)
        output.result(matches, _lines(matches))
    else:
        hits = search.search(project, text, wanted, limit or search.USUAL_LIMIT, explain)
        episodes = search.second_tier(project, text, wanted)
        if not hits:
            from teamlore.system import actors

            if not actors.is_person(actors.proposer(project)):
                search.note_miss(project, text, wanted)
        lines = [*_hits(hits, retired)] if hits or not episodes else []
        if episodes:
            lines += [
                *[""] * bool(hits),
                styled(
                    _("No record is a good match. These episodes of earlier work match:"), "strong"
                ),
                "",
            ]
            lines += _hits(episodes, retired)
        output.result({"hits": hits, "episodes": episodes}, lines)


def _hits(hits: list[Hit], retired: bool) -> Iterator[str]:
    for hit in hits:
        yield from render.hit(hit)
        if isinstance(hit, search.ExplainedHit):
            yield _(
                "  {score:.2f} of the best: {explanation}",
                score=hit.score,
                explanation=render.explanation(hit.explanation),
            )
        yield ""
    if hits:
        yield styled(
            _("Read one with: teamlore show {id}", id=render.argument(hits[0].id)), "faint"
        )
    else:
        yield (
            _("No matches. Try other words.")
            if retired
            else _("No matches. Try other words, or --all to include retired records.")
        )


def _lines(matches: "Matches") -> Iterator[str]:
    for hit in matches.hits:
        yield styled(hit.path, "name")
        yield from (joined(styled(f"{line.line:5}: ", "faint"), line.text) for line in hit.lines)
        yield ""
    totals = _(
        "{matches} in {files}",
        matches=counted(matches.matches, "{n} match", "{n} matches"),
        files=counted(matches.files, "{n} file", "{n} files"),
    )
    cut = (
        _("; the first {hits} shown", hits=len(matches.hits))
        if len(matches.hits) < matches.files
        else ""
    )
    yield f"{totals}{cut}." if matches.files else _("No matches.")
