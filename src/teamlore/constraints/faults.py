"""Says why a constraint can never apply, and what its author can do about that."""

import difflib
import re
import shlex
from collections.abc import Callable

from teamlore.constraints import pattern, places
from teamlore.constraints.code import Code
from teamlore.constraints.constraint import Constraint
from teamlore.model import globs, secrets
from teamlore.model.messages import Message, joined

# It returns the bytes of a file in today's code, or None if there is no such file.
ReadFile = Callable[[str], bytes | None]

EMPTY = Message("It is empty. Give it a text, or leave it out.")

_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""", re.S)
_JOINS_OR_REDIRECTS = re.compile(r"[|&;<>\n]+|\$\(|[`()]")
# An option, a variable's assignment and a pasted prompt are no programs.
_PROGRAM = re.compile(r"(?!\$$)[^-=][^=]*")
_COMMENT_BEFORE_MORE_LINES = re.compile(r"(?:^|\s)(?:# |-- |//).*\n")
_MOST_LINES_COMPARED = 2000


def of(constraint: Constraint, read_file: ReadFile | None) -> Message | None:
    """Return the cause and the next step, in whole sentences, or None if it can apply.

    `read_file` is None for a record on a personal or mounted shelf, which has no code beside it.
    """
    if not constraint.text.strip():
        return EMPTY
    if constraint.kind == "forbid_command":
        return _of_command(constraint.text) or _of_paths(constraint)
    if constraint.kind == "changes_with":
        return _of_paths(constraint) or _of_companion(constraint)
    if constraint.kind == "forbid":
        return _of_code(constraint.text) or _of_paths(constraint)
    return _of_code(constraint.text) or _of_cited_places(constraint, read_file)


def _of_code(text: str) -> Message | None:
    problem = pattern.problem(text)
    if problem:
        return Message(
            "No code can match it: {problem}. Write a short piece of code, such as `print(...)`.",
            problem=problem,
        )
    if _COMMENT_BEFORE_MORE_LINES.search(_QUOTED.sub("_", text.strip())):
        return Message("It has a comment, which would hide the lines after it. Take that out.")
    return None


def _of_command(text: str) -> Message | None:
    try:
        words = shlex.split(text, comments=True)
    except ValueError:
        return Message("It ends inside a quote or after a backslash. Close that, or take it out.")
    if not words or not _PROGRAM.fullmatch(words[0]):
        return Message("It must start with a program's name, as `npm install` does.")
    if "..." in words:
        return Message("In a command, `...` is a plain word. Leave it out: any words may follow.")
    operator = _JOINS_OR_REDIRECTS.search(_QUOTED.sub("_", text.strip()))
    if operator:
        return Message(
            "It has `{operator}`, so it is not one simple command."
            " Give only the first words of each command, such as `npm install`.",
            operator=operator[0].replace("\n", "\\n"),
        )
    return None


def _of_paths(constraint: Constraint) -> Message | None:
    if globs.excepts_everything(constraint.paths):
        return Message("The `!` exceptions in its paths leave no file. Make them narrower.")
    return None


def _of_companion(constraint: Constraint) -> Message | None:
    if not globs.without_exceptions(constraint.paths):
        return Message(
            "The record has no paths, other than any exceptions."
            " Name the files that must not change alone: --path GLOB"
        )
    if constraint.text.startswith("!"):
        return Message("It names no file that must change. Put exceptions in the record's paths.")
    if globs.excepts_everything([*constraint.paths, f"!{constraint.text}"]):
        return Message(
            "It covers all of the record's own paths, so every change meets it."
            " Name only the other files."
        )
    return None


def _of_cited_places(constraint: Constraint, read_file: ReadFile | None) -> Message | None:
    if read_file is None:
        return Message(
            "A record on a personal or mounted shelf has no cited code here."
            " Put it on a shelf of this repository."
        )
    if not constraint.cites:
        return Message(
            "The record cites no code. Cite the place that must keep it: --cite PATH#SYMBOL"
        )
    paths = dict.fromkeys(cited.path for cited in constraint.cites)
    code_by_path = {path: Code(path, read_file(path)) for path in paths}
    for cited in constraint.cites:
        if places.matches(code_by_path[cited.path], cited, constraint.text):
            return None
    cause = Message(
        "That code is not in {places} now.",
        places=", ".join(str(cited) for cited in constraint.cites),
    )
    next_step = Message("Copy it as it is written, or cite the place that has it.")
    return joined([cause, _what_is_near(constraint.text, list(code_by_path.values())), next_step])


def _what_is_near(text: str, files: list[Code]) -> str:
    """Return where the cited files have the code, or else a line that is like it, or ""."""
    for code in files:
        if found := code.matches(text):
            return Message("It is at {path}:{line}.", path=code.path, line=found[0].line)

    place_by_line: dict[str, str] = {}
    for code in files:
        if code.source.is_binary:
            continue
        for number in range(1, min(code.source.line_count, _MOST_LINES_COMPARED) + 1):
            place_by_line.setdefault(code.line(number), f"{code.path}:{number}")
    closest = difflib.get_close_matches(text, list(place_by_line), n=1)
    if not closest:
        return ""
    return Message(
        "The nearest is `{code}` at {place}.",
        code=secrets.redacted(closest[0]),
        place=place_by_line[closest[0]],
    )
