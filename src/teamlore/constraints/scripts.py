"""Finds where the repository's own scripts, Makefiles and workflows run a command.

Each line is read by itself, so a command behind a variable is missed.
"""

import re

from teamlore.constraints import commands
from teamlore.hosts import shell
from teamlore.hosts.shell import dialects, wrappers
from teamlore.model import globs

_SCRIPTS = (
    "*.{sh,bash,zsh,mk,ps1,bat,cmd}",
    "{Makefile,GNUmakefile,makefile,justfile,Justfile,Procfile,package.json,tox.ini}",
    "{Dockerfile,Containerfile}*",
    "{Taskfile,.gitlab-ci,.travis,.readthedocs,azure-pipelines,action}.{yml,yaml}",
    "{.github/workflows,.circleci,.buildkite,.husky}/**",
)
_DIALECTS = {"ps1": dialects.POWERSHELL, "bat": dialects.CMD, "cmd": dialects.CMD}
# What stands before the command in a Dockerfile, a Makefile, a YAML step or a line of JSON.
_BEFORE_THE_COMMAND = re.compile(r"RUN\s+|[-@+\s]*(?:[\w-]+(?::|\s=)\s+)?")
_JSON_ENTRY = re.compile(r'"[^"]*"\s*:\s*"(?P<command>.*)",?')


def may_be_one(path: str) -> bool:
    """Say whether a file is a script by its name, or may be one since it has no ending."""
    return "." not in path.rpartition("/")[2] or globs.select(_SCRIPTS, path)


def lines_running(command: str, path: str, text: str) -> list[int]:
    """Return the numbers of the lines that run a command which the hook would refuse."""
    words = command.split()
    if not words or not (text.startswith("#!") or globs.select(_SCRIPTS, path)):
        return []
    program = wrappers.program_name(words[0])
    dialect = _DIALECTS.get(path.rpartition(".")[2].lower(), dialects.POSIX)
    numbers = []
    for number, line in enumerate(text.split("\n"), 1):
        if program not in line.lower():
            continue
        calls = shell.effects(_shell_text(line.strip()), dialect=dialect).programs
        if any(commands.matches(command, call) for call in calls):
            numbers.append(number)
    return numbers


def _shell_text(line: str) -> str:
    if entry := _JSON_ENTRY.fullmatch(line):
        return entry["command"]
    if before := _BEFORE_THE_COMMAND.match(line):
        return line[before.end() :]
    return line
