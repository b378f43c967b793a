"""A `##decision:`, `##pattern:` or `##note:` line from the start of a prompt."""

import re

from teamlore.markdown import prose
from teamlore.model import visible
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.record import Draft
from teamlore.proposals import accept, inbox, propose
from teamlore.proposals.submit import Receipt
from teamlore.system import actors
from teamlore.system.project import Project

_TYPES = {"decision": "decision", "pattern": "pattern", "note": "fact"}


def capture(project: Project, prefix: str, text: str, host: str, is_yes: bool) -> str:
    """Returns the receipt. `is_yes` means that a person is known to have typed the line; a note always waits."""
    draft = _draft(prefix, text, host)
    hidden = visible.hidden_in(text)
    is_yes = is_yes and prefix != "note" and not hidden
    by = actors.person(project) if is_yes else f"process:{host}"
    receipt = propose.propose(project, draft, by, to_accept_now=is_yes, is_private=bool(hidden))
    outcome = _accepted(project, receipt) if is_yes and receipt.proposal else _not_accepted(receipt)
    notes = list(receipt.warnings)
    if hidden:
        notes.append(f"The line holds characters that you could not see: {', '.join(hidden[:8])}.")
    if is_yes and receipt.record and receipt.record.review != "approved":
        notes.append(
            f"Nobody has approved that record as it stands. To see it: teamlore confirm {receipt.record.id}"
        )
    return " · ".join([outcome, *notes])


def _draft(prefix: str, text: str, host: str) -> Draft:
    kind, text = _TYPES[prefix], text.strip()
    if prefix == "pattern" and (
        routed := re.match(r"(?i)(bug-class|decision)(?::\s*|\s+|$)", text)
    ):
        kind = "bug" if routed[1].lower() == "bug-class" else "decision"
        text = text[routed.end() :]
    if not text:
        raise UsageError(f"There is no text after ##{prefix}:.", "Put it on the same line.")
    one_line = " ".join(text.split())
    title = prose.headline(one_line)
    body = None if title == one_line else text
    return Draft(title=title, type=kind, body=body, reason=f"A ##{prefix}: line in {host}.")


def _not_accepted(receipt: Receipt) -> str:
    if receipt.state == "duplicate" and not receipt.proposal:
        return f"Already recorded in {receipt.path}."
    if receipt.state == "rejected-before":
        return "Not captured: a person rejected this text before."
    if receipt.state == "written":
        return f"Written to {receipt.path}, unreviewed until it is merged."
    return f"Captured as proposal {receipt.proposal}. It is pending until a person runs: teamlore review"


def _accepted(project: Project, receipt: Receipt) -> str:
    verdicts = accept.accept(project, inbox.with_ids(project, [receipt.proposal or ""]))
    for refusal in verdicts.conflicts:
        raise TeamloreError(refusal.code, refusal.message, refusal.hint)
    (done,) = verdicts.accepted
    if done.push:
        return f"Saved on a branch of another repository, to push with: {done.push}"
    outcome = f"Saved {done.path}."
    if receipt.state == "observed":
        outcome = f"Already recorded in {done.path}, which now notes that it came up again."
    return " ".join(
        [outcome, f"Take it back with: teamlore undo {done.change}", *verdicts.warnings]
    )
