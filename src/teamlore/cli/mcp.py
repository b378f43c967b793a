"""The command `mcp`."""

import os
import sys

import click

from teamlore.cli import options


@options.command("mcp")
@click.option(
    "--tools",
    type=click.Choice(("teamlore", "serena")),
    help="serena offers Serena's memory tools instead.",
)
def mcp_command(tools: str | None) -> None:
    """Serve the MCP tools search, get, why and propose on standard input and output."""
    directory = options.project().directory
    # Until the SDK takes stdout over, whatever an import prints would corrupt the protocol.
    protocol = os.dup(1)
    os.dup2(2, 1)
    from teamlore.mcp import server

    sys.stdout.flush()
    os.dup2(protocol, 1)
    os.close(protocol)
    server.serve(directory, like_serena=tools == "serena")
    # The client has gone. Do not wait for a search that it abandoned.
    os._exit(0)
