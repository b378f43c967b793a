"""A text that was proposed before, and is pending or was rejected. A proposal's key says which text it is."""

import contextlib

from teamlore.markdown import exact, prose
from teamlore.model import dates, names
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.proposals import details, steps
from teamlore.store import inbox
from teamlore.system.project import Project


def key_for(project: Project, shelf: Shelf, draft: Draft, record: StoredRecord) -> str:
    title, text = draft.title or "", draft.body or draft.description or ""
    key = names.short_hash(exact.key(title, text), shelf.repository, *prose.observations(text))
    loose = names.text_key(title, text)
    if shelf.repository:
        loose = names.short_hash(loose, shelf.repository)
    return stored_key(project, loose, record) or key


def stored_key(project: Project, loose: str, record: StoredRecord) -> str | None:
    """Return the loose key if this very text is pending or rejected under it.

    Proposals that version 0.1.0 stored have a key that ignores case and spacing.
    """
    for proposal in (pending(project, loose), inbox.rejected(project, loose)):
        with contextlib.suppress(TeamloreError):
            made = steps.of_proposal(project, proposal) if proposal else []
            if (
                proposal
                and made
                and (proposal.revised or made[0].record.exact_key == record.exact_key)
            ):
                return loose
    return None


def key_apart(key: str, shelf: Shelf, draft: Draft) -> str:
    """Return the key for a repeat that disagrees with the pending proposal in a detail."""
    values = (draft.type, draft.description, draft.applies_when, draft.outcome)
    return names.short_hash(key, shelf.name, *(value or "" for value in values))


def pending(project: Project, key: str) -> Proposal | None:
    return next((proposal for proposal in inbox.pending(project) if proposal.key == key), None)


def joined(project: Project, earlier: Proposal, shelf: Shelf, draft: Draft) -> StoredRecord | None:
    """Return the pending record with the draft's details added, or None if either would lose some."""
    if earlier.kind != "add" or not shelf.holds(earlier.path):
        return None
    record = steps.of_proposal(project, earlier)[0].record
    known = details.of_record(record)
    if details.clashing(draft, known):
        return None
    extras = details.added(draft, known)
    layout = steps.writer(project, record)
    new = layout.edited(record, extras, dates.now())
    if extras.type:
        return layout.moved(new, layout.name_for(new))
    return new


def joined_reason(earlier: Proposal, draft: Draft) -> str | None:
    if isinstance(earlier.reason, Message):
        return draft.reason
    if draft.reason and draft.reason not in earlier.reason:
        return f"{earlier.reason} {draft.reason}"
    return earlier.reason
