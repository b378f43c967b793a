"""How a proposal looks in a terminal, to the person who decides on it."""

from collections.abc import Iterable, Iterator, Sequence

from teamlore.cli import render
from teamlore.cli.styles import joined, styled
from teamlore.cli.words import _, padded, translated
from teamlore.constraints import trial_words
from teamlore.constraints.trial import Trial
from teamlore.model.proposal import Proposal
from teamlore.proposals.review.confirmations import Confirmation
from teamlore.proposals.review.file_diffs import Diff
from teamlore.proposals.review.preview import LEAVES_RECALL, Preview

_LABEL_COLUMNS = 8


def lines(preview: Preview, position: str = "") -> Iterator[str]:
    """Yield the whole preview. `position` is its place in a review, such as `[2/5]`."""
    proposal = preview.proposal
    yield joined(
        styled(position, "faint"),
        styled(proposal.kind, "name"),
        styled(proposal.title, "strong"),
        between=" ",
    )
    if len(preview.confirmations) < 2:
        yield _field(_("File"), preview.path)
    yield _field(_("Reason"), translated(proposal.reason))
    yield _field(_("From"), _origin(proposal))
    for number, confirmation in enumerate(preview.confirmations, 1):
        yield ""
        yield from _confirmation(confirmation, number, len(preview.confirmations))
    # What a merge loses comes last, where it is still on the screen at the prompt.
    yield from diffs(sorted(preview.diffs, key=lambda diff: diff.action == LEAVES_RECALL))
    yield from _closest_records(preview)
    yield from _suggested_cites(preview)
    yield from trials(preview.trials)
    yield from _cautions(preview)


def diffs(files: Iterable[Diff]) -> Iterator[str]:
    for diff in files:
        yield ""
        yield styled(f"{diff.path} ({translated(diff.action)})", "strong")
        has_two_sides = diff.action.startswith(("changed", "renamed"))
        yield from render.diff(diff.text, line_numbers=has_two_sides)


def trials(tried: Sequence[Trial]) -> Iterator[str]:
    has_several_records = len({trial.record for trial in tried}) > 1
    for trial in tried:
        heading = styled(translated(trial_words.heading(trial)), "strong")
        if has_several_records:
            heading = joined(heading, "  ", styled(trial.record, "name"))
        yield ""
        yield heading
        for warning in trial.warnings:
            yield styled(f"  ! {translated(warning)}", "warning")
        for statement in trial_words.statements(trial):
            yield f"  {translated(statement.text)}"
            for example in statement.examples:
                yield styled(f"    {example}", "faint")


def _confirmation(confirmation: Confirmation, number: int, total: int) -> Iterator[str]:
    """Everything but the title is indented, so that no record's text can pass for the next one."""
    position = f"{number}. " if total > 1 else ""
    yield styled(position + confirmation.title, "strong")
    for line in confirmation.text.splitlines():
        yield f"    {line}"
    for reason in confirmation.evidence:
        yield styled("  ! " + _("In doubt: {reason}.", reason=translated(reason)), "warning")
    for diff in (*confirmation.code, *confirmation.rest):
        yield styled(f"  {diff.path} ({translated(diff.action)})", "name")
        for line in render.diff(diff.text, line_numbers=False):
            yield joined("    ", line)


def _field(label: str, value: str) -> str:
    return joined("  ", styled(padded(label, _LABEL_COLUMNS), "faint"), value)


def _origin(proposal: Proposal) -> str:
    author = proposal.by
    if proposal.branch:
        author = _("{who} on {branch}", who=proposal.by, branch=proposal.branch)
    day_and_minute = proposal.at[:16].replace("T", " ")
    return _("{by}, {time} UTC (proposal {id})", by=author, time=day_and_minute, id=proposal.id)


def _closest_records(preview: Preview) -> Iterator[str]:
    if not preview.closest:
        return
    yield ""
    yield styled(_("Closest existing records"), "strong")
    for number, hit in enumerate(preview.closest, 1):
        yield f"  {number}. {hit.title}"
        yield joined("     ", styled(hit.id, "name"), "  ", render.marks(hit, hit.type, hit.date))


def _suggested_cites(preview: Preview) -> Iterator[str]:
    if not preview.suggested_cites:
        return
    yield ""
    yield styled(_("Code that it mentions, and could cite"), "strong")
    for cited in preview.suggested_cites:
        yield f"  {cited}"


def _cautions(preview: Preview) -> Iterator[str]:
    if preview.cautions or preview.obstacle:
        yield ""
    for caution in preview.cautions:
        yield styled(f"! {translated(caution)}", "warning")
    if preview.obstacle:
        obstacle = translated(preview.obstacle)
        yield styled(_("! It cannot be accepted: {obstacle}", obstacle=obstacle), "bad")
