"""The command `search`."""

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

    QUERY is plain text: no character or word in it is an operator,
    and not every word has to match.
    """
    project = options.project()
    text = " ".join(query)
    wanted = resolve.wanted(types, tags, since, retired)
    wanted.shelves = resolve.shelf_names(project, shelves)
    if grep:
        from teamlore.lookup.grep import grep as matching_lines  # Most searches are ranked.

        matches = matching_lines(project, text, wanted, limit)
        output.result(matches, _grep_lines(matches))
        return
    answer = search.answer(project, text, wanted, limit or search.USUAL_LIMIT, explain=explain)
    output.result(answer, _answer_lines(answer, retired))


def _answer_lines(answer: search.Answer, includes_retired: bool) -> Iterator[str]:
    if not answer.hits and not answer.episodes:
        if includes_retired:
            yield _("No matches. Try other words.")
        else:
            yield _("No matches. Try other words, or --all to include retired records.")
        return
    if answer.hits:
        yield from _hit_lines(answer.hits)
    if answer.hits and answer.episodes:
        yield ""
    if answer.episodes:
        heading = _("No record is a good match. These episodes of earlier work match:")
        yield styled(heading, "strong")
        yield ""
        yield from _hit_lines(answer.episodes)


def _hit_lines(hits: list[Hit]) -> Iterator[str]:
    for hit in hits:
        yield from render.hit(hit)
        if isinstance(hit, search.ExplainedHit):
            yield "  " + _(
                "{score:.2f} of the best: {explanation}",
                score=hit.score,
                explanation=render.explanation(hit.explanation),
            )
        yield ""
    yield render.how_to_read(hits[0])


def _grep_lines(matches: "Matches") -> Iterator[str]:
    if not matches.files:
        yield _("No matches.")
        return
    for hit in matches.hits:
        yield styled(hit.path, "name")
        for line in hit.lines:
            yield joined(styled(f"{line.line:5}: ", "faint"), line.text)
        yield ""
    totals = _(
        "{matches} in {files}",
        matches=counted(matches.matches, "{n} match", "{n} matches"),
        files=counted(matches.files, "{n} file", "{n} files"),
    )
    if len(matches.hits) < matches.files:
        totals += _("; the first {count} shown", count=len(matches.hits))
    yield f"{totals}."
