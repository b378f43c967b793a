"""Tells an open inbox what changes, as server-sent events.

The server polls, and not the page, so that it can say when it stops. A page that found out by
asking would have the browser log an error.
"""

import asyncio
import json
from collections.abc import AsyncIterator

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from teamlore.model.errors import TeamloreError
from teamlore.proposals.review import versions
from teamlore.web import render
from teamlore.web.inbox.waiting import Row, Waiting
from teamlore.web.visit import Session, Visit

_SECONDS_BETWEEN_LOOKS = 1


class _Watcher:
    """Looks at the times of the inbox's files, and at the files of the proposal that is open."""

    def __init__(self, session: Session, open_id: str) -> None:
        self._session = session
        self._open_id = open_id
        self._opened: Row | None = None
        self._stamp: list[object] | None = None

    def changed_rows(self) -> str | None:
        """Return the list's rows as HTML, or None if nothing has changed since the last call."""
        visit = Visit(self._session, b"")
        try:
            stamp = versions.inbox_stamp(visit.project)
            if stamp == self._stamp and not self._has_open_one_changed(visit):
                return None
            waiting = Waiting(visit)
        except TeamloreError:
            # The settings may be half written. The next page that is opened reports what lasts.
            return None
        self._stamp = stamp
        self._opened = waiting.find(self._open_id)
        return render.page("inbox/rows", {"rows": waiting.rows, "opened": None, "url": visit.url})

    def _has_open_one_changed(self, visit: Visit) -> bool:
        if self._opened is None:
            return False
        return versions.version_of(visit.project, self._opened.proposal) != self._opened.version


def stream(visit: Visit) -> Response:
    events = _events(visit.session, visit.get("id"))
    return StreamingResponse(events, media_type="text/event-stream")


async def _events(session: Session, open_id: str) -> AsyncIterator[str]:
    watcher = _Watcher(session, open_id)
    while not session.is_stopping():
        rows = await run_in_threadpool(watcher.changed_rows)
        if rows is not None:
            yield f"event: rows\ndata: {json.dumps(rows)}\n\n"
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    yield "event: stopped\ndata:\n\n"
