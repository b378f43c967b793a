"""The inbox: one proposal at a time, beside the list of them all."""

from starlette.responses import Response

from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft, StoredRecord
from teamlore.proposals import accept, card, preview, reject, reviewer_edits, undo
from teamlore.store import inbox as stored
from teamlore.web import browse, render
from teamlore.web.visit import Visit

_OUTDATED = (
    "“{}” changed after this page showed it, so nothing was done. Here it is as it stands now."
)
_UNSEEN = "You selected “{}” without having seen it as it stands, so nothing was accepted yet. Here it is."


def page(visit: Visit, chosen: str = "", status: int = 200, unsaved: str | None = None) -> Response:
    project, decisions = visit.project, visit.session.decisions
    waiting = stored.pending(project)
    # Marks come first: a change while the preview is made then refuses the yes, rather than slipping past it.
    marks = {proposal.id: card.mark(project, proposal) for proposal in waiting}
    common = {
        "waiting": waiting,
        "marks": marks,
        "last": " ".join(decisions[-1]) if decisions else "",
    }
    if not waiting:
        return visit.page("inbox", status, **common)
    at = next(
        (at for at, proposal in enumerate(waiting) if proposal.id == (chosen or visit.get("id"))), 0
    )
    visit.session.displayed.add(marks[waiting[at].id])
    shown, record = preview.preview(project, waiting[at]), card.subject(project, waiting[at])
    can_edit = reviewer_edits.can_revise(waiting[at]) and not shown.obstacle
    if unsaved is None and can_edit and visit.get("edit"):
        unsaved = reviewer_edits.text_of(project, waiting[at])
    body, is_whole = None, False
    if record and waiting[at].kind == "add":
        body = render.markdown(
            secrets.redacted(record.body), record.title, browse.linker(visit, record.path)
        )
        is_whole = unsaved is None and not render.hides_some(
            record.body.removeprefix(f"# {record.title}"), body
        )
        is_whole = is_whole and not _has_comments(record)
    return visit.page(
        "inbox",
        status,
        **common,
        at=at,
        shown=shown,
        record=None if body is None else record,
        body=body,
        fields=card.fields(project, record) if record else [],
        is_whole=is_whole,
        since=card.changed_since(project, waiting[at]) if shown.obstacle else [],
        code=card.cited_code(project, record) if record else [],
        can_edit=can_edit,
        unsaved=unsaved,
    )


def _has_comments(record: StoredRecord) -> bool:
    """A card has the front matter's keys, but not a comment among them."""
    head = record.raw.text.partition("\n---")[0]
    return head.startswith("---") and "#" in head


def _as_shown(visit: Visit, field: str = "proposal") -> tuple[list[Proposal], Proposal | None]:
    """The proposals that a form names, each as `ID:MARK`; and the first of them that has changed since."""
    marks = dict(value.partition(":")[::2] for value in visit.fields.get(field, ()))
    waiting, proposals = stored.pending(visit.project), []
    for name, mark in list(marks.items()):
        # A revision has a new id.
        found = [one for one in waiting if one.id == name] or [
            one for one in waiting if mark.startswith(f"{one.key}.")
        ]
        if not found:
            visit.say("warn", f"Proposal {name} is no longer pending.")
        marks |= {one.id: mark for one in found}
        proposals += found[:1]
    return proposals, next(
        (one for one in proposals if card.mark(visit.project, one) != marks[one.id]), None
    )


def _first_unseen(visit: Visit, proposals: list[Proposal]) -> Proposal | None:
    """The list shows only titles, so a tick there vouches for nothing by itself."""
    for proposal in proposals:
        if card.mark(visit.project, proposal) not in visit.session.displayed:
            return proposal
    return None


def decide(visit: Visit) -> Response:
    """On those that are selected, or else on the one that is open."""
    project, verdict = visit.project, visit.get("verdict")
    proposals, outdated = _as_shown(visit, "selected" if visit.get("selected") else "proposal")
    if outdated:
        visit.say("bad", _OUTDATED.format(outdated.title))
        return page(visit, outdated.id, 409)
    if verdict == "accept" and (unseen := _first_unseen(visit, proposals)):
        visit.say("warn", _UNSEEN.format(unseen.title))
        return visit.go("/", id=unseen.id, unseen=1)
    following, done, advice = visit.get("next"), {}, ""
    if verdict == "reject":
        done = {one.id: one for one in reject.reject(project, [one.id for one in proposals])}
    elif verdict == "accept":
        verdicts = accept.accept(project, proposals)
        by_id = {one.id: one for one in proposals}
        done = {one.change: by_id[one.proposal] for one in verdicts.accepted}
        advice = " Commit to share." * any(one.reach == "project" for one in verdicts.accepted)
        advice += "".join(
            f" Push its branch with: {one.push}" for one in verdicts.accepted if one.push
        )
        for warning in verdicts.warnings:
            visit.say("warn", warning)
        for refusal in verdicts.conflicts:
            following = refusal.proposal
            visit.say("bad", f"Not accepted: {refusal.message} {refusal.hint}")
    if done:
        visit.session.decisions.append(done)
        what = (
            f"“{next(iter(done.values())).title}”" if len(done) == 1 else f"{len(done)} proposals"
        )
        visit.say(
            "good", f"Accepted {what}.{advice}" if verdict == "accept" else f"Rejected {what}."
        )
    return visit.go("/", id=following)


def change(visit: Visit) -> Response:
    """A text that is refused stays in the form."""
    proposals, outdated = _as_shown(visit)
    text = visit.get("text").replace("\r\n", "\n") if visit.get("how") == "edit" else None
    if not proposals:
        return visit.page(
            "problem",
            409,
            error=TeamloreError("not-found", "It was decided elsewhere.", text or ""),
        )
    if outdated:
        visit.say("bad", _OUTDATED.format(outdated.title))
        return page(visit, outdated.id, 409, text)
    try:
        if text is not None:
            revised = reviewer_edits.rewrite(visit.project, proposals[0], text)
        elif visit.get("sighting"):
            revised = reviewer_edits.as_sighting(visit.project, proposals[0], visit.get("sighting"))
        else:
            draft = Draft(
                supersedes=visit.fields.get("supersedes", ()), cites=visit.fields.get("cite", ())
            )
            revised = reviewer_edits.amend(visit.project, proposals[0], draft)
    except TeamloreError as error:
        visit.say("bad", str(error))
        return page(visit, proposals[0].id, unsaved=text)
    visit.say("good", "Changed. It still waits for your decision.")
    return visit.go("/", id=revised.id)


def take_back(visit: Visit) -> Response:
    """What was accepted by a slip of the finger is pending again, rather than lost."""
    project, decisions, reopened = visit.project, visit.session.decisions, ""
    decided = next((one for one in decisions if " ".join(one) == visit.get("decision")), {})
    for name, proposal in reversed(list(decided.items())):
        try:
            undone = undo.undo(project, undo.find(project, name), reopening=proposal)
        except TeamloreError as error:
            visit.say("bad", str(error))
            continue
        del decided[name]
        reopened = undone.proposal or proposal.id
        is_a_reversal = undone.proposal not in (None, name)
        visit.say(
            "good",
            f"“{undone.title}” is committed, so its reversal waits here."
            if is_a_reversal
            else f"Undid “{undone.title}”.",
        )
    decisions[:] = filter(
        None, decisions
    )  # One that was refused stays, or a retry would undo another.
    return visit.go("/", id=reopened)


PAGES = {"/": page}
ACTIONS = {"/decide": decide, "/change": change, "/undo": take_back}
