"""Everything that a person needs in order to decide on one proposal."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from teamlore.citations.verify import Verifier
from teamlore.index import graph, query, similar
from teamlore.index.indexed import IndexedRecord
from teamlore.layouts.shelves import every, holder
from teamlore.lookup import views
from teamlore.model import secrets, visible
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.record import WOULD_SUPERSEDE, StoredRecord
from teamlore.model.shelf import Mount
from teamlore.proposals import (
    approving,
    citing,
    code_changes,
    difference,
    diffs,
    overlap,
    plans,
    refit,
    steps,
    submit,
)
from teamlore.proposals.diffs import Diff
from teamlore.proposals.steps import Step
from teamlore.system.project import Project

_EXCERPT_LINES = 12
# What a retirement's excerpt is labelled. It helps the decision, and is no part of the change.
RETIRED = Message("what is retired")


@dataclass
class Preview:
    """With an `obstacle`, the proposal cannot be accepted as it is, and `diffs` are as it was made.

    `is_whole` says that a yes covers the unchanged lines in `diffs` too.
    `sighting_of` names a record so close that the person may count the proposal as a sighting of it.
    """

    proposal: Proposal
    path: str
    diffs: list[Diff]
    cautions: list[str]
    closest: list[views.Hit] = field(default_factory=list)
    suggested_cites: list[str] = field(default_factory=list)
    is_whole: bool = False
    sighting_of: str | None = None
    obstacle: str | None = None


def preview(project: Project, proposal: Proposal) -> Preview:
    return views.read(project, lambda code, db: _preview(code, db, proposal))


def _preview(code: Verifier, db: sqlite3.Connection, proposal: Proposal) -> Preview:
    project = code.project
    try:
        staged, pairs = refit.rebased(project, db, proposal)
    except TeamloreError as error:
        cautions = list(_cautions(project, proposal, proposal.changes))
        return Preview(
            proposal,
            proposal.path,
            diffs.of_changes(proposal.changes),
            cautions,
            obstacle=str(error),
        )
    changes = staged.changes(unchanged_too=True)
    vouched = [now for proposed, now in pairs if steps.is_vouched(proposal, proposed)]
    approved = [step for step in vouched if not approving.has_unseen_secret(step)]
    whole = [
        step
        for step in approved
        if step.old and (proposal.kind == "confirm" or step.old.review != "approved")
    ]
    whole_files = [step.record.path for step in whole if not step.record.raw.is_entry]
    path = pairs[0][1].record.path if pairs else proposal.path
    shown = Preview(
        proposal,
        path,
        diffs.of_changes(changes, whole_files),
        list(_cautions(project, proposal, changes)),
    )
    shown.cautions += citing.warnings(code, [step.record for step in vouched])
    shown.cautions += approving.secret_warnings(vouched)
    for step in approved:
        shown.cautions += plans.heading_notes(project, staged, step)
    for step in whole:
        _add_first_approval(shown, db, step)
    if proposal.kind == "retire":
        shown.diffs += [_excerpt(now.old) for _, now in pairs if now.old and now.new]
    if proposal.kind == "merge":
        _add_losses(shown, project, db)
    shown.diffs += code_changes.shown(code, vouched, is_a_confirmation=proposal.kind == "confirm")
    if pairs and proposal.kind in ("add", "edit", "confirm"):
        _add_closest(shown, code, db, pairs[0][1].record)
    return shown


def _add_first_approval(shown: Preview, db: sqlite3.Connection, step: Step) -> None:
    """A yes covers all of this record, and puts into force whatever it says that it replaces."""
    raw, old = step.record.raw, step.old or step.record
    shown.is_whole = True
    if raw.is_entry:
        shown.diffs.append(
            diffs.of_text(
                step.record.id, Message("the whole record"), f"{raw.text}\n{raw.json_half}".strip()
            )
        )
    if shown.proposal.kind != "confirm":
        name = old.id if raw.is_entry else old.path
        shown.cautions.append(
            Message("Nobody has approved {name} as it stands, so all of it is shown.", name=name)
        )
    row = query.by_id(db, old.id)
    for link in graph.links_from(db, row) if row else ():
        if link.relation == WOULD_SUPERSEDE and step.record.status != "draft":
            shown.cautions.append(
                Message(
                    "Approving {record} retires “{target_title}” ({target_id}).",
                    record=old.id,
                    target_title=link.target_title,
                    target_id=link.target_id,
                )
            )


def _excerpt(record: StoredRecord) -> Diff:
    """A retirement's diff is one line, which is too little to decide by."""
    text = f"{record.title}\n{record.body.removeprefix(f'# {record.title}')}"
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > _EXCERPT_LINES:
        lines[_EXCERPT_LINES:] = [
            Message("… and {count} more lines", count=len(lines) - _EXCERPT_LINES)
        ]
    return diffs.of_text(record.id, RETIRED, "\n".join(lines))


def _add_losses(shown: Preview, project: Project, db: sqlite3.Connection) -> None:
    owner, other = (query.by_id(db, name) for name in shown.proposal.records[:2])
    if not owner or not other:
        return
    if lost := overlap.lost_statements(project, db, other, owner):
        shown.diffs.append(
            diffs.of_text(
                other.id, Message("what only it says, which leaves recall"), "\n".join(lost)
            )
        )
    if owner.status == "draft" and other.status != "draft":
        shown.cautions.append(
            Message(
                "{record} is only a draft, and would take the place of a stable record.",
                record=owner.id,
            )
        )


def _add_closest(
    shown: Preview, code: Verifier, db: sqlite3.Connection, record: StoredRecord
) -> None:
    project, text = code.project, f"{record.description}\n{record.body}"
    repository = steps.repository(project, record)
    found = similar.closest(
        db, record.title, text, similar.WORTH_SHOWING, but=shown.proposal.records
    )
    # A digit would make it replace one of these.
    found = [(row, score) for row, score in found if plans.may_link(repository, row)]
    shown.closest = [views.hit(code, db, row, text, score) for row, score in found]
    if shown.proposal.kind != "add":
        return
    if not repository:
        shown.suggested_cites = citing.offered(
            project, [record.title, record.description, record.body], record.cites
        )
    for row, _ in found:
        _add_difference(shown, project, db, row, record)


def _add_difference(
    shown: Preview,
    project: Project,
    db: sqlite3.Connection,
    row: IndexedRecord,
    record: StoredRecord,
) -> None:
    near = difference.between(project, db, row, record)
    if not near:
        return
    if near.diff:
        shown.diffs.append(
            Diff(
                near.record,
                Message("how the proposal differs from it; accepting keeps both"),
                near.diff,
            )
        )
    shown.cautions.append(difference.described(near))
    replaces_nothing = len(shown.proposal.records) == 1
    is_editable = steps.editable_record(
        project, steps.staged_files(project, db), row, steps.repository(project, record)
    )
    if replaces_nothing and is_editable and not shown.sighting_of:
        shown.sighting_of = near.record


def _cautions(project: Project, proposal: Proposal, changes: Sequence[FileChange]) -> Iterator[str]:
    yield from proposal.notes
    yield from submit.ignored_warnings(project, changes)
    shelf = holder(every(project), proposal.path)
    if isinstance(shelf, Mount):
        yield Message("It is for {url}. Accepting makes a branch, which you push.", url=shelf.url)
    elif shelf and shelf.repository:
        yield Message("It is for your personal shelf, which is not committed.")
    elif proposal.checkout != project.checkout or proposal.branch != project.branch():
        place = f"branch {proposal.branch}" if proposal.branch else Message("a detached commit")
        other = (
            (" " + Message("in another checkout")) if proposal.checkout != project.checkout else ""
        )
        yield Message(
            "It was proposed on {place}{other}. Accepting writes here.", place=place, other=other
        )
    new = "\n".join([proposal.title, *plans.new_texts(changes)])
    if not (shelf and shelf.reach == "personal") and (kinds := secrets.personal_data(new)):
        yield Message(
            "It holds personal data: {kinds}. Records are committed and shared.",
            kinds=", ".join(kinds),
        )
    if hidden := visible.hidden_in(new):
        yield Message(
            "It holds invisible or control characters, shown escaped: {hidden}.",
            hidden=", ".join(hidden[:8]),
        )
