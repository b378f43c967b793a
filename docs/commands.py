"""Prints docs/commands.md from the commands' own help. Run it with `make docs`."""

import click

from teamlore.cli.main import teamlore

INTRODUCTION = """\
# Commands

Generated from `--help` by `make docs`. [Output and Python](output.md) describes the JSON and the exit codes.

Every command also takes `--json`, `--format text|json|toon` and `-C DIR`, before or after its name."""
COMMON = ("json", "format", "directory")


def describe(command: click.Command, parent: click.Context) -> None:
    context = click.Context(command, parent, command.name, terminal_width=100, help_option_names=[])
    command.params = [parameter for parameter in command.params if parameter.name not in COMMON]
    print(
        f"\n## {context.command_path.removeprefix('teamlore ')}\n\n```\n{command.get_help(context)}\n```"
    )
    if isinstance(command, click.Group):
        for member in command.commands.values():
            describe(member, context)


root = click.Context(teamlore, info_name="teamlore")
print(INTRODUCTION)
for name in teamlore.list_commands(root):
    describe(teamlore.get_command(root, name), root)
