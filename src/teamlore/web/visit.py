"""One request: its fields, and the ways to answer it."""

import contextlib
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode

from starlette.responses import HTMLResponse, RedirectResponse, Response

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.proposals.review.kept_trials import KeptTrials
from teamlore.proposals.settle import Settled
from teamlore.store import inbox
from teamlore.system.project import Project
from teamlore.web import render

# The proposals that were decided at once, each by the id that `undo` takes for it.
Decision = dict[str, Proposal]
# A longer number in a form or an address is taken for nonsense.
_MOST_DIGITS = 8


class Notice(NamedTuple):
    """A line at the top of a page. Its `look` is `good`, `warn` or `bad`."""

    look: str
    text: str


class Listed(NamedTuple):
    """A proposal that the inbox has listed.

    The list is sorted by `place`. `until` is the time of the newest that was listed beside it.
    """

    id: str
    key: str
    title: str
    place: tuple[str, str]
    until: str


@dataclass
class Session:
    """What the server remembers between requests.

    `notices` wait for the page after a redirect, and `decisions` for the undo button.
    `displayed` has each version of a proposal that a page has shown whole.
    `listed` has each proposal that the inbox has listed, by its id, even after it has gone.
    """

    directory: str
    token: str
    port: int
    settled: list[Settled] = field(default_factory=list)
    notices: dict[str, list[Notice]] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)
    displayed: set[str] = field(default_factory=set)
    listed: dict[str, Listed] = field(default_factory=dict)
    trials: KeptTrials = field(default_factory=KeptTrials)
    is_stopping: Callable[[], bool] = lambda: False


class Visit:
    def __init__(self, session: Session, form: bytes) -> None:
        self.session = session
        self.fields = parse_qs(form.decode(errors="replace"))
        self.notices = session.notices.pop(self.get("notices"), [])

    @cached_property
    def project(self) -> Project:
        """Return a project of this request's own, since the settings may have changed."""
        return Project(self.session.directory, notify=lambda message: self.say("warn", message))

    def get(self, name: str) -> str:
        """Return the field's last value, or "" if it has none."""
        return self.fields.get(name, [""])[-1]

    def text(self, name: str) -> str:
        """Return what was typed into a text area, which a browser sends with CRLF."""
        return self.get(name).replace("\r\n", "\n")

    def record_name(self, name: str = "id") -> str:
        """Return a field that names a record. No path can hold a NUL."""
        return self.get(name).replace("\0", "")

    def number(self, name: str) -> int:
        """Return the field as a whole number, or 0 if it is none."""
        text = self.get(name)
        if text.isdecimal() and len(text) <= _MOST_DIGITS:
            return int(text)
        return 0

    def say(self, look: str, text: str) -> None:
        """Add a notice to the next page, unless it has that one already."""
        notice = Notice(look, text)
        if notice not in self.notices:
            self.notices.append(notice)

    def url(self, path: str, /, **fields: object) -> str:
        """Return the address with the session's token, and those fields that have a value."""
        query = {name: value for name, value in fields.items() if value}
        query["token"] = self.session.token
        return f"{path}?{urlencode(query, errors='replace')}"

    def page(self, name: str, status: int = 200, **values: object) -> Response:
        """Render the template with these values, and with those that every page needs."""
        repository = ""
        pending = 0
        with contextlib.suppress(TeamloreError):
            repository = os.path.basename(self.project.root)
            pending = len(inbox.pending(self.project))
        common = {"visit": self, "url": self.url, "pending": pending, "repository": repository}
        return HTMLResponse(render.page(name, common | values), status)

    def go(self, path: str, /, **fields: object) -> Response:
        """Redirect to a page, which will show this request's notices."""
        notices_key = ""
        if self.notices:
            notices_key = secrets.token_hex(4)
            self.session.notices[notices_key] = self.notices
        address = self.url(path, **fields, notices=notices_key)
        return RedirectResponse(address, HTTPStatus.SEE_OTHER)
