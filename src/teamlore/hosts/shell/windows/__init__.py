"""PowerShell and cmd. Their text becomes the commands of `syntax`, and their verbs POSIX programs.

So one walk through a command line, and one account of each kind of change, serves every shell.
"""

import re

from teamlore.hosts.shell import dialects
from teamlore.hosts.shell.changes import PATH_CHARACTERS, Invocation, Selection, Stream
from teamlore.hosts.shell.syntax import COMMA, Command
from teamlore.hosts.shell.windows import cmd, cmdlets, parameters, powershell

# A word with none of the signs of code, or of a regular expression.
_PLAIN_PATH = re.compile(r"[^'\"\n;|^+{}]*")
# The options of powershell.exe that take a value, which may be shortened.
_VALUED = "executionpolicy ep windowstyle workingdirectory wd version inputformat outputformat"
# What these are given is text, in which a backslash stays.
_TAKE_TEXT = ("echo", "cmd", "powershell", "pwsh", "bash", "sh")


def parse(text: str, dialect: str) -> list[Command]:
    if dialect == dialects.CMD:
        return cmd.parse(text)
    return powershell.parse(text)


def as_posix(call: Invocation, dialect: str) -> Invocation | Stream:
    """Return the POSIX program that has the same effects, or the output of one that has none."""
    if dialect == dialects.POWERSHELL and (name := parameters.cmdlet_named(call.program)):
        return cmdlets.as_posix(name, call)
    arguments = [word for word in call.arguments if word != COMMA]
    if call.program not in _TAKE_TEXT:
        arguments = [_with_slashes(word) for word in arguments]
    call = Invocation(call.program, arguments, call.folder, call.stdin)
    if dialect == dialects.CMD or call.program in cmd.PROGRAMS:
        return cmd.as_posix(call)
    return call


def other_names(call: Invocation, same: Invocation | Stream) -> list[Invocation]:
    """Return a PowerShell command as a `forbid_command` may also name it: in full, or as `rm`."""
    calls = []
    name = parameters.cmdlet_named(call.program)
    if name and name != call.program:
        calls.append(Invocation(name, call.arguments, call.folder, call.stdin))
    if name == "remove-item" and isinstance(same, Invocation):
        calls.append(same)
    return calls


def _with_slashes(word: str) -> str:
    if isinstance(word, Selection) or len(word) > PATH_CHARACTERS:
        return word
    if _PLAIN_PATH.fullmatch(word):
        return word.replace("\\", "/")
    return word


def script_of(call: Invocation) -> tuple[str, str]:
    """Return the text that `cmd`, `powershell` or `pwsh` is given to run, and its dialect."""
    if call.program == "cmd":
        return cmd.script_of(call.arguments), dialects.CMD
    return _powershell_script(call), dialects.POWERSHELL


def _powershell_script(call: Invocation) -> str:
    words = iter(call.arguments)
    for word in words:
        if not word.startswith(("-", "/")):
            return " ".join([word, *words])
        name = word.lstrip("-/").lower()
        if not name:
            break
        if "command".startswith(name):
            text = " ".join(words)
            if text == "-":
                break
            return text
        if "file".startswith(name):
            return ""
        if name == "ec" or "encodedcommand".startswith(name):
            return _decoded(next(words, ""))
        if any(option.startswith(name) for option in _VALUED.split()):
            next(words, "")
    return call.stdin.text


def _decoded(encoded: str) -> str:
    import base64

    try:
        return base64.b64decode(encoded).decode("utf-16-le")
    except ValueError:
        return ""
