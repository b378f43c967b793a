"""The entry point. It finds the command, and turns every error into output and an exit status."""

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
        "learn": "learn",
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
    "Change records": {
        "propose": "propose",
        "add": "propose",
        "edit": "propose",
        "retire": "propose",
        "confirm": "propose",
    },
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
    "More": {
        "shelf": "shelf",
        "snapshot": "snapshot",
        "reflect": "reflect",
        "purge": "purge",
        "budget": "budget",
        "mcp": "mcp",
    },
}
_PUBLIC = {name: module for group in _GROUPS.values() for name, module in group.items()}
# The hook runs these in a child process.
_INTERNAL = dict.fromkeys(
    ("_brief", "_capture", "_doubts", "_drift", "_prune", "_reflect"), "internal"
)
_COMMANDS = _PUBLIC | _INTERNAL
# These make the local state grow, so they start its pruning where no hook does.
_DECIDING = ("add", "accept", "reject", "review", "ui")
# Their argument is free text, which may well start with a dash.
_TAKING_TEXT = ("search", "brief", "report")
# More than any command's first sentence, so that the help cuts none.
_SUMMARY_CHARACTERS = 120
# Collecting garbage among freshly imported modules, now and at exit, is a tenth of a search's time.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_PUBLIC)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in _GROUPS.items():
            summaries = []
            for name in group:
                summary = _load(name).get_short_help_str(_SUMMARY_CHARACTERS)
                summaries.append((f"{name:9}", summary))
            with formatter.section(heading):
                formatter.write_dl(summaries)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in _COMMANDS and not name.startswith("-") and not ctx.resilient_parsing:
            raise _unknown_command(name)
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return _load(cmd_name)


def _load(name: str) -> click.Command:
    module = importlib.import_module(f"teamlore.cli.{_COMMANDS[name]}")
    gc.freeze()  # No collection need look at the modules again.
    commands = [member for member in vars(module).values() if isinstance(member, click.Command)]
    return next(command for command in commands if command.name == name)


def _unknown_command(name: str) -> UsageError:
    import difflib

    hint = Message("See: {command} --help", command="teamlore")
    similar = difflib.get_close_matches(name, _PUBLIC)
    if similar:
        hint = Message("Did you mean: {names}", names=", ".join(similar))
    return UsageError(Message("There is no command `{name}`.", name=name), hint)


@click.group(
    "teamlore",
    cls=_Commands,
    params=options.common(options.CHECK_FORMATS),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="teamlore %(version)s")
def teamlore() -> None:
    """A team's memory for its coding agents. Agents propose, people review, and the records live
    in git.

    New here? Run `teamlore demo`.
    """
    chosen = output.chosen_format()
    command = click.get_current_context().invoked_subcommand
    if chosen in options.CHECK_FORMATS and command != "check":
        message = Message("Only `check` has the format {format}.", format=chosen)
        raise UsageError(message, Message("See: {command} --help", command="teamlore check"))
    if command in _DECIDING:
        click.get_current_context().call_on_close(_start_pruning_if_due)


def _start_pruning_if_due() -> None:
    from teamlore.store import retention
    from teamlore.system.project import Project

    directory = click.get_current_context().meta.get("directory", ".")
    if not os.path.isdir(directory):
        return
    project = Project(directory)
    if retention.claim_turn(project):
        from teamlore.hook import child

        child.start(project, "_prune")


def main() -> NoReturn:
    use_utf8()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    try:
        status = teamlore.main(
            arguments or ["--help"], "teamlore", standalone_mode=False, windows_expand_args=False
        )
    except click.ClickException as error:
        _fail(UsageError(_usage_message(error), _usage_hint(error, arguments)), arguments)
    except TeamloreError as error:
        _fail(error, arguments)
    except click.Abort:
        output.note(_("Interrupted."))
        status = _INTERRUPTED
    sys.exit(status or 0)


def _usage_message(error: click.ClickException) -> str:
    """Return click's own words, as a message that can be translated if it is a common one."""
    text = error.format_message()
    candidates = []
    if isinstance(error, click.NoSuchOption):
        candidates.append(Message("No such option {name}.", name=repr(error.option_name)))
    if isinstance(error, click.BadParameter) and error.param and error.ctx:
        name = error.param.get_error_hint(error.ctx)
        candidates.append(Message("Missing argument {name}.", name=name))
        candidates.append(Message("Missing option {name}.", name=name))
        candidates.append(Message("Invalid value for {name}: {why}", name=name, why=error.message))
    for message in candidates:
        if text.startswith(message):
            return message + text.removeprefix(message)
    return text


def _usage_hint(error: click.ClickException, arguments: list[str]) -> str:
    context: click.Context | None = getattr(error, "ctx", None)
    command = context.command_path if context else "teamlore"
    hint = Message("See: {command} --help", command=command)
    if not isinstance(error, click.NoSuchOption):
        return hint
    takes_text = context is not None and context.info_name in _TAKING_TEXT
    has_text = any(argument.startswith("-") and " " in argument for argument in arguments)
    if takes_text or has_text:
        return Message("Put -- before text that starts with a dash.") + " " + hint
    return hint


def _fail(error: TeamloreError, arguments: list[str]) -> NoReturn:
    output.error(error, options.format_in(arguments))
    if isinstance(error, UsageError):
        sys.exit(2)
    sys.exit(1)


def use_utf8(*command: str) -> None:
    """Make the streams, arguments and file names UTF-8, whatever the locale.

    Arguments and file names are decoded before this runs, so only a restart can change them.
    A restart puts `command` before the arguments.
    """
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        python = [sys.executable, "-X", "utf8", "-P", "-m", "teamlore"]
        os.execv(sys.executable, [*python, *command, *sys.argv[1:]])
    if isinstance(sys.stdin, io.TextIOWrapper):
        # PowerShell may put a byte order mark before what it pipes.
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
