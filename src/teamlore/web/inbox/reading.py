"""Shows one proposal whole, beside the list."""

from dataclasses import dataclass
from http import HTTPStatus

from starlette.responses import Response

from teamlore.constraints import trial_words
from teamlore.model.record import StoredRecord
from teamlore.proposals.review import choices, cited_code, record_card, revise, versions
from teamlore.web import links, render
from teamlore.web.inbox import undoing
from teamlore.web.inbox.waiting import Row, Waiting
from teamlore.web.visit import Visit


@dataclass(frozen=True)
class _Card:
    """A new record as it will read. With `is_whole` it shows all that its file's diff does."""

    record: StoredRecord
    body: str
    fields: list[tuple[str, str]]
    is_whole: bool


def page(visit: Visit) -> Response:
    """Show the proposal that `id` names, the one `after` or `before` another, or else the first."""
    waiting = Waiting(visit)
    if visit.get("before"):
        return show(visit, waiting, waiting.before(visit.get("before")))
    chosen_id = visit.get("id")
    if not chosen_id:
        return show(visit, waiting, waiting.after(visit.get("after")))

    row = waiting.find(chosen_id)
    if row is None:
        visit.say("warn", waiting.no_longer_pending(chosen_id))
        return show(visit, waiting, waiting.after(chosen_id))
    if row.proposal.id != chosen_id:
        visit.say("warn", "It was proposed again. Here it is as it stands now.")
    wants_editor = bool(visit.get("edit"))
    return show(visit, waiting, row, wants_editor=wants_editor, ticks=visit.get("ticks"))


def show_outdated(visit: Visit, waiting: Waiting, row: Row, unsaved: str | None = None) -> Response:
    """Refuse a form that was about an earlier version, and show the present one."""
    visit.say(
        "bad",
        f"“{row.proposal.title}” changed after this page showed it, so nothing was done."
        " Here it is as it stands now.",
    )
    return show(visit, waiting, row, HTTPStatus.CONFLICT, unsaved=unsaved, ticks="renew")


def show(
    visit: Visit,
    waiting: Waiting,
    row: Row | None,
    status: int = HTTPStatus.OK,
    *,
    unsaved: str | None = None,
    stranded: str | None = None,
    wants_editor: bool = False,
    ticks: str = "",
) -> Response:
    """Render the inbox with this row open.

    `unsaved` is a refused text for the edit box, and `stranded` one whose proposal has gone.
    `ticks` is `clear` to end the selection, or `renew` if a tick on this row is now for this
    version, since the person changed it or is being told that it changed.
    """
    values: dict[str, object] = {
        "rows": waiting.rows,
        "opened": row,
        "last_decision": undoing.last_decision(visit),
        "stranded": stranded,
        "ticks": ticks,
        "is_refused_edit": unsaved is not None,
        "editor_text": unsaved,
    }
    if row is None:
        return visit.page("inbox", status, **values)

    # The row's version was taken first, so a change while the preview is made refuses the yes.
    visit.session.displayed.add(row.version)
    project = visit.project
    proposal = row.proposal
    preview = visit.session.trials.preview(project, proposal, row.version)
    offered = choices.on_offer(project, preview)
    if wants_editor and offered.can_edit:
        values["editor_text"] = revise.editable_text(project, proposal)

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
        **values,
        preview=preview,
        trial_words=trial_words,
        offered=offered,
        card=card,
        excerpts=excerpts,
        changed_since=changed_since,
    )


def _card(visit: Visit, record: StoredRecord) -> _Card:
    body = links.linked_body(visit, record.path, record.title, record.body)
    hides_text = render.hides_some(record.body.removeprefix(f"# {record.title}"), body)
    return _Card(
        record=record,
        body=body,
        fields=record_card.fields(visit.project, record),
        is_whole=not hides_text and not record_card.hides_a_comment(record),
    )
