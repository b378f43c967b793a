"""Where the links in a record's body lead."""

import posixpath
from collections.abc import Callable
from urllib.parse import unquote

from teamlore.model import secrets
from teamlore.web import render
from teamlore.web.visit import Visit


def linked_body(visit: Visit, path: str, title: str, body: str) -> str:
    """Return the body of the record at `path` as HTML, with its links and without its secrets."""
    return render.markdown(secrets.redacted(body), title, _linker(visit, path))


def _linker(visit: Visit, path: str) -> Callable[[str], str | None]:
    """Return a function that gives the address for a link in the file at `path`.

    It gives None for a link that does not lead to a Markdown file of the project.
    """
    folder = posixpath.dirname(path)

    def address(target: str) -> str | None:
        without_fragment, _, _ = target.partition("#")
        linked_path = posixpath.normpath(posixpath.join(folder, unquote(without_fragment)))
        if ":" in target or not linked_path.endswith(".md"):
            return None
        return visit.url("/record", id=linked_path)

    return address
