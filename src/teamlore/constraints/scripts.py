"""Finds where the repository's own scripts, Makefiles and workflows run a command.

Each line is read by itself, so a command behind a variable or an unusual wrapper is missed.
"""

import re
from collections.abc import Iterator

from teamlore.hosts.shell import syntax, wrappers
from teamlore.model import globs

_SCRIPTS = (
    "*.{sh,bash,zsh,mk,ps1,bat,cmd}",
    "{Makefile,GNUmakefile,makefile,justfile,Justfile,Procfile,package.json,tox.ini}",
    "{Dockerfile,Containerfile}*",
    "{Taskfile,.gitlab-ci,.travis,.readthedocs,azure-pipelines,action}.{yml,yaml}",
    "{.github/workflows,.circleci,.buildkite,.husky}/**",
)
# What stands before the command in a Dockerfile, a Makefile, a YAML step or a line of JSON.
_BEFORE_THE_COMMAND = re.compile(r"RUN\s+|[-@+\s]*(?:[\w-]+(?::|\s=)\s+)?")
_JSON_ENTRY = re.compile(r'"[^"]*"\s*:\s*"(?P<command>.*)",?')
_ASSIGNMENT = re.compile(r"\w+=")
_LEADING_WORDS = ("sudo", "env", "exec", "time", "if", "then", "else", "do", "while", "!", "{")


def may_be_one(path: str) -> bool:
    """Say whether a file is a script by its name, or may be one since it has no ending."""
    return "." not in path.rpartition("/")[2] or globs.select(_SCRIPTS, path)


def lines_running(command: str, path: str, text: str) -> list[int]:
    """Return the numbers of the lines that run a command which starts with these words."""
    wanted = command.split()
    if not wanted or not (text.startswith("#!") or globs.select(_SCRIPTS, path)):
        return []
    wanted[0] = wrappers.program_name(wanted[0])
    numbers = []
    for number, line in enumerate(text.split("\n"), 1):
        if wanted[0] not in line.lower():
            continue
        if any(words[: len(wanted)] == wanted for words in _commands(line.strip())):
            numbers.append(number)
    return numbers


def _commands(line: str) -> Iterator[list[str]]:
    if entry := _JSON_ENTRY.fullmatch(line):
        line = entry["command"]
    elif before := _BEFORE_THE_COMMAND.match(line):
        line = line[before.end() :]
    for command in syntax.parse(line):
        words = [_plain_text(word) for word in command.words]
        while words and (words[0] in _LEADING_WORDS or _ASSIGNMENT.match(words[0])):
            del words[0]
        if words:
            yield [wrappers.program_name(words[0]), *words[1:]]


def _plain_text(word: syntax.Word) -> str:
    return "".join(part if isinstance(part, str) else "$" for part in word.parts)
