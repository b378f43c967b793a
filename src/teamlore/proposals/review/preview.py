"""Gathers everything that a person needs in order to decide on one proposal."""

import functools
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field

from teamlore.briefs.freshness import FreshnessChecker
from teamlore.citations.verify import Verifier
from teamlore.constraints.trial import Trial
from teamlore.index import graph, query, similar
from teamlore.index.indexed import IndexedRecord
from teamlore.lookup import views
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message, plural
from teamlore.model.proposal import Proposal
from teamlore.model.record import WOULD_SUPERSEDE, StoredRecord
from teamlore.proposals import approvals, citing, refit, trials
from teamlore.proposals.planning import links, steps
from teamlore.proposals.planning.steps import Step
from teamlore.proposals.refit import Refitted
from teamlore.proposals.repeats import close_wording, merge_losses
from teamlore.proposals.review import (
    cautions,
    cited_code,
    confirmations,
    constraint_changes,
    file_diffs,
)
from teamlore.proposals.review.confirmations import Confirmation
from teamlore.proposals.review.file_diffs import Diff
from teamlore.system.project import Project

# How much of a record is quoted when it is retired.
_EXCERPT_LINES = 12
# The label of that excerpt, which helps the decision and is no part of the change.
RETIRED = Message("what is retired")
# The label of the lines that a merge takes out of recall.
LEAVES_RECALL = Message("what only it says, which leaves recall")


@dataclass
class Preview:
    """What a review shows of one proposal.

    With an `obstacle`, the proposal cannot be accepted as it is, and `diffs` are as it was made.
    What `confirmations` show is not in `diffs` again.
    `is_whole` says that a yes covers the unchanged lines in `diffs` too.
    `sighting_of` names a record so close that the proposal may be counted as a sighting of it.
    `trials` say what each constraint that a yes brings into force or changes would do.
    """

    proposal: Proposal
    path: str
    diffs: list[Diff]
    cautions: list[str]
    confirmations: list[Confirmation] = field(default_factory=list)
    closest: list[views.Hit] = field(default_factory=list)
    suggested_cites: list[str] = field(default_factory=list)
    is_whole: bool = False
    sighting_of: str | None = None
    obstacle: str | None = None
    trials: list[Trial] = field(default_factory=list)


def preview_of(project: Project, proposal: Proposal, tried: Sequence[Trial] = ()) -> Preview:
    """Return the preview. `tried` are the proposal's trials, if they have only just been run."""
    return views.read(project, functools.partial(_gather, proposal=proposal, tried=tried))


def of_the_change(verifier: Verifier, db: sqlite3.Connection, proposal: Proposal) -> Preview:
    """Return a preview without the closest records, which take a while to find."""
    return _gather(verifier, db, proposal, tried=(), with_closest=False)


def _gather(
    verifier: Verifier,
    db: sqlite3.Connection,
    proposal: Proposal,
    tried: Sequence[Trial],
    with_closest: bool = True,
) -> Preview:
    project = verifier.project
    try:
        refitted = refit.refit_on(project, db, proposal)
    except TeamloreError as error:
        return Preview(
            proposal=proposal,
            path=proposal.path,
            diffs=file_diffs.of_changes(proposal.changes),
            cautions=cautions.about(project, proposal, proposal.changes),
            obstacle=str(error),
        )

    preview = _preview_changes(verifier, db, refitted)
    if proposal.kind == "retire":
        _add_retired_texts(preview, refitted)
    if proposal.kind == "merge":
        _add_merge_losses(preview, project, db)
    if proposal.kind == "confirm":
        _add_confirmations(preview, verifier, db, refitted.vouched_steps)
    else:
        preview.diffs += cited_code.diffs(verifier, refitted.vouched_steps, is_a_confirmation=False)
    if with_closest and refitted.subject and proposal.kind in ("add", "edit", "confirm"):
        _add_closest(preview, verifier, db, refitted.subject)
    all_steps = [step.now for step in refitted.steps]
    preview.trials = list(tried) or trials.of_steps(project, all_steps, refitted.vouched_steps)
    return preview


def _preview_changes(verifier: Verifier, db: sqlite3.Connection, refitted: Refitted) -> Preview:
    """Return the diffs of the files, and what there is to say about the approvals."""
    project = verifier.project
    proposal = refitted.proposal
    changes = refitted.staged.changes(unchanged_too=True)
    vouched = refitted.vouched_steps
    approved = [step for step in vouched if not approvals.has_unseen_secret(step)]
    approved_whole = [step for step in approved if _approves_old_text(proposal, step)]
    whole_paths = [step.record.path for step in approved_whole if not step.record.raw.is_entry]

    preview = Preview(
        proposal=proposal,
        path=refitted.path,
        diffs=file_diffs.of_changes(changes, whole_paths),
        cautions=cautions.about(project, proposal, changes),
        is_whole=bool(approved_whole),
    )
    preview.cautions += citing.outdated_warnings(verifier, [step.record for step in vouched])
    for loss in constraint_changes.losses(project, db, refitted):
        preview.cautions.append(constraint_changes.before_a_yes(loss))
    preview.cautions += approvals.secret_warnings(vouched)
    preview.cautions += approvals.heading_warnings(project, refitted.staged, approved)
    for step in approved_whole:
        _add_whole_approval(preview, db, step)
    return preview


def _approves_old_text(proposal: Proposal, step: Step) -> bool:
    """Say whether a yes covers an existing record's unchanged lines too."""
    if step.old is None:
        return False
    return proposal.kind == "confirm" or step.old.review != "approved"


def _add_whole_approval(preview: Preview, db: sqlite3.Connection, step: Step) -> None:
    """Show that a yes covers all of the record, and retires whatever it says that it replaces."""
    new = step.record
    old = step.old or new
    if new.raw.is_entry:
        text = f"{new.raw.text}\n{new.raw.json_half}".strip()
        preview.diffs.append(file_diffs.of_text(new.id, Message("the whole record"), text))
    if preview.proposal.kind != "confirm":
        caution = Message(
            "Nobody has approved {name} as it stands, so all of it is shown.",
            name=steps.name_for_people(old),
        )
        preview.cautions.append(caution)

    indexed = query.by_id(db, old.id)
    if indexed is None or new.status == "draft":
        return
    for link in graph.links_from(db, indexed):
        if link.relation == WOULD_SUPERSEDE:
            caution = Message(
                "Approving {record} retires “{target_title}” ({target_id}).",
                record=old.id,
                target_title=link.target_title,
                target_id=link.target_id,
            )
            preview.cautions.append(caution)


def _add_confirmations(
    preview: Preview, verifier: Verifier, db: sqlite3.Connection, vouched: Sequence[Step]
) -> None:
    """Put what each record says beside what has changed."""
    checker = FreshnessChecker(verifier.project, verifier)
    for step in vouched:
        record = step.old or step.record
        indexed = query.by_id(db, record.id)
        doubts = checker.doubts(db, indexed) if indexed else []
        evidence = [doubt.reason for doubt in doubts if doubt.level == "high"]
        code = list(cited_code.diffs(verifier, [step], is_a_confirmation=True))
        # The file of an entry has other records too, so its diff stays with the proposal.
        name = record.id if record.raw.is_entry else record.path
        whole = [diff for diff in preview.diffs if diff.path == name]
        preview.diffs = [diff for diff in preview.diffs if diff.path != name]
        preview.confirmations.append(confirmations.of_record(record, evidence, code, whole))


def _add_retired_texts(preview: Preview, refitted: Refitted) -> None:
    """Quote each retired record, since a diff of one line is too little to decide by."""
    for step in refitted.steps:
        record = step.now.old
        if not record or not step.now.new:
            continue
        body = record.body.removeprefix(f"# {record.title}")
        lines = [line for line in f"{record.title}\n{body}".split("\n") if line.strip()]
        excerpt = file_diffs.shorten(lines, _EXCERPT_LINES)
        preview.diffs.append(file_diffs.of_text(record.id, RETIRED, excerpt))


def _add_merge_losses(preview: Preview, project: Project, db: sqlite3.Connection) -> None:
    kept = query.by_id(db, preview.proposal.records[0])
    merged = query.by_id(db, preview.proposal.records[1])
    if not kept or not merged:
        return
    lost = merge_losses.lost_statements(project, db, merged, kept)
    if lost:
        # It comes first, since a merge may mend links in dozens of files.
        preview.diffs.insert(0, file_diffs.of_text(merged.id, LEAVES_RECALL, "\n".join(lost)))
        caution = plural(
            "{n:,} line that only {record} has would leave recall. It is listed under that name.",
            "{n:,} lines that only {record} has would leave recall."
            " All are listed under that name.",
            len(lost),
            record=merged.id,
        )
        preview.cautions.append(caution)
    if kept.is_draft and not merged.is_draft:
        caution = Message(
            "{record} is only a draft, and would take the place of a stable record.", record=kept.id
        )
        preview.cautions.append(caution)


def _add_closest(
    preview: Preview, verifier: Verifier, db: sqlite3.Connection, record: StoredRecord
) -> None:
    """List the closest records. For a new record, also show how it differs and what it may cite."""
    project = verifier.project
    proposal = preview.proposal
    text = f"{record.description}\n{record.body}"
    repository = steps.repository_of(project, record)
    closest = similar.closest(
        db,
        record.title,
        text,
        similar.WORTH_SHOWING,
        but=proposal.records,
        reading_in=project,
        with_a_rule=True,
    )
    for existing, score in closest:
        # The reviewer may choose to replace any that is listed, which makes a link to it.
        if not links.may_link(repository, existing):
            continue
        preview.closest.append(views.hit(verifier, db, existing, text, score))
        if proposal.kind == "add":
            _add_difference(preview, project, db, existing, record)
    if proposal.kind == "add" and not repository:
        preview.suggested_cites = citing.suggest_for_record(project, record)


def _add_difference(
    preview: Preview,
    project: Project,
    db: sqlite3.Connection,
    existing: IndexedRecord,
    record: StoredRecord,
) -> None:
    difference = close_wording.compare(project, db, existing, record)
    if not difference:
        return
    if difference.diff:
        label = Message("how the proposal differs from it; accepting keeps both")
        preview.diffs.append(Diff(existing.id, label, difference.diff))
    preview.cautions.append(difference.warning)

    replaces_nothing = len(preview.proposal.records) == 1
    if preview.sighting_of or not replaces_nothing:
        return
    staged = steps.staged_files(project, db)
    if steps.editable_record(project, staged, existing, steps.repository_of(project, record)):
        preview.sighting_of = existing.id
