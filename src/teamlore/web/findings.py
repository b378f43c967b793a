"""The pages of open and of muted findings, and what a person can decide there."""

from collections import defaultdict

from starlette.responses import Response

from teamlore.index import current, query
from teamlore.index.query import Filter
from teamlore.layouts import shelves
from teamlore.layouts.writing import can_write
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.record import Draft
from teamlore.proposals import confirm, edit, merge, retire, undo
from teamlore.proposals.receipt import Receipt
from teamlore.setup import copy
from teamlore.system import actors
from teamlore.system.project import Project
from teamlore.upkeep import check, fix_one, mute, silenced
from teamlore.upkeep.codes import CODES
from teamlore.upkeep.keys import code_of
from teamlore.web import advice, outcome
from teamlore.web.visit import Visit

# How many findings of a kind are listed: among the other kinds, and on a page of its own.
_SHOWN_AMONG_OTHERS = 10
_SHOWN_ALONE = 100


def findings_page(visit: Visit) -> Response:
    if code := visit.get("code"):
        report = check.check(visit.project, codes=[code])
        most = _SHOWN_ALONE
    else:
        report = check.check(visit.project)
        most = _SHOWN_AMONG_OTHERS
    kinds = defaultdict(list)
    for finding in report.findings:
        kinds[finding.code, finding.level].append(finding)
    return visit.page(
        "findings",
        kinds=kinds,
        meanings=CODES,
        silent=report.muted,
        muted=visit.project.settings.muted,
        most=most,
        advice=advice.of,
        can_edit=_editability(visit.project),
    )


def _editability(project: Project) -> dict[str, bool]:
    """Say of each record that exists whether it can be changed from here."""
    writable = {shelf.name for shelf in shelves.shelves(project) if can_write(shelf)}
    return {record.id: record.shelf in writable for record in current.read(project, query.records)}


def muted_page(visit: Visit) -> Response:
    found = silenced.listed(visit.project)
    muted = visit.project.settings.muted
    return visit.page("muted", found=found, muted=muted, meanings=CODES, advice=advice.of)


def propose(visit: Visit) -> Response:
    """Propose a finding's fix, or one of the changes that its message advises."""
    try:
        return outcome.proposed(visit, _proposal(visit))
    except TeamloreError as error:
        visit.say("bad", error.message)
        return _back(visit)


def _proposal(visit: Visit) -> Receipt:
    project = visit.project
    by = actors.person(project)
    record = visit.get("record")
    other = visit.get("other")
    match visit.get("how"):
        case "fix":
            return fix_one.propose(project, visit.get("key"), by)
        case "confirm":
            return confirm.confirm(project, [record], by=by)
        case "retire":
            return retire.retire(project, record, by=by)
        case "supersede":
            return edit.edit(project, record, Draft(supersedes=[other]), by)
        case "clear":
            return edit.edit(project, record, Draft(clear=(other,)), by)
        case "merge":
            return merge.merge(project, record, into=other, by=by)
        case "copy":
            copied = copy.copy(project, other, "lore", [record], Filter(), by)
            return Receipt(copied.proposal, copied.state, "lore", warnings=copied.warnings)
    raise UsageError("There is no such action.", "Reload the page.")


def mute_finding(visit: Visit) -> Response:
    """Mute one finding, or every finding with a code."""
    key = visit.get("key")
    try:
        mute.mute(visit.project, [key], shared=visit.get("origin") == "shared")
    except TeamloreError as error:
        visit.say("bad", error.message)
        return _back(visit)
    return _back(visit, muted=key)


def unmute_finding(visit: Visit) -> Response:
    key = visit.get("key")
    origin = visit.project.settings.muted.get(key)
    if origin:
        mute.unmute(visit.project, [key])
    return _back(visit, unmuted=key, origin=origin)


def reopen_fix(visit: Visit) -> Response:
    """Put a rejected fix back in the inbox, which also brings back its finding."""
    for refused in silenced.listed(visit.project).refused:
        if refused.proposal.id == visit.get("id"):
            undone = undo.undo(visit.project, refused.proposal)
            if not undone.proposal:
                # Its text was pruned, so the fix is planned afresh.
                return outcome.propose_fixes(visit, refused.finding.code)
            return visit.go("/", id=refused.proposal.id)
    visit.say("warn", "That fix is no longer rejected.")
    return visit.go("/muted")


def _back(visit: Visit, **fields: object) -> Response:
    """Return to the list that the button was in, with its kind still unfolded."""
    if visit.get("page") == "muted":
        return visit.go("/muted", **fields)
    kind = code_of(visit.get("key"))
    start = visit.number("start")
    return visit.go("/health", code=visit.get("code"), start=start, open=kind, **fields)


PAGES = {"/health": findings_page, "/muted": muted_page}
ACTIONS = {
    "/findings/propose": propose,
    "/findings/mute": mute_finding,
    "/findings/unmute": unmute_finding,
    "/findings/reopen": reopen_fix,
}
