"""The page for searching and listing."""

from starlette.responses import Response

from teamlore.lookup import browse
from teamlore.model import names
from teamlore.web.visit import Visit


def browse_page(visit: Visit) -> Response:
    """Show the records. With the field `part`, send only the results, for the search box."""
    selection = browse.Selection(
        text=visit.get("q").strip(),
        type=visit.get("type"),
        tag=names.folded(visit.get("tag")),
        shelf=visit.get("shelf"),
        freshness=visit.get("freshness"),
        doubt=visit.get("doubt"),
        retired=bool(visit.get("retired")),
    )
    is_whole_page = not visit.get("part")
    start = visit.number("start")
    listing = browse.browse(visit.project, selection, start, with_choices=is_whole_page)
    return visit.page(
        "browse" if is_whole_page else "results",
        records=listing.records,
        total=listing.total,
        start=listing.start,
        page_size=browse.PAGE_SIZE,
        fields=_form_fields(selection),
        choices=listing.choices,
    )


def _form_fields(selection: browse.Selection) -> dict[str, str]:
    """Return the selection as the search form and the links to other pages send it."""
    fields = {
        "type": selection.type,
        "tag": selection.tag,
        "shelf": selection.shelf,
        "freshness": selection.freshness,
        "doubt": selection.doubt,
        "q": selection.text,
        "retired": "",
    }
    if selection.retired:
        fields["retired"] = "1"
    return fields


PAGES = {"/browse": browse_page}
