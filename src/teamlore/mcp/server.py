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
from teamlore.mcp import arguments, proposing, reading, schemas, serena
from teamlore.mcp.proposing import Conversation, Form
from teamlore.model import limits, visible
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.secrets import redacted
from teamlore.system.project import Project

# From this revision on, `oneOf` labels a field's choices. The one before knows only `enumNames`.
_LABELS_BY_ONE_OF = "2025-11-25"
# From this revision on, a server cannot ask the client. It returns the form, and is called again.
_ASKS_BY_RETURNING = "2026-07-28"
# A client may never come back with a form's answer, so only this many are remembered.
_MOST_WAITING = 100
# A client's name goes into records as their author.
_CLIENT_NAME_CHARACTERS = 40
_FLAG = re.compile(r"(?<!\S)--([a-z]+)")
Context = ServerRequestContext[Any]
Result = types.CallToolResult | types.InputRequiredResult


class _Tools:
    def __init__(self, directory: str, tools: list[types.Tool]) -> None:
        self._home = directory
        self._directory = directory
        self._tools = tools
        # Each key is a random token that works once, so that an answer cannot be forged, replayed
        # or moved to another proposal.
        self._waiting: dict[str, Conversation] = {}

    async def listed(self, context: Context, parameters: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._tools)

    async def call(self, context: Context, parameters: types.CallToolRequestParams) -> Result:
        """Start a tool, or go on with the one whose form the client has now filled in."""
        notices: list[str] = []
        try:
            conversation = self._waiting.pop(parameters.request_state or "", None)
            if conversation is None:
                return await self._start(context, parameters, notices)
            responses = parameters.input_responses or {}
            answer = _filled_in(responses.get("form"))
            return await self._converse(context, conversation, answer, notices)
        except TeamloreError as error:
            return _reply(_error_text(error), notices, is_error=True)

    async def _start(
        self, context: Context, parameters: types.CallToolRequestParams, notices: list[str]
    ) -> Result:
        name = parameters.name
        given = arguments.checked(self._tools, name, parameters.arguments or {})
        directory = os.path.join(self._directory, given.pop("checkout", ""))
        project = Project(directory, notify=notices.append)
        agent = _agent(context)
        has_forms = _has_forms(context)
        if name == "propose":
            conversation = proposing.propose_tool(project, agent, has_forms, **given)
            return await self._converse(context, conversation, None, notices)
        if name in serena.WRITES:
            conversation = serena.write_tool(project, name, agent, has_forms, **given)
            return await self._converse(context, conversation, None, notices)
        if name == "activate_project":
            self._directory = serena.activated(project, given["project"], self._home).root
            text = f"The active project is {self._directory}. {serena.INSTRUCTIONS}"
            return _reply(text, notices)
        return await self._read(project, name, given, notices)

    async def _read(
        self, project: Project, name: str, given: dict[str, Any], notices: list[str]
    ) -> Result:
        """Run a tool that only reads. It is the function `NAME_tool` of its module."""
        module = serena if self._tools is serena.TOOLS else reading
        tool = functools.partial(getattr(module, f"{name}_tool"), project, **given)
        text = await anyio.to_thread.run_sync(tool, abandon_on_cancel=True)
        if name == "read_memory":
            # A memory is read in order to be edited, so it comes whole.
            return _reply(text, notices, longest=limits.RECORD_BYTES * 2)
        return _reply(text, notices)

    async def _converse(
        self,
        context: Context,
        conversation: Conversation,
        answer: dict[str, Any] | None,
        notices: list[str],
    ) -> Result:
        """Put each of a tool's forms to the person, until the tool has its reply."""
        while True:
            step = await anyio.to_thread.run_sync(_advance, conversation, answer)
            if not isinstance(step, Form):
                return _reply(step, notices)
            if context.protocol_version >= _ASKS_BY_RETURNING:
                return self._return_form(conversation, step)
            answer = await _ask(context, step)

    def _return_form(self, conversation: Conversation, form: Form) -> types.InputRequiredResult:
        token = secrets.token_urlsafe()
        self._waiting[token] = conversation
        if len(self._waiting) > _MOST_WAITING:
            oldest = next(iter(self._waiting))
            del self._waiting[oldest]
        request = types.ElicitRequest(
            params=types.ElicitRequestFormParams(message=form.message, requested_schema=form.schema)
        )
        return types.InputRequiredResult(input_requests={"form": request}, request_state=token)


async def _ask(context: Context, form: Form) -> dict[str, Any]:
    schema = form.schema
    if context.protocol_version < _LABELS_BY_ONE_OF:
        fields = {name: _with_enum_names(field) for name, field in schema["properties"].items()}
        schema = schema | {"properties": fields}
    try:
        response = await context.session.elicit_form(form.message, schema, context.request_id)
    except (MCPError, ValueError):
        return {}
    return _filled_in(response)


def _with_enum_names(field: dict[str, Any]) -> dict[str, Any]:
    """Return a field as the first revision with forms spells it."""
    spelled = dict(field)
    if choices := spelled.pop("oneOf", None):
        spelled["enum"] = [choice["const"] for choice in choices]
        spelled["enumNames"] = [choice["title"] for choice in choices]
    return spelled


def _error_text(error: TeamloreError) -> str:
    text = str(error)
    if isinstance(error, UsageError):
        # It names the command line's flag, which here is an argument.
        text = _FLAG.sub(r"`\1`", text)
    return visible.one_line(redacted(text))


def _advance(conversation: Conversation, answer: Any) -> Form | str:
    """Give a tool the last form's answer, and return its next form or its reply."""
    try:
        return conversation.send(answer)
    except StopIteration as end:
        return str(end.value)


def _filled_in(response: object) -> dict[str, Any]:
    """Return a form's values, which are empty if the person declined it."""
    if isinstance(response, types.ElicitResult) and response.action == "accept":
        return dict(response.content or {})
    return {}


def _has_forms(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    if capabilities is None or capabilities.elicitation is None:
        return False
    modes = capabilities.elicitation
    # A client that names no mode has forms.
    return modes.form is not None or modes.url is None


def _agent(context: Context) -> str:
    """Return the client's `NAME/VERSION`, as the author of what it proposes."""
    parameters = context.session.client_params
    if parameters is None or not parameters.client_info:
        return "process:mcp"
    parts = []
    for part in (parameters.client_info.name, parameters.client_info.version):
        plain = re.sub(r"[^\w.+-]+", "-", part)
        parts.append(plain[:_CLIENT_NAME_CHARACTERS])
    return "/".join(parts)


def _reply(
    text: str, notices: list[str], is_error: bool = False, longest: int = reading.LONGEST_ANSWER
) -> types.CallToolResult:
    """Reply with text only. Given structured content too, some hosts hide the text."""
    lines = [visible.one_line(notice) for notice in dict.fromkeys(notices)]
    whole = "\n".join([text, *lines])
    if len(whole) > longest:
        whole = whole[:longest] + "\n[Cut here. Ask for less.]"
    return types.CallToolResult(content=[types.TextContent(text=whole)], is_error=is_error)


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
