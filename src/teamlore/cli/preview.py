"""How a proposal looks to the person who decides on it."""

from collections.abc import Iterable, Iterator

from teamlore.cli import render
from teamlore.cli.output import joined, styled
from teamlore.ops.preview import Diff, Preview


def proposal(shown: Preview, place: str = "") -> Iterator[str]:
    made = shown.proposal
    yield joined(styled(place, "faint"), styled(made.kind, "name"), styled(made.title, "strong"), between=" ")
    branch = f" on {made.branch}" if made.branch else ""
    for label, value in (
        ("File", shown.path),
        ("Reason", made.reason),
        ("From", f"{made.by}{branch}, {made.at[:10]} {made.at[11:16]} UTC (proposal {made.id})"),
    ):
        yield joined("  ", styled(f"{label:8}", "faint"), value)
    yield from diffs(shown.diffs)
    if shown.closest:
        yield ""
        yield styled("Closest existing records", "strong")
    for number, hit in enumerate(shown.closest, 1):
        yield f"  {number}. {hit.title}"
        yield joined("     ", styled(hit.id, "name"), "  ", render.marks(hit, hit.type, hit.date))
    if shown.suggested_cites:
        yield from ("", styled("Code that it mentions, and could cite", "strong"))
        yield from (f"  {cited}" for cited in shown.suggested_cites)
    if shown.cautions or shown.obstacle:
        yield ""
    yield from (styled(f"! {caution}", "warning") for caution in shown.cautions)
    if shown.obstacle:
        yield styled(f"! It cannot be accepted: {shown.obstacle}", "bad")


def diffs(files: Iterable[Diff]) -> Iterator[str]:
    for diff in files:
        yield ""
        yield styled(f"{diff.path} ({diff.action})", "strong")
        yield from render.diff(diff.text, line_numbers=diff.action.startswith(("changed", "renamed")))
