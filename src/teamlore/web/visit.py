"""One request: its fields, and the ways to answer it."""

import contextlib
import os
import secrets
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode

from starlette.responses import HTMLResponse, RedirectResponse, Response

from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.proposals import inbox
from teamlore.system.project import Project
from teamlore.web import render


class Message(NamedTuple):
    """`look` is `good`, `warn` or `bad`."""

    look: str
    text: str


@dataclass
class Session:
    """`notices` wait for the page after a redirect. `decisions` has what each undo takes back, by the id to undo.

    `displayed` has the mark of each version of a proposal that a page has shown whole.
    """

    directory: str
    token: str
    port: int
    notices: dict[str, list[Message]] = field(default_factory=dict)
    decisions: list[dict[str, Proposal]] = field(default_factory=list)
    displayed: set[str] = field(default_factory=set)


class Visit:
    def __init__(self, session: Session, form: bytes) -> None:
        self.session = session
        self.fields = parse_qs(form.decode(errors="replace"))
        self.notices = session.notices.pop(self.get("notices"), [])

    @cached_property
    def project(self) -> Project:
        """A new one each time, since settings may have changed."""
        return Project(self.session.directory, notify=lambda message: self.say("warn", message))

    def get(self, name: str) -> str:
        return self.fields.get(name, [""])[-1]

    def number(self, name: str) -> int:
        return int(text) if (text := self.get(name)).isdecimal() and len(text) < 9 else 0

    def say(self, look: str, text: str) -> None:
        self.notices += [Message(look, text)] * (Message(look, text) not in self.notices)

    def url(self, path: str, **fields: object) -> str:
        given = {name: value for name, value in fields.items() if value}
        return f"{path}?{urlencode(given | {'token': self.session.token}, errors='replace')}"

    def page(self, name: str, status: int = 200, **values: object) -> Response:
        pending, repository = 0, ""
        with contextlib.suppress(TeamloreError):
            repository = os.path.basename(self.project.root)
            pending = len(inbox.inbox(self.project))
        common = {"visit": self, "url": self.url, "pending": pending, "repository": repository}
        return HTMLResponse(render.page(name, common | values), status)

    def go(self, path: str, **fields: object) -> Response:
        if key := secrets.token_hex(4) * bool(self.notices):
            self.session.notices[key] = self.notices
        return RedirectResponse(self.url(path, **fields, notices=key), 303)
