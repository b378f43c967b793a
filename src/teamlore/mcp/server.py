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
from teamlore.mcp import proposing, reading, schemas, serena
from teamlore.mcp.proposing import Conversation, Form
from teamlore.model import limits, visible
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.secrets import redacted
from teamlore.system.project import Project

# From this revision on a server cannot ask the client. It returns the form, and the client calls again.
_ASKS_BY_RETURNING = "2026-07-28"
_MOST_WAITING = 100
Context = ServerRequestContext[Any]
Result = types.CallToolResult | types.InputRequiredResult


class _Tools:
    def __init__(self, directory: str, tools: list[types.Tool]) -> None:
        self._home = self._directory = directory
        self._tools = tools
        # By a random token that works once, so an answer cannot be forged, replayed or moved to another proposal.
        self._waiting: dict[str, Conversation] = {}

    async def listed(self, context: Context, parameters: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._tools)

    async def call(self, context: Context, parameters: types.CallToolRequestParams) -> Result:
        notices: list[str] = []
        try:
            if conversation := self._waiting.pop(parameters.request_state or "", None):
                answer = _filled_in((parameters.input_responses or {}).get("form"))
                return await self._converse(context, conversation, answer, notices)
            arguments = schemas.checked(self._tools, parameters.name, parameters.arguments or {})
            project = Project(
                os.path.join(self._directory, arguments.pop("checkout", "")), notify=notices.append
            )
            if parameters.name == "propose":
                conversation = proposing.propose_tool(
                    project, _agent(context), _has_forms(context), **arguments
                )
                return await self._converse(context, conversation, None, notices)
            if parameters.name in serena.WRITES:
                conversation = serena.write_tool(
                    project, parameters.name, _agent(context), _has_forms(context), **arguments
                )
                return await self._converse(context, conversation, None, notices)
            if parameters.name == "activate_project":
                self._directory = serena.activated(project, arguments["project"], self._home).root
                return _reply(
                    f"The active project is {self._directory}. {serena.INSTRUCTIONS}", notices
                )
            module = serena if self._tools is serena.TOOLS else reading
            tool = functools.partial(
                getattr(module, f"{parameters.name}_tool"), project, **arguments
            )
            # A memory is read in order to be edited, so it comes whole.
            longest = (
                limits.RECORD_BYTES * 2
                if parameters.name == "read_memory"
                else reading.LONGEST_ANSWER
            )
            return _reply(
                await anyio.to_thread.run_sync(tool, abandon_on_cancel=True),
                notices,
                longest=longest,
            )
        except TeamloreError as error:
            return _reply(visible.one_line(redacted(_in_our_words(error))), notices, is_error=True)

    async def _converse(
        self,
        context: Context,
        conversation: Conversation,
        answer: dict[str, Any] | None,
        notices: list[str],
    ) -> Result:
        while isinstance(
            step := await anyio.to_thread.run_sync(_advance, conversation, answer), Form
        ):
            if context.protocol_version >= _ASKS_BY_RETURNING:
                token = secrets.token_urlsafe()
                self._waiting = dict(
                    [*self._waiting.items(), (token, conversation)][-_MOST_WAITING:]
                )
                form = types.ElicitRequestFormParams(
                    message=step.message, requested_schema=step.schema
                )
                return types.InputRequiredResult(
                    input_requests={"form": types.ElicitRequest(params=form)}, request_state=token
                )
            try:
                answer = _filled_in(
                    await context.session.elicit_form(step.message, step.schema, context.request_id)
                )
            except (MCPError, ValueError):
                answer = {}
        return _reply(step, notices)


def _in_our_words(error: TeamloreError) -> str:
    """A usage error names the command line's flag, which here is an argument."""
    return (
        re.sub(r"(?<!\S)--([a-z]+)", r"`\1`", str(error))
        if isinstance(error, UsageError)
        else str(error)
    )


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
    parts = (
        [re.sub(r"[^\w.+-]+", "-", part)[:40] for part in (client.name, client.version)]
        if client
        else []
    )
    return "/".join(parts) or "process:mcp"


def _reply(
    text: str, notices: list[str], is_error: bool = False, longest: int = reading.LONGEST_ANSWER
) -> types.CallToolResult:
    """Text only: given structured content too, some hosts show the model nothing else."""
    whole = "\n".join([text, *map(visible.one_line, dict.fromkeys(notices))])
    cut = "\n[Cut here. Ask for less.]" if len(whole) > longest else ""
    return types.CallToolResult(
        content=[types.TextContent(text=whole[:longest] + cut)], is_error=is_error
    )


def serve(directory: str, like_serena: bool) -> None:
    offered = serena if like_serena else schemas
    tools = _Tools(directory, offered.TOOLS)
    server: Server[Any] = Server(
        "teamlore",
        version=__version__,
        instructions=offered.INSTRUCTIONS,
        on_list_tools=tools.listed,
        on_call_tool=tools.call,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
