"""Splits cmd's text into commands, and gives the POSIX program for each of its verbs."""

import os
import re

from teamlore.hosts.shell.changes import Invocation, is_a_pattern, select
from teamlore.hosts.shell.syntax import Command, Variable, Word

# These are programs of their own, which PowerShell can run too.
PROGRAMS = ("xcopy", "robocopy", "findstr")

_TOKEN = re.compile(
    r"\d?>&\d"
    # A condition is skipped, as if it held.
    r'|(?i:if +(?:not +)?(?:exist|defined|errorlevel) +(?:"[^"\n]*"|\S+))'
    r"|(?P<redirect>\d?>>?|<)"
    r"|(?P<ending>\|\||&&|[|&\n()])"
    r'|(?P<word>(?:"[^"\n]*"?|\^.?|[^\s"^|&<>()])+)'
)
_PART = re.compile(r'%(?P<variable>\w+)%|\^(?P<escaped>.?)|"|(?P<plain>[^%^"]+|%)')
# Such as `/s`, `/q/f` or `/LOG:file`. A path from the root has a longer name after its slash.
_SWITCH = re.compile(r"(?:/-?[A-Za-z])+|/[A-Za-z]{1,6}(?::.*)?")
_SAME_AS = {"chdir": "cd", "type": "cat", "findstr": "grep", "move": "mv", "copy": "cp"}


def parse(text: str) -> list[Command]:
    commands = [Command()]
    operator = ""
    for token in _TOKEN.finditer(text):
        command = commands[-1]
        if token["redirect"]:
            operator = token["redirect"].lstrip("0123456789")
        elif token["ending"]:
            # Brackets start no shell of their own here.
            command.ending = "|" if token["ending"] == "|" else ";"
            commands.append(Command())
        elif token["word"] and operator:
            if token["word"].lower() != "nul":
                command.redirects.append((operator, _word(token["word"])))
            operator = ""
        elif token["word"]:
            command.words.append(_word(token["word"].removeprefix("@")))
    return commands


def _word(text: str) -> Word:
    word = Word()
    for part in _PART.finditer(text):
        if name := part["variable"]:
            word.parts.append(Variable("PWD" if name.upper() == "CD" else name.upper(), True))
        else:
            word.parts.append(part["escaped"] or part["plain"] or "")
    return word


def script_of(arguments: list[str]) -> str:
    """Return the text after `/c`, which Git Bash needs written as `//c`."""
    for index, word in enumerate(arguments):
        if word.lower() in ("/c", "//c", "/k", "//k"):
            words = arguments[index + 1 :]
            if len(words) == 1:
                return words[0]
            return " ".join(f'"{word}"' if " " in word else word for word in words)
    return ""


def as_posix(call: Invocation) -> Invocation:
    command = _command(call)
    if not command:
        return call
    return Invocation(command[0], command[1:], call.folder, call.stdin)


def _command(call: Invocation) -> list[str]:
    verb = call.program
    operands = [word for word in call.arguments if not _SWITCH.fullmatch(word)]
    switches = set()
    for word in filter(_SWITCH.fullmatch, call.arguments):
        switches.update(word.lower().split("/"))
    if verb in ("del", "erase"):
        return ["rm", "--", *(_deleted(call.folder, path, "s" in switches) for path in operands)]
    if verb in ("rd", "rmdir"):
        return ["rm", "-r", "--", *operands]
    if verb in ("ren", "rename") and len(operands) == 2:
        return ["mv", "--", operands[0], os.path.join(os.path.dirname(operands[0]), operands[1])]
    if verb == "mklink":
        return ["touch", "--", *operands[:1]]
    if verb in ("xcopy", "robocopy") and "l" not in switches and len(operands) > 1:
        return _folder_copy(verb, operands, switches)
    if verb == "set" and operands:
        name, equals, value = " ".join(operands).partition("=")
        return ["env", f"{name.upper()}{equals}{value}"]
    if verb in ("call", "start"):
        return ["env", *(word for word in operands if word)]
    if verb in ("copy", "move") and len(operands) == 1:
        operands.append(".")
    if verb in ("cd", *_SAME_AS):
        return [_SAME_AS.get(verb, verb), *operands]
    return []


def _deleted(folder: str, path: str, at_every_depth: bool) -> str:
    """With `/s`, a name is deleted from every folder below its own."""
    if not at_every_depth:
        return path
    from teamlore.hosts.shell import listings

    parent, _, name = path.rpartition("/")
    if "." not in name and not is_a_pattern(name):
        return select(folder, path)
    name = name.replace("*.*", "*")
    return select(folder, parent or ".", [listings.named([name])], [name])


def _folder_copy(verb: str, operands: list[str], switches: set[str]) -> list[str]:
    source, destination, *files = operands
    if verb == "xcopy" and (is_a_pattern(source) or not switches & {"s", "e"}):
        return ["cp", "-r", "--", source, destination]
    # After these switches come the names that are left out.
    if files and not switches & {"xd", "xf"}:
        return ["cp", "--", *(f"{source}/{file}" for file in files), f"{destination}/"]
    options = [f"--exclude={name}" for name in files]
    if switches & {"mir", "purge"}:
        options.append("--delete")
    if switches & {"mov", "move"}:
        options.append("--remove-source-files")
    return ["rsync", *options, "--", f"{source}/", destination]
