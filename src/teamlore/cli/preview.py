"""How a proposal looks to the person who decides on it."""

from collections.abc import Iterable, Iterator

from teamlore.cli import render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, padded, translated
from teamlore.proposals.diffs import Diff
from teamlore.proposals.preview import Preview


def proposal(shown: Preview, place: str = "") -> Iterator[str]:
    made = shown.proposal
    yield joined(
        styled(place, "faint"), styled(made.kind, "name"), styled(made.title, "strong"), between=" "
    )
    by = _("{who} on {branch}", who=made.by, branch=made.branch) if made.branch else made.by
    for label, value in (
        (_("File"), shown.path),
        (_("Reason"), translated(made.reason)),
        (
            _("From"),
            _(
                "{by}, {time} UTC (proposal {id})",
                by=by,
                time=made.at[:16].replace("T", " "),
                id=made.id,
            ),
        ),
    ):
        yield joined("  ", styled(padded(label, 8), "faint"), value)
    yield from diffs(shown.diffs)
    if shown.closest:
        yield ""
        yield styled(_("Closest existing records"), "strong")
    for number, hit in enumerate(shown.closest, 1):
        yield f"  {number}. {hit.title}"
        yield joined("     ", styled(hit.id, "name"), "  ", render.marks(hit, hit.type, hit.date))
    if shown.suggested_cites:
        yield from ("", styled(_("Code that it mentions, and could cite"), "strong"))
        yield from (f"  {cited}" for cited in shown.suggested_cites)
    if shown.cautions or shown.obstacle:
        yield ""
    yield from (styled(f"! {translated(caution)}", "warning") for caution in shown.cautions)
    if shown.obstacle:
        yield styled(
            _("! It cannot be accepted: {obstacle}", obstacle=translated(shown.obstacle)), "bad"
        )


def diffs(files: Iterable[Diff]) -> Iterator[str]:
    for diff in files:
        yield ""
        yield styled(f"{diff.path} ({translated(diff.action)})", "strong")
        yield from render.diff(
            diff.text, line_numbers=diff.action.startswith(("changed", "renamed"))
        )
