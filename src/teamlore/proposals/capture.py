"""Turns a `##decision:`, `##pattern:` or `##note:` line at a prompt's start into a record."""

import functools
import hashlib
import re
import sqlite3
from dataclasses import dataclass

from teamlore.citations import verify
from teamlore.citations.verify import Verifier
from teamlore.lookup import views
from teamlore.markdown import prose
from teamlore.model import visible
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft
from teamlore.proposals import accept, add, drafts, propose, submit
from teamlore.proposals.planning import new_record
from teamlore.proposals.planning.plan import Duplicate, Plan
from teamlore.proposals.receipt import Receipt
from teamlore.proposals.repeats import of_record
from teamlore.store import apply, entries, inbox
from teamlore.system import actors
from teamlore.system.project import Project

_TYPE_BY_PREFIX = {"decision": "decision", "pattern": "pattern", "note": "fact"}
# A first word that gives a pattern another type, as in `##pattern: bug-class: …`.
_OTHER_TYPE = re.compile(r"(?i)(bug-class|decision)(?::\s*|\s+|$)")
_MOST_HIDDEN_CHARACTERS_NAMED = 8


@dataclass(frozen=True)
class Captured:
    """`receipt` is what the person is told.

    `waiting` identifies the pending proposal, if `vouch` can still make the line a yes.
    """

    receipt: str
    waiting: str = ""


def capture(project: Project, prefix: str, text: str, host: str, author: str) -> Captured:
    """Save or propose the line.

    `author` is `person`, `unknown`, or `known-later` if the host will say by the end of the turn.
    A note waits for review whoever typed it, and so does a line with invisible characters.
    """
    draft = _draft(prefix, text, host)
    hidden = visible.hidden_in(text)
    can_be_a_yes = prefix != "note" and not hidden
    if can_be_a_yes and author == "person":
        return Captured(" · ".join(_save(project, draft)))

    may_become_a_yes = can_be_a_yes and author == "known-later"
    is_private = bool(hidden) or may_become_a_yes
    receipt = propose.propose(project, draft, f"process:{host}", is_private)
    if may_become_a_yes and receipt.proposal:
        sentence = (
            f"Captured as proposal {receipt.proposal}."
            " It is pending until this turn ends, and is then saved if you typed it."
        )
        waiting = _identity(inbox.get(project, receipt.proposal))
        return Captured(" · ".join([sentence, *receipt.warnings]), waiting)

    sentences = [_describe_unsaved(receipt), *receipt.warnings]
    if hidden:
        named = ", ".join(hidden[:_MOST_HIDDEN_CHARACTERS_NAMED])
        sentences.append(f"The line holds characters that you could not see: {named}.")
    return Captured(" · ".join(sentences))


def vouch(project: Project, prefix: str, text: str, host: str, waiting: str) -> Captured:
    """Save a captured line, now that a person is known to have typed it."""
    key = waiting.rpartition(" ")[0]
    if _pending(project, key) is None:
        return Captured("")  # A person has decided on it in the meantime.
    sentences = _save(project, _draft(prefix, text, host))
    with apply.writing(project):
        proposal = _pending(project, key)
        # What an agent has added to the proposal is not the person's, and stays for review.
        if proposal and proposal.by == f"process:{host}" and _identity(proposal) == waiting:
            inbox.remove(project, proposal.id)
    return Captured(" · ".join(sentences))


def _pending(project: Project, key: str) -> Proposal | None:
    for proposal in inbox.pending(project):
        if proposal.key == key:
            return proposal
    return None


def _identity(proposal: Proposal) -> str:
    """Return the proposal's key, and a hash that any change to it changes."""
    return f"{proposal.key} {hashlib.sha256(entries.dump(proposal)).hexdigest()}"


def _draft(prefix: str, text: str, host: str) -> Draft:
    record_type = _TYPE_BY_PREFIX[prefix]
    text = text.strip()
    other_type = _OTHER_TYPE.match(text)
    if prefix == "pattern" and other_type:
        record_type = "bug" if other_type[1].lower() == "bug-class" else "decision"
        text = text[other_type.end() :]
    if not text:
        raise UsageError(f"There is no text after ##{prefix}:.", "Put it on the same line.")

    one_line = " ".join(text.split())
    title = prose.headline(one_line)
    body = None if title == one_line else text
    return Draft(title=title, type=record_type, body=body, reason=f"A ##{prefix}: line in {host}.")


def _save(project: Project, draft: Draft) -> list[str]:
    """Add the person's line as `add` does, except that a repeat may count as a sighting."""
    author = actors.person(project)
    draft = drafts.validate_new(draft)
    with apply.writing(project):
        plan = views.read(
            project,
            functools.partial(_classify_and_plan, draft=draft, by=author),
            verify.WHILE_LISTING,
        )
        receipt = submit.queue_for_author(project, plan, author)

    if receipt.proposal:
        outcome = _accept(project, receipt.proposal, is_a_sighting=receipt.state == "observed")
    else:
        outcome = _describe_unsaved(receipt)
    sentences = [outcome, *receipt.warnings]
    if receipt.record and receipt.record.review != "approved":
        sentences.append(
            "Nobody has approved that record as it stands."
            f" To see it: teamlore confirm {receipt.record.id}"
        )
    return sentences


def _classify_and_plan(
    verifier: Verifier, db: sqlite3.Connection, draft: Draft, by: str
) -> Plan | Duplicate:
    project = verifier.project
    candidate = new_record.look_up(project, db, draft)
    known = of_record.with_same_text(db, candidate)
    if not known:
        # A person's own words must end up approved, which they would not inside an unreviewed
        # record.
        approved = [record for record in candidate.neighbours if record.is_approved]
        known = of_record.with_same_title(db, candidate.draft, approved)
    if known:
        seen_by = by if of_record.was_last_seen_before_today(project, known) else None
        repeat = add.plan_own_repeat(verifier, db, known, candidate.draft, seen_by)
        if repeat:
            return repeat
    return add.plan_own_record(project, db, candidate, by, candidate.hits(verifier, db))


def _accept(project: Project, proposal_id: str, is_a_sighting: bool) -> str:
    verdicts = accept.accept(project, [inbox.get(project, proposal_id)])
    if verdicts.conflicts:
        refusal = verdicts.conflicts[0]
        raise TeamloreError(refusal.code, refusal.message, refusal.hint)
    (accepted,) = verdicts.accepted
    if accepted.push:
        return f"Saved on a branch of another repository, to push with: {accepted.push}"
    if is_a_sighting:
        outcome = f"Already recorded in {accepted.path}, which now notes that it came up again."
    else:
        outcome = f"Saved {accepted.path}."
    undo_hint = f"Take it back with: teamlore undo {accepted.change}"
    return " ".join([outcome, undo_hint, *verdicts.warnings])


def _describe_unsaved(receipt: Receipt) -> str:
    if receipt.state == "duplicate" and not receipt.proposal:
        return f"Already recorded in {receipt.path}."
    if receipt.state == "rejected-before":
        return "Not captured: a person rejected this text before."
    if receipt.state == "written":
        return f"Written to {receipt.path}, unreviewed until it is merged."
    return (
        f"Captured as proposal {receipt.proposal}."
        " It is pending until a person runs: teamlore review"
    )
