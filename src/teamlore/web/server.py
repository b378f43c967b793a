"""Listens on the loopback address, and lets in only the page's own requests with the token."""

import contextlib
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.web import browse, doubt, editor, file, health, inbox, map, record
from teamlore.web.visit import Session, Visit

_STATIC_FOLDER = Path(__file__).with_name("static")
_ASSETS = {f"/{file.name}": file for file in _STATIC_FOLDER.iterdir()}
# Python's own table of types comes from the registry on Windows, where it is often wrong.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGES = {
    **inbox.PAGES,
    **browse.PAGES,
    **file.PAGES,
    **record.PAGES,
    **editor.PAGES,
    **map.PAGES,
    **doubt.PAGES,
    **health.PAGES,
}
_ACTIONS = {
    **doubt.ACTIONS,
    **inbox.ACTIONS,
    **record.ACTIONS,
    **editor.ACTIONS,
    **health.ACTIONS,
}
# Percent-encoding can triple a record's size, and a form has other fields too.
_FORM_BYTES = 4 * limits.RECORD_BYTES
_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _CONTENT_POLICY,
    # The token is in the address, so no other site may be told it.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def serve(directory: str, port: int, announce: Callable[[str], None], opens: bool) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise TeamloreError(
            "no-port", f"Port {port} cannot be used: {cause}.", "Leave out --port."
        ) from None
    session = Session(directory, secrets.token_urlsafe(24), listener.getsockname()[1])
    # The token is no cookie, since browsers would also send that to the machine's other ports.
    url = f"http://127.0.0.1:{session.port}/?token={session.token}"
    announce(url)
    if opens:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    config = uvicorn.Config(
        _app(session), log_level="error", lifespan="off", ws="none", proxy_headers=False
    )
    server = uvicorn.Server(config)
    session.is_stopping = lambda: server.should_exit
    with listener, contextlib.suppress(KeyboardInterrupt):
        server.run([listener])


def _app(session: Session) -> Starlette:
    async def answer(request: Request) -> Response:
        response = await _answered(session, request)
        response.headers.update(_HEADERS)
        return response

    methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
    return Starlette(routes=[Route("/{path:path}", answer, methods=methods)])


def _is_allowed(session: Session, request: Request) -> bool:
    host = request.headers.get("host")
    if host not in (f"127.0.0.1:{session.port}", f"localhost:{session.port}"):
        return False
    if request.headers.get("origin") not in (None, f"http://{host}"):
        return False
    token = request.query_params.get("token", "")
    return secrets.compare_digest(token.encode(), session.token.encode())


async def _answered(session: Session, request: Request) -> Response:
    if not _is_allowed(session, request):
        return PlainTextResponse("Forbidden. Open the address that `teamlore ui` printed.", 403)
    path = request.scope["path"]
    handler = None
    if request.method in ("GET", "HEAD"):
        if path in _ASSETS:
            file = _ASSETS[path]
            return FileResponse(file, media_type=_MEDIA_TYPES.get(file.suffix))
        handler = _PAGES.get(path)
    elif request.method == "POST":
        handler = _ACTIONS.get(path)
    if not handler and path in _PAGES:
        return _wrong_method(allowed="GET")
    if not handler and path in _ACTIONS:
        return _wrong_method(allowed="POST")
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _FORM_BYTES:
            text = "That is over the limit of 1 MiB for a record. Go back, and shorten it."
            return PlainTextResponse(text, 413)
    form = request.scope["query_string"] + b"&" + body
    return await run_in_threadpool(_handled, handler, session, form)


def _wrong_method(allowed: str) -> Response:
    return PlainTextResponse("That method is not allowed here.", 405, {"Allow": allowed})


def _handled(
    handler: Callable[[Visit], Response] | None, session: Session, form: bytes
) -> Response:
    visit = Visit(session, form)
    try:
        if not handler:
            raise TeamloreError("not-found", "There is no such page.", "Choose one above.")
        return handler(visit)
    except TeamloreError as error:
        status = 404 if error.code == "not-found" else 409
        return visit.page("problem", status, error=error)
