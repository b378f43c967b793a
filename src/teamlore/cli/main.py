"""The entry point: finds the command, and is the one place where errors become output and exit codes."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import NoReturn

import click

from teamlore import __version__
from teamlore.cli import options, output
from teamlore.cli.words import _
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message

# Each command's module, as the help groups them. Only the one that runs is imported.
_GROUPS = {
    "Set up": {
        "demo": "demo",
        "init": "install",
        "status": "status",
        "model": "model",
        "uninstall": "install",
    },
    "Look things up": {
        "search": "search",
        "list": "records",
        "show": "records",
        "why": "why",
        "brief": "brief",
        "report": "report",
    },
    "Change records": dict.fromkeys(("propose", "add", "edit", "retire", "confirm"), "propose"),
    "Decide": {
        "inbox": "inbox",
        "review": "review",
        "accept": "decide",
        "reject": "decide",
        "undo": "undo",
        "ui": "ui",
    },
    "Keep it true": {
        "check": "check",
        "tidy": "tidy",
        "mute": "tidy",
        "read": "read",
        "gaps": "gaps",
    },
    "More": {name: name for name in ("shelf", "snapshot", "reflect", "budget", "mcp")},
}
_PUBLIC = {name: module for group in _GROUPS.values() for name, module in group.items()}
_COMMANDS = _PUBLIC | dict.fromkeys(("_brief", "_capture", "_reflect"), "internal")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_PUBLIC)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in _GROUPS.items():
            with formatter.section(heading):
                commands = filter(None, (self.get_command(ctx, name) for name in group))
                formatter.write_dl(
                    [(f"{one.name:9}", one.get_short_help_str(120)) for one in commands]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and args[0][:1] != "-" and not ctx.resilient_parsing:
            import difflib

            near = ", ".join(difflib.get_close_matches(args[0], _PUBLIC))
            raise UsageError(
                Message("There is no command `{args}`.", args=args[0]),
                Message("Did you mean: {near}", near=near) if near else "See: teamlore --help",
            )
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        members = vars(importlib.import_module(f"teamlore.cli.{_COMMANDS[cmd_name]}")).values()
        return next(
            member
            for member in members
            if isinstance(member, click.Command) and member.name == cmd_name
        )


@click.group(
    "teamlore",
    cls=_Commands,
    params=options.common(),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="teamlore %(version)s")
def teamlore() -> None:
    """A team's memory for its coding agents. Agents propose, people review, and the records live in git.

    New here? Run `teamlore demo`.
    """


def main() -> NoReturn:
    use_utf8()
    # Collecting garbage among freshly imported modules, now and at exit, is a tenth of a search's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    try:
        status = teamlore.main(
            arguments or ["--help"], "teamlore", standalone_mode=False, windows_expand_args=False
        )
    except click.ClickException as error:
        _fail(UsageError(error.format_message(), _usage_hint(error, arguments)), arguments)
    except TeamloreError as error:
        _fail(error, arguments)
    except click.Abort:
        output.note(_("Interrupted."))
        status = 130
    sys.exit(status or 0)


def _usage_hint(error: click.ClickException, arguments: list[str]) -> str:
    context = getattr(error, "ctx", None)
    hint = Message(
        "See: {command_path} --help", command_path=context.command_path if context else "teamlore"
    )
    takes_text = context and context.info_name in ("search", "brief", "report")
    is_text = takes_text or any(
        argument.startswith("-") and " " in argument for argument in arguments
    )
    is_an_option = isinstance(error, click.NoSuchOption)
    return (
        f"Put -- before text that starts with a dash. {hint}" if is_an_option and is_text else hint
    )


def _fail(error: TeamloreError, arguments: list[str]) -> NoReturn:
    output.error(error, options.format_in(arguments))
    sys.exit(2 if isinstance(error, UsageError) else 1)


def use_utf8(*before: str) -> None:
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # Arguments and file names are decoded before this runs, so only a restart can change them.
        os.execv(
            sys.executable,
            [sys.executable, "-X", "utf8", "-P", "-m", "teamlore", *before, *sys.argv[1:]],
        )
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
