"""The inbox: one proposal at a time, beside the list of them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple

from starlette.responses import Response

from teamlore.constraints import trial_words
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.model.record import StoredRecord
from teamlore.proposals import accept, reject, undo
from teamlore.proposals.accept import Accepted
from teamlore.proposals.review import choices, cited_code, deletion, record_card, revise, versions
from teamlore.proposals.review.preview import preview_of
from teamlore.store import inbox
from teamlore.web import links, render
from teamlore.web.visit import Decision, Visit


@dataclass(frozen=True)
class _Card:
    """A new record as it will read. With `is_whole` it shows all that its file's diff does."""

    record: StoredRecord
    body: str
    fields: list[tuple[str, str]]
    is_whole: bool


class _Named(NamedTuple):
    """A proposal that a form names, with the version of it that the form's page showed."""

    proposal: Proposal
    version: str


def page(visit: Visit, chosen: str = "", status: int = 200, unsaved: str | None = None) -> Response:
    """Show the chosen proposal, or else the first. `unsaved` is the text for the edit box."""
    project = visit.project
    waiting = inbox.pending(project)
    # Versions come first, so that a change while the preview is made refuses the yes.
    version_by_id = {proposal.id: versions.version_of(project, proposal) for proposal in waiting}
    last_decision = ""
    if visit.session.decisions:
        last_decision = _name_of(visit.session.decisions[-1])
    if not waiting:
        return visit.page("inbox", status, waiting=waiting, last_decision=last_decision)

    position = _position_of(waiting, chosen or visit.get("id"))
    proposal = waiting[position]
    visit.session.displayed.add(version_by_id[proposal.id])
    preview = preview_of(project, proposal)
    offered = choices.on_offer(project, preview)
    if unsaved is None and offered.can_edit and visit.get("edit"):
        unsaved = revise.editable_text(project, proposal)

    record = record_card.proposed_record(project, proposal)
    card = None
    if record and proposal.kind == "add":
        card = _card(visit, record)
    excerpts = []
    if record:
        excerpts = cited_code.excerpts(project, record)
    changed_since = []
    if preview.obstacle:
        changed_since = versions.changed_since_proposed(project, proposal)
    return visit.page(
        "inbox",
        status,
        waiting=waiting,
        last_decision=last_decision,
        versions=version_by_id,
        position=position,
        preview=preview,
        trial_words=trial_words,
        offered=offered,
        card=card,
        excerpts=excerpts,
        changed_since=changed_since,
        unsaved=unsaved,
    )


def _position_of(waiting: Sequence[Proposal], proposal_id: str) -> int:
    for position, proposal in enumerate(waiting):
        if proposal.id == proposal_id:
            return position
    return 0


def _card(visit: Visit, record: StoredRecord) -> _Card:
    body = links.linked_body(visit, record.path, record.title, record.body)
    hides_text = render.hides_some(record.body.removeprefix(f"# {record.title}"), body)
    return _Card(
        record=record,
        body=body,
        fields=record_card.fields(visit.project, record),
        is_whole=not hides_text and not record_card.hides_a_comment(record),
    )


def decide(visit: Visit) -> Response:
    """Accept or reject the selected proposals, or else the one that is open."""
    named = _named_in(visit, "selected" if visit.get("selected") else "proposal")
    outdated = _first_outdated(visit, named)
    if outdated:
        return _show_outdated(visit, outdated)
    proposals = [proposal for proposal, _ in named]
    if visit.get("verdict") == "accept":
        return _accept(visit, proposals)
    if visit.get("verdict") == "reject":
        _reject(visit, proposals)
    return visit.go("/", id=visit.get("next"))


def _accept(visit: Visit, proposals: Sequence[Proposal]) -> Response:
    unseen = _first_unseen(visit, proposals)
    if unseen:
        visit.say(
            "warn",
            f"You selected “{unseen.title}” without having seen it as it stands,"
            " so nothing was accepted yet. Here it is.",
        )
        return visit.go("/", id=unseen.id, unseen=1)

    verdicts = accept.accept(visit.project, proposals)
    for warning in verdicts.warnings:
        visit.say("warn", warning)
    next_id = visit.get("next")
    for refusal in verdicts.conflicts:
        visit.say("bad", f"Not accepted: {refusal.message} {refusal.hint}")
        next_id = refusal.proposal
    if verdicts.accepted:
        by_id = {proposal.id: proposal for proposal in proposals}
        decision = {accepted.change: by_id[accepted.proposal] for accepted in verdicts.accepted}
        visit.session.decisions.append(decision)
        sentences = [f"Accepted {_describe(decision)}.", *_next_steps(verdicts.accepted)]
        visit.say("good", " ".join(sentences))
    return visit.go("/", id=next_id)


def _next_steps(every_accepted: Sequence[Accepted]) -> list[str]:
    next_steps = []
    if any(accepted.reach == "project" for accepted in every_accepted):
        next_steps.append("Commit to share.")
    for accepted in every_accepted:
        if accepted.push:
            next_steps.append(f"Push its branch with: {accepted.push}")
    return next_steps


def _reject(visit: Visit, proposals: Sequence[Proposal]) -> None:
    rejected = reject.reject(visit.project, [proposal.id for proposal in proposals])
    if rejected:
        decision = {proposal.id: proposal for proposal in rejected}
        visit.session.decisions.append(decision)
        visit.say("good", f"Rejected {_describe(decision)}.")


def _describe(decision: Decision) -> str:
    if len(decision) > 1:
        return f"{len(decision)} proposals"
    (proposal,) = decision.values()
    return f"“{proposal.title}”"


def change(visit: Visit) -> Response:
    """Revise the open proposal. A text that is refused stays in the form."""
    named = _named_in(visit, "proposal")
    text = None
    if visit.get("how") == "edit":
        text = visit.get("text").replace("\r\n", "\n")
    if not named:
        gone = TeamloreError("not-found", "It was decided elsewhere.", text or "")
        return visit.page("problem", HTTPStatus.CONFLICT, error=gone)
    outdated = _first_outdated(visit, named)
    if outdated:
        return _show_outdated(visit, outdated, unsaved=text)

    proposal = named[0].proposal
    try:
        revised = _revise(visit, proposal, text)
    except TeamloreError as error:
        visit.say("bad", str(error))
        return page(visit, proposal.id, unsaved=text)
    visit.say("good", "Changed. It still waits for your decision.")
    return visit.go("/", id=revised.id)


def _revise(visit: Visit, proposal: Proposal, text: str | None) -> Proposal:
    if text is not None:
        return revise.rewrite(visit.project, proposal, text)
    if visit.get("how") == "delete":
        return deletion.delete_instead(visit.project, proposal)
    if visit.get("sighting"):
        return revise.count_as_sighting(visit.project, proposal, visit.get("sighting"))
    return revise.add_references(
        visit.project,
        proposal,
        supersedes=visit.fields.get("supersedes", ()),
        cites=visit.fields.get("cite", ()),
    )


def take_back(visit: Visit) -> Response:
    """Undo a decision. What was accepted by a slip of the finger is pending again, not lost."""
    project = visit.project
    decision = _decision_named(visit, visit.get("decision"))
    reopened_id = ""
    for undo_id, proposal in reversed(list(decision.items())):
        try:
            undone = undo.undo(project, undo.find(project, undo_id), reopening=proposal)
        except TeamloreError as error:
            # It stays in the decision, or a retry would undo another.
            visit.say("bad", str(error))
            continue
        del decision[undo_id]
        reopened_id = undone.proposal or proposal.id
        if undone.proposal in (None, undo_id):
            visit.say("good", f"Undid “{undone.title}”.")
        else:
            visit.say("good", f"“{undone.title}” is committed, so its reversal waits here.")
    visit.session.decisions = [left for left in visit.session.decisions if left]
    return visit.go("/", id=reopened_id)


def _name_of(decision: Decision) -> str:
    return " ".join(decision)


def _decision_named(visit: Visit, name: str) -> Decision:
    for decision in visit.session.decisions:
        if _name_of(decision) == name:
            return decision
    return {}


def _named_in(visit: Visit, field: str) -> list[_Named]:
    """Return the pending proposals that a form's field names, each as `ID:VERSION`."""
    version_by_id = {}
    for value in visit.fields.get(field, ()):
        proposal_id, _, version = value.partition(":")
        version_by_id[proposal_id] = version

    waiting = inbox.pending(visit.project)
    named = []
    for proposal_id, version in version_by_id.items():
        proposal = versions.find_pending(waiting, proposal_id, version)
        if proposal:
            named.append(_Named(proposal, version))
        else:
            visit.say("warn", f"Proposal {proposal_id} is no longer pending.")
    return named


def _first_outdated(visit: Visit, named: Sequence[_Named]) -> Proposal | None:
    for proposal, version in named:
        if versions.version_of(visit.project, proposal) != version:
            return proposal
    return None


def _first_unseen(visit: Visit, proposals: Sequence[Proposal]) -> Proposal | None:
    """Return one that no page has shown whole. A tick beside its title vouches for nothing."""
    for proposal in proposals:
        if versions.version_of(visit.project, proposal) not in visit.session.displayed:
            return proposal
    return None


def _show_outdated(visit: Visit, proposal: Proposal, unsaved: str | None = None) -> Response:
    visit.say(
        "bad",
        f"“{proposal.title}” changed after this page showed it, so nothing was done."
        " Here it is as it stands now.",
    )
    return page(visit, proposal.id, HTTPStatus.CONFLICT, unsaved)


PAGES = {"/": page}
ACTIONS = {"/decide": decide, "/change": change, "/undo": take_back}
