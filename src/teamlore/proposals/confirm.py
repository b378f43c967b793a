"""Proposes that records are still true: their citations and their approval, renewed."""

import dataclasses
import sqlite3
from collections.abc import Sequence

from teamlore.citations import cite
from teamlore.citations.verify import Verifier
from teamlore.citations.worktree import Worktree
from teamlore.lookup import resolve
from teamlore.model import citation as citations
from teamlore.model import names
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import approving, drafts, steps, submit
from teamlore.proposals.plans import Plan
from teamlore.proposals.steps import Step
from teamlore.proposals.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project


def confirm(
    project: Project, wanted: Sequence[str], reason: str | None = None, by: str | None = None
) -> Receipt:
    """One proposal for them all. A record that cannot be renewed is left out with a warning."""
    reason = drafts.checked(Draft(reason=reason)).reason
    why = reason or Message("Renews citations and approval.")

    def plan(code: Verifier, db: sqlite3.Connection) -> tuple[Plan | None, Receipt]:
        rows = {row.id: row for row in (resolve.target(project, db, name) for name in wanted)}
        renewed: list[Step] = []
        refusals: list[TeamloreError] = []
        tree, staged = Worktree(project), steps.staged_files(project, db, why)
        for row in rows.values():
            try:
                record = steps.staged_record(project, staged, row)
                if approving.has_unseen_secret(Step(record, record)):
                    message = Message(
                        "{record} holds what looks like a secret, so it cannot be shown whole or approved.",
                        record=record.id,
                    )
                    raise TeamloreError(
                        "secret",
                        message,
                        Message(
                            "Take it out first, with: teamlore edit {record}", record=record.id
                        ),
                    )
                cites = [_renewal(code, tree, record, cited) for cited in record.cites]
                renewed.append(Step(record, steps.writer(project, record).recited(record, cites)))
            except TeamloreError as error:
                refusals.append(error)
        if not renewed:
            raise refusals[0]
        steps.file(project, staged, renewed)
        first, ids = renewed[0].record, [step.record.id for step in renewed]
        title = first.title + (f", and {len(ids) - 1} more" if ids[1:] else "")
        key = names.short_hash(
            "confirm", *(step.record.raw.text + step.record.raw.json_half for step in renewed)
        )
        for step in renewed:
            staged.put_data(step.record.path, staged.data(step.record.path))
        made = Plan(
            "confirm",
            title,
            why,
            key,
            ids,
            ids,
            staged.changes(unchanged_too=True),
            first.path,
            first.id,
        )
        warnings: list[str] = [
            Message("Left out: {refusal}", refusal=refusal) for refusal in refusals
        ]
        return made, dataclasses.replace(submit.checked(made)[1], warnings=warnings)

    return submit.submit(project, by or actors.proposer(project), plan)


def _renewal(code: Verifier, tree: Worktree, record: StoredRecord, cited: Citation) -> Citation:
    verdict = code.verdict(cited, record.path)
    if verdict.state == "missing":
        kept = [place for one in record.cites if (place := code.verdict(one, record.path).now)]
        hint = Message(
            "Retire it, or cite other code: {record}", record=citations.to_replace(record.id, kept)
        )
        raise TeamloreError(
            "bad-citation", f"{record.id} cites {cited}, but {verdict.reason}.", hint
        )
    if verdict.now is None:
        code.project.notify(
            Message(
                "{record}: {cited} stays as it is, because {reason}.",
                record=record.id,
                cited=cited,
                reason=verdict.reason,
            )
        )
        return cited
    now = citations.parse(verdict.now)
    return cite.cite_at(tree, now)
