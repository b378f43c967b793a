"""The options that several commands share."""

import functools
import itertools
import os
from collections.abc import Callable, Sequence
from typing import Any

import click

from teamlore.cli import complete, output, words
from teamlore.model import names
from teamlore.system.project import Project

FORMATS = ("text", "json", "toon")
# Only `check` has these.
CHECK_FORMATS = ("markdown", "sarif")
Callback = Callable[..., int | None]


class Number(click.ParamType[int]):
    """A whole number within bounds. `click.IntRange` itself would print those in the help."""

    name = "number"

    def __init__(self, least: int, most: int | None = None) -> None:
        self.range = click.IntRange(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return int(self.range.convert(value, param, ctx))


def _remember(context: click.Context, option: click.Parameter, value: str | bool | None) -> None:
    """Keep a common option where the command finds it, whichever side of its name it was on."""
    if not value:
        return
    if option.name == "directory":
        # As with git, each -C goes on from the one before.
        earlier = context.meta.get("directory", "")
        context.meta["directory"] = os.path.join(earlier, str(value))
    elif option.name == "json":
        context.meta["format"] = "json"
    else:
        context.meta["format"] = value


def common(more_formats: Sequence[str] = ()) -> list[click.Parameter]:
    """Return the options that are taken both before a command's name and after it."""
    option = functools.partial(click.Option, expose_value=False, callback=_remember)
    return [
        option(["--json"], is_flag=True, help="Same as --format json."),
        option(
            ["--format"],
            type=click.Choice([*FORMATS, *more_formats], case_sensitive=False),
            help="How to print the result.",
        ),
        option(
            ["-C", "directory"],
            type=click.Path(readable=False),
            metavar="DIR",
            help="Run as if started in DIR.",
        ),
    ]


def format_in(arguments: list[str]) -> str:
    """Return the format that was asked for, even on a command line that does not parse."""
    wanted = "text"
    for previous, argument in itertools.pairwise(["", *arguments]):
        if argument == "--":
            break
        if argument == "--json":
            wanted = "json"
        elif previous == "--format" or argument.startswith("--format="):
            wanted = argument.removeprefix("--format=").lower()
    if wanted not in FORMATS:
        return "text"
    return wanted


def command(
    name: str, hidden: bool = False, more_formats: Sequence[str] = ()
) -> Callable[[Callback], click.Command]:
    """Make a function a command with the common options. What it returns is the exit status."""

    def decorate(function: Callback) -> click.Command:
        new_command = click.command(name, hidden=hidden)(function)
        new_command.params += common(more_formats)
        return new_command

    return decorate


def group(
    name: str, help: str, usual: click.Command, others: Sequence[click.Command]
) -> click.Group:
    """Make a command with subcommands, which runs `usual` when it is given none."""

    def run() -> int | None:
        context = click.get_current_context()
        if context.invoked_subcommand:
            return None
        status: int | None = context.invoke(usual)
        return status

    return click.Group(
        name,
        commands=[usual, *others],
        invoke_without_command=True,
        callback=run,
        params=common(),
        help=help,
    )


def project() -> Project:
    """Return the project that the command is run in, with its notices going to the terminal."""
    directory = click.get_current_context().meta.get("directory", ".")
    current = Project(directory, notify=output.notices(), progress=output.Progress())
    words.follow(current)
    return current


def limit(usual: int, what: str, least: int = 1, note: str = "") -> Callable[[Any], Any]:
    """Return the option `--limit`, whose help says `what` it counts."""
    help_text = f"At most N {what}; {usual} by default. {note}".strip()
    return click.option(
        "--limit", "-n", type=Number(least), default=usual, metavar="N", help=help_text
    )


def together(*decorators: Callable[[Any], Any]) -> Callable[[Callback], Callback]:
    """Combine several options into one decorator, which keeps their order in the help."""

    def decorate(function: Callback) -> Callback:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


filters = together(
    click.option(
        "--type",
        "types",
        metavar="TYPE",
        shell_complete=complete.among(names.TYPES),
        multiple=True,
        help="Only this type. Repeatable.",
    ),
    click.option(
        "--tag",
        "tags",
        metavar="TAG",
        multiple=True,
        help="Only with this tag. Repeatable; a record needs them all.",
    ),
    click.option(
        "--since",
        metavar="DATE|AGE",
        help="Only dated on or after a day, or within an age such as 7d.",
    ),
    click.option("--all", "retired", is_flag=True, help="Include retired and superseded records."),
)
shelves = click.option(
    "--shelf",
    "shelves",
    metavar="NAME",
    shell_complete=complete.shelves,
    multiple=True,
    help="Only this shelf. Repeatable.",
)
everywhere = click.option(
    "--all", "everywhere", is_flag=True, help="Include other worktrees' proposals."
)
yes = click.option("--yes", "-y", is_flag=True, help="Do not ask. This is a person's approval.")
shared = click.option(
    "--shared", is_flag=True, help="For the whole team, in .teamlore.toml, rather than this clone."
)
