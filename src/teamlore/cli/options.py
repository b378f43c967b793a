"""The options that several commands share."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any

import click

from teamlore.cli import complete, output, words
from teamlore.model import names
from teamlore.system.project import Project

FORMATS = ("text", "json", "toon")
Callback = Callable[..., int | None]


class Number(click.ParamType[int]):
    """As `click.IntRange`, which would print its bounds in the help."""

    name = "number"

    def __init__(self, least: int, most: int | None = None) -> None:
        self.range = click.IntRange(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return int(self.range.convert(value, param, ctx))


def common() -> list[click.Parameter]:
    """Taken before the command's name and after it."""

    def remember(context: click.Context, option: click.Parameter, value: str | bool | None) -> None:
        if value and option.name == "directory":
            context.meta["directory"] = os.path.join(context.meta.get("directory", ""), str(value))
        elif value:
            context.meta["format"] = "json" if value is True else value

    option = functools.partial(click.Option, expose_value=False, callback=remember)
    return [
        option(["--json"], is_flag=True, help="Same as --format json."),
        option(
            ["--format"],
            type=click.Choice(FORMATS, case_sensitive=False),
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
    """The format asked for, also on a command line that does not parse."""
    found = "text"
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        if argument == "--":
            break
        if argument == "--json":
            found = "json"
        elif previous == "--format" or argument.startswith("--format="):
            found = argument.removeprefix("--format=").lower()
    return found if found in FORMATS else "text"


def command(name: str, hidden: bool = False) -> Callable[[Callback], click.Command]:
    """A command with the common options. What its function returns is the exit status."""

    def decorate(function: Callback) -> click.Command:
        made = click.command(name, hidden=hidden)(function)
        made.params += common()
        return made

    return decorate


def group(
    name: str, help: str, usual: click.Command, others: Sequence[click.Command]
) -> click.Group:
    """A command with subcommands. Without one, it runs `usual`."""

    def run() -> int | None:
        context = click.get_current_context()
        return None if context.invoked_subcommand else context.invoke(usual)

    commands = [usual, *others]
    return click.Group(name, commands, True, callback=run, params=common(), help=help)


def project() -> Project:
    directory = click.get_current_context().meta.get("directory", ".")
    found = Project(directory, notify=output.notices(), progress=output.Progress())
    words.follow(found)
    return found


def limit(usual: int, what: str, least: int = 1, note: str = "") -> Callable[[Any], Any]:
    words = f"At most N {what}; {usual} by default. {note}".strip()
    return click.option("--limit", "-n", type=Number(least), default=usual, metavar="N", help=words)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Callback], Callback]:
    return lambda function: functools.reduce(
        lambda made, decorate: decorate(made), reversed(decorators), function
    )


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
