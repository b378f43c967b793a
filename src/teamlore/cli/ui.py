"""The command `ui`."""

import sys

import click

from teamlore.cli import options, output
from teamlore.cli.words import _


@options.command("ui")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.option(
    "--port", type=options.Number(0, 65535), default=0, metavar="N", help="By default any free one."
)
def ui_command(no_open: bool, port: int) -> None:
    """Review, browse and check the memory in a local web page, until Ctrl-C.

    The printed address holds a token. Whoever has it can accept proposals as you.
    """
    from teamlore.web import server

    def announce(url: str) -> None:
        output.result({"url": url}, [url])
        sys.stdout.flush()
        output.note(_("Stop it with Ctrl-C."), "faint")

    server.serve(options.project().directory, port, announce, opens=not no_open)
