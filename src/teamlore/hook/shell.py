"""What a shell command plainly does: which files it reads and writes, and how it calls teamlore.

This catches an agent's honest shortcuts. It is not a sandbox: a script can always hide what it does.
"""

import os
import re
import shlex

_READERS = ("cat", "head", "tail", "less", "more", "nl", "bat", "sed", "grep", "rg", "awk", "type", "get-content")
_WRITE_ALL = ("tee", "rm", "touch", "truncate", "mv", "unlink", "rmdir", "set-content", "remove-item")
_WRITE_LAST = ("cp", "install", "ln", "rsync")
_SHELLS = ("sh", "bash", "zsh", "dash", "eval", "pwsh", "powershell", "script")
_WRAPPERS = (
    *("env", "sudo", "command", "exec", "time", "timeout", "nohup", "nice", "xargs", "uv", "uvx", "pipx", "poetry"),
    *("pdm", "hatch", "npx", "then", "do", "else", "if", "while", "!", "{"),
)
_DEPTH = 4


class Effects:
    """Paths are as written, joined to any `cd` before them. `calls` holds the arguments of each teamlore command."""

    def __init__(self) -> None:
        self.reads: list[str] = []
        self.writes: list[str] = []
        self.calls: list[list[str]] = []
        self.sets_teamlore_variable = False
        self.only_reads = True


def patched(text: str) -> list[str]:
    return [path.strip() for path in re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", text)]


def effects(command: str) -> Effects:
    found = Effects()
    found.writes += patched(command) if "apply_patch" in command else []
    _scan(command, "", found, _DEPTH)
    return found


def _scan(command: str, folder: str, found: Effects, depth: int) -> None:
    if "<<" in command:
        command = re.sub(r"(?s)<<-? *(['\"]?)(\w+)\1([^\n]*)\n.*?\n\s*\2(?=\n|$)", r"\3", command)
    command = re.sub(r"(?m)^[ \t]*#.*", "", command) if "#" in command else command
    for words in _simple_commands(command.replace("\\\n", " ")):
        words = _without_redirections(words, folder, found)
        found.sets_teamlore_variable |= any(re.match(r"TEAMLORE_(REVIEW|TRUST_TYPED)=", word) for word in words[:4])
        if not (words := _unwrapped(words)):
            continue
        program, arguments = _program(words[0]), words[1:]
        names = [os.path.join(folder, word) for word in arguments if not word.startswith("-")]
        found.only_reads &= program in (*_READERS, "cd")
        if program == "cd":
            folder = names[0] if names else folder
        elif program in ("teamlore", "teamlore-hook"):
            found.calls.append([program, *arguments])
        elif program in _SHELLS and depth:
            _scan(" ".join(word for word in arguments if not re.fullmatch(r"-\w+", word)), folder, found, depth - 1)
        elif program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in arguments):
            found.writes += names
        elif program in _READERS:
            found.reads += names
        elif program in _WRITE_ALL or (program == "git" and arguments[:1] in (["rm"], ["mv"])):
            found.writes += names
        elif program in _WRITE_LAST:
            found.writes += names[-1:]
    for inner in re.findall(r'"[^"\n]*\$\(([^()]*)\)', command) if depth and "$(" in command else ():
        _scan(inner, folder, found, depth - 1)


def _simple_commands(command: str) -> list[list[str]]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars="();|&<>\n`")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip("();|&\n`"):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        pass  # An open quote. The shell will refuse it too.
    return commands


def _without_redirections(words: list[str], folder: str, found: Effects) -> list[str]:
    kept, previous = [], ""
    for word in words:
        if previous in (">", ">>", ">|", "&>", "&>>"):
            found.writes.append(os.path.join(folder, word))
        elif word.strip("<>&|") and (previous.strip("<>&|") or not previous):
            kept.append(word)
        previous = word
    return kept


def _unwrapped(words: list[str]) -> list[str]:
    """From the real program on: past variables, `timeout 5`, `uv run` and `python -m`."""
    while words and re.match(r"\w+=", words[0]):
        words = words[1:]
    if words and (_program(words[0]) in _WRAPPERS or re.fullmatch(r"py(?:thon[\d.]*)?", _program(words[0]))):
        known = ("teamlore", "teamlore-hook", *_READERS, *_WRITE_ALL, *_WRITE_LAST, *_SHELLS)
        starts = [
            at
            for at in range(1, len(words))
            if _program(words[at]) in known and words[at - 1] not in ("--from", "--with")
        ]
        # In `uv add teamlore` and `pip install teamlore` it is a package, not a program.
        if (
            starts
            and not {"add", "remove", "pip", "pytest"} & set(words[: starts[0]])
            and words[starts[0]] != "install"
        ):
            return words[starts[0] :]
    return words


def _program(word: str) -> str:
    return re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe").partition("@")[0]
