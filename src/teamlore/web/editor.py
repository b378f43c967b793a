"""The form that edits a record, or writes a new one. Saving makes a proposal."""

import re
from urllib.parse import parse_qsl, urlencode

from starlette.responses import Response

from teamlore.lookup import show
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.record import SEVERITIES
from teamlore.proposals import options
from teamlore.proposals.by_field import change, create, values
from teamlore.proposals.by_field.change import Opened, Outdated
from teamlore.proposals.by_field.values import Values
from teamlore.system import actors
from teamlore.web import form, outcome
from teamlore.web.form import Refused, Submitted
from teamlore.web.visit import Visit

_NEW_FIELDS = (*values.FIELDS, "supersedes", "shelf", "reason")
# The field that each name in the address of `/new` fills.
_PREFILLED = {
    "title": "title",
    "body": "body",
    "type": "type",
    "cite": "cites",
    "path": "paths",
    "supersedes": "supersedes",
}
_OWN_PAGE = re.compile(r"(?P<path>/[a-z]*)(?:\?(?P<query>[^#]*))?(?:#.*)?")


def edit_page(visit: Visit) -> Response:
    name = visit.record_name()
    refused = form.kept(visit)
    try:
        opened = change.open_record(visit.project, name)
    except TeamloreError as error:
        if refused:
            visit.say("bad", f"{error.message} Your text is kept, and can be a new record.")
            return _new_form(visit, refused.form.typed, refused=None, is_unsaved=True)
        if error.code != "read-only-shelf":
            raise
        # Its page says why, and what can be done instead.
        return visit.go("/record", id=name)

    typed = opened.values
    clashes: Values = {}
    if refused:
        typed = opened.values | refused.form.changes
        clashes = _changed_on_both_sides(opened, refused.form)
        _tell_of(visit, refused, is_outdated=refused.form.version != opened.version)
    return _form(
        visit,
        typed,
        refused,
        opened=opened,
        marks=form.marks_of(opened.values),
        clashes=clashes,
        waiting=options.waiting_for(visit.project, opened.id),
        cancel=_way_back(visit) or visit.url("/record", id=opened.id),
        is_unsaved=refused is not None,
    )


def new_page(visit: Visit) -> Response:
    refused = form.kept(visit)
    if refused:
        _tell_of(visit, refused, is_outdated=False)
        return _new_form(visit, refused.form.typed, refused, is_unsaved=True)
    prefilled: Values = {}
    if visit.get("like"):
        prefilled = values.to_copy(show.show(visit.project, visit.record_name("like")))
    for name, field in _PREFILLED.items():
        if name in visit.fields:
            prefilled[field] = values.tidied(field, visit.fields[name])
    return _new_form(visit, values.as_shown(prefilled), refused=None, is_unsaved=False)


def _new_form(visit: Visit, typed: Values, refused: Refused | None, is_unsaved: bool) -> Response:
    empty: Values = dict.fromkeys(_NEW_FIELDS, ())
    return _form(
        visit,
        empty | typed,
        refused,
        opened=None,
        shelves=create.shelf_choices(visit.project),
        cancel=_way_back(visit) or visit.url("/browse"),
        is_unsaved=is_unsaved,
    )


def _form(visit: Visit, typed: Values, refused: Refused | None, **others: object) -> Response:
    return visit.page(
        "editor",
        200,
        typed={"reason": (), **typed},
        faults=refused.faults if refused else [],
        types=names.TYPES,
        severities=SEVERITIES,
        **others,
    )


def _tell_of(visit: Visit, refused: Refused, is_outdated: bool) -> None:
    if is_outdated:
        visit.say("bad", str(Outdated()))
    elif refused.faults:
        visit.say("bad", "Nothing was saved. Mend what is marked below, and save again.")
    elif not isinstance(refused.error, Outdated):
        visit.say("bad", "Nothing was saved. " + str(refused.error))


def _changed_on_both_sides(opened: Opened, submitted: Submitted) -> Values:
    """Return today's value of each field that somebody else has changed too, and differently."""
    clashes = {}
    for name, typed in submitted.changes.items():
        now = opened.values.get(name)
        if now is not None and now != typed and form.mark(now) != submitted.marks.get(name):
            clashes[name] = now
    return clashes


def _way_back(visit: Visit) -> str:
    """Return the address that `back` names, or "" unless that is a page of this server."""
    own_page = _OWN_PAGE.fullmatch(visit.get("back"))
    if own_page is None:
        return ""
    fields = dict(parse_qsl(own_page["query"] or ""))
    address = visit.url(own_page["path"])
    fields.pop("token", None)
    if fields:
        return f"{address}&{urlencode(fields)}"
    return address


def save_edit(visit: Visit) -> Response:
    offered = [name for name in values.FIELDS if name in form.shown_marks(visit)]
    return _save(visit, form.read(visit, [*offered, "reason"]))


def drop_citation(visit: Visit) -> Response:
    """Save an edit that only takes out one citation. If it is refused, the editor says why."""
    name = visit.record_name()
    try:
        opened = change.open_record(visit.project, name)
    except TeamloreError as error:
        visit.say("bad", str(error))
        return visit.go("/browse")
    others = tuple(place for place in opened.values.get("cites", ()) if place != visit.get("place"))
    typed = opened.values | {"cites": others}
    return _save(visit, Submitted(typed, opened.version, form.marks_of(opened.values)))


def _save(visit: Visit, submitted: Submitted) -> Response:
    name = visit.record_name()
    person = actors.person(visit.project)
    try:
        receipt = change.change(visit.project, name, submitted.version, submitted.changes, person)
    except TeamloreError as error:
        key = form.keep(Refused(submitted, error))
        return visit.go("/edit", id=name, kept=key, back=visit.get("back"))
    form.forget(visit)
    return outcome.proposed(visit, receipt)


def save_new(visit: Visit) -> Response:
    submitted = form.read(visit, _NEW_FIELDS)
    try:
        receipt = create.create(visit.project, submitted.changes, actors.person(visit.project))
    except TeamloreError as error:
        return visit.go("/new", kept=form.keep(Refused(submitted, error)), back=visit.get("back"))
    form.forget(visit)
    return outcome.proposed(visit, receipt)


PAGES = {"/edit": edit_page, "/new": new_page}
ACTIONS = {"/edit": save_edit, "/new": save_new, "/uncite": drop_citation}
