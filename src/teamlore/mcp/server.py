"""Serves the tools over stdio, to clients of both protocol generations."""

import functools
import os
import re
import secrets
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from teamlore import __version__
from teamlore.mcp import proposing, reading, schemas
from teamlore.mcp.proposing import Conversation, Form
from teamlore.model import visible
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.secrets import redacted
from teamlore.system.project import Project

# From this revision on a server cannot ask the client. It returns the form, and the client calls again.
_ASKS_BY_RETURNING = "2026-07-28"
_MOST_WAITING = 100
_MOST_CHARACTERS = 24_000
Context = ServerRequestContext[Any]
Result = types.CallToolResult | types.InputRequiredResult


class _Tools:
    def __init__(self, directory: str) -> None:
        self._directory = directory
        # By a random token that works once, so an answer cannot be forged, replayed or moved to another proposal.
        self._waiting: dict[str, Conversation] = {}

    async def listed(self, context: Context, parameters: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=schemas.TOOLS)

    async def call(self, context: Context, parameters: types.CallToolRequestParams) -> Result:
        notices: list[str] = []
        try:
            if conversation := self._waiting.pop(parameters.request_state or "", None):
                answer = _filled_in((parameters.input_responses or {}).get("form"))
                return await self._converse(context, conversation, answer, notices)
            arguments = schemas.checked(parameters.name, parameters.arguments or {})
            project = Project(os.path.join(self._directory, arguments.pop("checkout", "")), notify=notices.append)
            if parameters.name == "propose":
                conversation = proposing.propose_tool(project, _agent(context), _has_forms(context), **arguments)
                return await self._converse(context, conversation, None, notices)
            tool = functools.partial(getattr(reading, f"{parameters.name}_tool"), project, **arguments)
            return _reply(await anyio.to_thread.run_sync(tool, abandon_on_cancel=True), notices)
        except TeamloreError as error:
            return _reply(visible.one_line(redacted(_in_our_words(error))), notices, is_error=True)

    async def _converse(
        self, context: Context, conversation: Conversation, answer: dict[str, Any] | None, notices: list[str]
    ) -> Result:
        while isinstance(step := await anyio.to_thread.run_sync(_advance, conversation, answer), Form):
            if context.protocol_version >= _ASKS_BY_RETURNING:
                token = secrets.token_urlsafe()
                self._waiting = dict([*self._waiting.items(), (token, conversation)][-_MOST_WAITING:])
                form = types.ElicitRequestFormParams(message=step.message, requested_schema=step.schema)
                return types.InputRequiredResult(
                    input_requests={"form": types.ElicitRequest(params=form)}, request_state=token
                )
            try:
                answer = _filled_in(await context.session.elicit_form(step.message, step.schema, context.request_id))
            except (MCPError, ValueError):
                answer = {}
        return _reply(step, notices)


def _in_our_words(error: TeamloreError) -> str:
    """A usage error names the command line's flag, which here is an argument."""
    return re.sub(r"(?<!\S)--([a-z]+)", r"`\1`", str(error)) if isinstance(error, UsageError) else str(error)


def _advance(conversation: Conversation, answer: Any) -> Form | str:
    try:
        return conversation.send(answer)
    except StopIteration as end:
        return str(end.value)


def _filled_in(response: object) -> dict[str, Any]:
    accepted = isinstance(response, types.ElicitResult) and response.action == "accept"
    return dict(getattr(response, "content", None) or {}) if accepted else {}


def _has_forms(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    forms = capabilities.elicitation if capabilities else None
    return forms is not None and (forms.form is not None or forms.url is None)


def _agent(context: Context) -> str:
    client = context.session.client_params and context.session.client_params.client_info
    parts = [re.sub(r"[^\w.+-]+", "-", part)[:40] for part in (client.name, client.version)] if client else []
    return "/".join(parts) or "process:mcp"


def _reply(text: str, notices: list[str], is_error: bool = False) -> types.CallToolResult:
    """Text only: given structured content too, some hosts show the model nothing else."""
    whole = "\n".join([text, *map(visible.one_line, dict.fromkeys(notices))])
    cut = "\n[Cut here. Ask for less.]" if len(whole) > _MOST_CHARACTERS else ""
    return types.CallToolResult(content=[types.TextContent(text=whole[:_MOST_CHARACTERS] + cut)], is_error=is_error)


def serve(directory: str) -> None:
    tools = _Tools(directory)
    server: Server[Any] = Server(
        "teamlore",
        version=__version__,
        instructions=schemas.INSTRUCTIONS,
        on_list_tools=tools.listed,
        on_call_tool=tools.call,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
