"""Prints docs/commands.md from the commands' own help. Run it with `make docs`."""

import click

from teamlore.cli.main import teamlore

INTRODUCTION = (
    "# Commands\n\n"
    "Generated from `--help` by `make docs`."
    " [Output and Python](output.md) describes the JSON and the exit codes.\n\n"
    "Every command also takes `--json`, `--format text|json|toon` and `-C DIR`,"
    " before or after its name."
)
# The introduction describes these once.
COMMON_OPTIONS = ("json", "format", "directory")


def describe(command: click.Command, parent: click.Context) -> None:
    """Print a command's help under a heading, and then that of each of its subcommands."""
    context = click.Context(command, parent, command.name, terminal_width=100, help_option_names=[])
    command.params = [option for option in command.params if option.name not in COMMON_OPTIONS]
    heading = context.command_path.removeprefix("teamlore ")
    print(f"\n## {heading}\n")
    print(f"```\n{command.get_help(context)}\n```")
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            describe(subcommand, context)


def main() -> None:
    root = click.Context(teamlore, info_name="teamlore")
    print(INTRODUCTION)
    for name in teamlore.list_commands(root):
        describe(teamlore.get_command(root, name), root)


if __name__ == "__main__":
    main()
