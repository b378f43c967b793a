"""The queue of records in high doubt. Each is confirmed, edited or retired with one key."""

import threading
from http import HTTPStatus

from starlette.responses import Response

from teamlore.constraints import trial_words
from teamlore.model import secrets
from teamlore.model.errors import Conflict, TeamloreError
from teamlore.proposals import settle
from teamlore.proposals.review import doubt_case, preview
from teamlore.proposals.settle import Settled
from teamlore.web import outcome
from teamlore.web.visit import Visit

# The second request of a double click waits for the first, and then finds that it is done.
_ONE_AT_A_TIME = threading.Lock()


def page(visit: Visit, status: int = 200) -> Response:
    chosen = visit.get("id")
    queue = doubt_case.queue(visit.project, chosen)
    is_elsewhere = queue.case and chosen and queue.case.record.id != chosen
    if is_elsewhere and not visit.notices:
        visit.say("good", f"{chosen} is not in high doubt. This is the first record that is.")
    last_settled = None
    if visit.session.settled:
        last_settled = visit.session.settled[-1]
    return visit.page(
        "doubt",
        status,
        queue=queue,
        case=queue.case,
        last_settled=last_settled,
        redacted=secrets.redacted,
        trial_words=trial_words,
        retired_label=preview.RETIRED,
    )


def decide(visit: Visit) -> Response:
    """Confirm or retire the record as the page showed it, and open the next."""
    verdict = visit.get("verdict")
    if verdict not in (doubt_case.CONFIRM, doubt_case.RETIRE):
        return visit.go("/doubt", id=visit.get("id"))
    with _ONE_AT_A_TIME:
        try:
            settled = _settle_once(visit, verdict)
        except Conflict as error:
            visit.say("bad", f"{error.message} Nothing was done. Here it is as it stands now.")
            return visit.go("/doubt", id=visit.get("id"))
        except TeamloreError as error:
            visit.say("bad", str(error))
            return visit.go("/doubt", id=visit.get("id"))
    visit.say("good", _describe(settled))
    for warning in settled.warnings:
        visit.say("warn", warning)
    return visit.go("/doubt", id=visit.get("next"))


def _settle_once(visit: Visit, verdict: str) -> Settled:
    """Write the verdict, unless this very request has just done so."""
    history = visit.session.settled
    version = visit.get("version")
    try:
        settled = settle.settle(visit.project, visit.get("id"), verdict, version)
    except TeamloreError:
        if history and (history[-1].verdict, history[-1].version) == (verdict, version):
            return history[-1]
        raise
    history.append(settled)
    return settled


def _describe(settled: Settled) -> str:
    done = "Confirmed" if settled.verdict == doubt_case.CONFIRM else "Retired"
    if settled.awaits_merge:
        return f"{done} “{settled.title}”. Commit it: merging the pull request is the approval."
    return f"{done} “{settled.title}”. Commit to share."


def take_back(visit: Visit) -> Response:
    """Undo the verdict that the page named, and open its record again."""
    history = visit.session.settled
    with _ONE_AT_A_TIME:
        named = [settled for settled in history if settled.change == visit.get("change")]
        if not named:
            return visit.go("/doubt", id=visit.get("record"))
        (settled,) = named
        try:
            undone = settle.take_back(visit.project, settled)
        except TeamloreError as error:
            visit.say("bad", f"“{settled.title}” was not undone. " + str(error))
            if error.code == "undone":
                history.remove(settled)
            return visit.go("/doubt", id=visit.get("id"))
        history.remove(settled)
    if undone.proposal:
        visit.say("good", f"“{settled.title}” is committed, so its reversal waits here.")
        return visit.go("/", id=undone.proposal)
    visit.say("good", f"Undid “{settled.title}”. It is in doubt again.")
    return visit.go("/doubt", id=settled.record)


def replace(visit: Visit) -> Response:
    """Propose a successor for a read-only record. A text that is refused stays in the form."""
    body = visit.text("body")
    try:
        receipt = settle.replace(visit.project, visit.get("id"), visit.get("title"), body)
    except TeamloreError as error:
        visit.say("bad", str(error))
        return page(visit, HTTPStatus.CONFLICT)
    return outcome.proposed(visit, receipt)


PAGES = {"/doubt": page}
ACTIONS = {"/doubt/decide": decide, "/doubt/undo": take_back, "/doubt/replace": replace}
