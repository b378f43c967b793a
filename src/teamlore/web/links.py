"""Gives each link in a body its address on the page."""

import re
import sqlite3
from urllib.parse import quote, unquote

from markupsafe import Markup

from teamlore.index import current
from teamlore.lookup.destinations import Destination, TextLinks
from teamlore.model import secrets, visible
from teamlore.web import body as markdown
from teamlore.web.body import Address
from teamlore.web.visit import Visit

_WEB_ADDRESS = re.compile(r"(?i)https?://|mailto:")
# Any other scheme, or another host. The colon in `ledger.py:12` starts no scheme.
_OTHER_ADDRESS = re.compile(r"[\w+.-]+:(?!\d+(?:-\d+)?$)|//")
# A forge names a line as `#L12`, and a compiler as `:12`.
_LINE_ANCHOR = re.compile(r"L(?P<line>\d{1,8})\b")
_LINE_SUFFIX = re.compile(r":(?P<line>\d{1,8})(?:-\d+)?$")


def linked_body(visit: Visit, path: str, title: str, body: str) -> str:
    """Return the body of the record at `path` as HTML, with its links and without its secrets."""
    text = visible.escaped(secrets.redacted(body))

    def rendered(db: sqlite3.Connection) -> Markup:
        links = TextLinks(visit.project, db, path, text)
        written = []
        for each in links.written():
            address = _address(visit, links.destination(each.link), each.anchor)
            is_mere_text = each.link.is_doubtful and not address.url and not each.before
            if not is_mere_text:
                written.append((each, address))
        return markdown.rendered(text, title, written, lambda href: _of_href(visit, links, href))

    return current.read(visit.project, rendered)


def _of_href(visit: Visit, links: TextLinks, href: str) -> Address:
    """Return the address for a link in Markdown's own form."""
    if _WEB_ADDRESS.match(href):
        return Address(href)
    if _OTHER_ADDRESS.match(href):
        return Address()
    before_anchor, _, anchor = href.partition("#")
    target = unquote(before_anchor.partition("?")[0])
    if not target:
        return Address(_fragment(unquote(anchor)))
    if suffix := _LINE_SUFFIX.search(target):
        target = target[: suffix.start()]
        anchor = f"L{suffix['line']}"
    return _address(visit, links.destination(links.by_path(target)), unquote(anchor))


def _address(visit: Visit, destination: Destination, anchor: str) -> Address:
    line = _LINE_ANCHOR.match(anchor)
    url = ""
    if destination.record:
        url = visit.url("/record", id=destination.record) + _fragment(anchor)
    elif destination.path is not None and line:
        url = visit.url("/file", path=destination.path, line=line["line"])
    elif destination.path is not None:
        url = visit.url("/file", path=destination.path) + _fragment(anchor)
    return Address(url, destination.is_broken)


def _fragment(anchor: str) -> str:
    if not anchor:
        return ""
    return "#" + quote(markdown.heading_id(anchor))
