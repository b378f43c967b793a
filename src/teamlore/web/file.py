"""The read-only page of a file or folder of the project."""

from starlette.responses import Response

from teamlore.layouts import loose
from teamlore.lookup import view_file
from teamlore.web import links
from teamlore.web.visit import Visit

_MARKDOWN_ENDINGS = (".md", ".mdc", ".markdown")


def file_page(visit: Visit) -> Response:
    """Show Markdown rendered, unless a `line` or the `source` is asked for."""
    file = view_file.view(visit.project, visit.get("path"))
    line = visit.number("line")
    is_markdown = file.kind == "text" and file.path.lower().endswith(_MARKDOWN_ENDINGS)
    front_matter = ""
    body = None
    if is_markdown and not line and not visit.get("source"):
        body_start = loose.front_matter(file.text).body_start
        front_matter = file.text[:body_start].strip()
        body = links.linked_body(visit, file.path, "", file.text[body_start:])
    # A deleted file still has a page for as long as records are about it.
    is_unknown = file.kind == "withheld" and not file.about
    return visit.page(
        "file",
        404 if is_unknown else 200,
        file=file,
        is_markdown=is_markdown,
        front_matter=front_matter,
        body=body,
        lines=file.text.removesuffix("\n").split("\n"),
        line=line,
        most_lines=view_file.MOST_LINES,
        most_bytes=view_file.MOST_BYTES,
    )


PAGES = {"/file": file_page}
