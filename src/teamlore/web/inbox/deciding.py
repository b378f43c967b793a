"""Accepts or rejects the ticked proposals, or else the one that is open."""

from collections.abc import Sequence

from starlette.responses import Response

from teamlore.model.messages import joined
from teamlore.proposals import accept, reject
from teamlore.proposals.accept import Accepted
from teamlore.web.inbox import reading
from teamlore.web.inbox.waiting import Row, Waiting
from teamlore.web.visit import Decision, Visit


def decide(visit: Visit) -> Response:
    waiting = Waiting(visit)
    names = visit.fields.get("selected") or visit.fields.get("proposal", [])
    rows = []
    for name in dict.fromkeys(names):
        proposal_id, _, version = name.partition(":")
        row = waiting.find(proposal_id)
        if row is None:
            visit.say("warn", waiting.no_longer_pending(proposal_id))
        elif row.version != version:
            return reading.show_outdated(visit, waiting, row)
        else:
            rows.append(row)

    if visit.get("verdict") == "accept":
        return _accept(visit, rows)
    if visit.get("verdict") == "reject":
        _reject(visit, rows)
    return _move_on(visit)


def _move_on(visit: Visit) -> Response:
    open_id = visit.get("proposal").partition(":")[0]
    return visit.go("/", after=open_id)


def _accept(visit: Visit, rows: Sequence[Row]) -> Response:
    for row in rows:
        # A tick beside a title vouches for nothing.
        if row.version not in visit.session.displayed:
            visit.say(
                "warn",
                f"You selected “{row.proposal.title}” without having seen it as it stands,"
                " so nothing was accepted yet. Here it is.",
            )
            return visit.go("/", id=row.proposal.id)

    by_id = {row.proposal.id: row.proposal for row in rows}
    verdicts = accept.accept(visit.project, list(by_id.values()))
    if verdicts.accepted:
        decision = {accepted.change: by_id[accepted.proposal] for accepted in verdicts.accepted}
        visit.session.decisions.append(decision)
        sentences = [f"Accepted {_describe(decision)}.", *_next_steps(verdicts.accepted)]
        visit.say("good", " ".join(sentences))
    for refusal in verdicts.conflicts:
        # Two proposals can have one title, so the id is given too.
        name = f"“{by_id[refusal.proposal].title}” ({refusal.proposal})"
        visit.say("bad", joined([f"Not accepted: {name}.", refusal.message, refusal.hint]))
    for warning in verdicts.warnings:
        visit.say("warn", warning)
    if verdicts.conflicts:
        return visit.go("/", id=verdicts.conflicts[0].proposal, ticks="clear")
    return _move_on(visit)


def _next_steps(every_accepted: Sequence[Accepted]) -> list[str]:
    next_steps = []
    if any(accepted.reach == "project" for accepted in every_accepted):
        next_steps.append("Commit to share.")
    for accepted in every_accepted:
        if accepted.push:
            next_steps.append(f"Push its branch with: {accepted.push}")
    return next_steps


def _reject(visit: Visit, rows: Sequence[Row]) -> None:
    rejected = reject.reject(visit.project, [row.proposal.id for row in rows])
    if rejected:
        decision = {proposal.id: proposal for proposal in rejected}
        visit.session.decisions.append(decision)
        visit.say("good", f"Rejected {_describe(decision)}.")


def _describe(decision: Decision) -> str:
    if len(decision) > 1:
        return f"{len(decision)} proposals"
    (proposal,) = decision.values()
    return f"“{proposal.title}”"
