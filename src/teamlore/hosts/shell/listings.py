"""Programs that list files for another to work on, and the tests by which they choose them."""

import functools
import os
import re

from teamlore.hosts.shell.changes import Invocation, Selection, select
from teamlore.hosts.shell.options import Options
from teamlore.model import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from teamlore.hosts.shell.changes import Test

# A long list through a long pipeline would take quadratic time.
_MOST_FILTERED = 100
_GREP_VALUED = (
    "-e --regexp -f --file -m --max-count -A -B -C -d --include --exclude --exclude-dir"
    " -g --glob -t --type -T --type-not"
)


def ls(call: Invocation) -> list[str]:
    if operands := Options(call.arguments).operands:
        return operands
    return [select(call.folder, "", [lambda printed, location: "/" not in printed, _is_not_hidden])]


def grep(call: Invocation) -> list[str]:
    """Return the files that it lists, or those of its input that it lets through."""
    options = Options(call.arguments, _GREP_VALUED)
    patterns = options.values("-e --regexp")
    roots = options.operands
    if not patterns:
        patterns = roots[:1]
        roots = roots[1:]
    if options.has("--files"):
        roots = options.operands
        tests: list[Test] = []
    elif options.has("-l --files-with-matches"):
        tests = [containing(call.program, options, patterns)]
    elif not roots:
        return _filtered_input(call, options, patterns)
    else:
        return []

    globs = options.values("--include -g --glob")
    names = [glob for glob in globs if not glob.startswith("!")]
    names += [f"*.{kind}".replace("markdown", "md") for kind in options.values("-t --type")]
    excluded = options.values("--exclude --exclude-dir")
    excluded += [glob[1:] for glob in globs if glob.startswith("!")]
    tests.append(outside(call.folder, excluded))
    if names:
        tests.append(named(names))
    if call.program in ("rg", "ag") and not options.has("--hidden"):
        tests.append(_is_not_hidden)
    return [select(call.folder, root, tests, names) for root in roots or [""]]


def _filtered_input(call: Invocation, options: Options, patterns: list[str]) -> list[str]:
    """Return the names that are piped in, each selection with grep's test added."""
    expression = _expression(call.program, options, patterns)
    wanted = not options.has("-v --invert-match")
    keeps = [lambda printed, location: finds(expression, printed) == wanted]
    selections: list[str] = []
    plain_names = []
    for name in call.stdin.names[:_MOST_FILTERED]:
        if isinstance(name, Selection):
            selections.append(select("", name, keeps))
        else:
            plain_names.append(name)
    return selections + plain_names


def containing(program: str, options: Options, patterns: list[str]) -> "Test":
    """Return a test that grep would find one of the patterns in a file."""
    expression = _expression(program, options, patterns)
    return lambda printed, location: finds(expression, text_of(location))


def _expression(program: str, options: Options, patterns: list[str]) -> str:
    """Return a Python pattern that matches about what grep's do."""
    if program == "fgrep" or options.has("-F --fixed-strings"):
        patterns = [re.escape(pattern) for pattern in patterns]
    elif program == "grep" and not options.has("-E -P --extended-regexp --perl-regexp"):
        patterns = [from_basic(pattern) for pattern in patterns]
    expression = "|".join(patterns)
    if options.has("-w --word-regexp"):
        expression = rf"\b(?:{expression})\b"
    if options.has("-i --ignore-case"):
        expression = f"(?i){expression}"
    return expression


def from_basic(pattern: str) -> str:
    """Translate a basic pattern, in which a backslash turns an operator on rather than off."""
    return re.sub(r"\\?[|(){}+?]", _toggled, pattern)


def _toggled(operator: re.Match[str]) -> str:
    if len(operator[0]) == 2:
        return operator[0][1]
    return f"\\{operator[0]}"


def finds(expression: str, text: str) -> bool:
    """Say whether a pattern matches in the text. One that Python cannot read matches nothing."""
    if "[:" in expression:
        return False  # Python would misread a POSIX class, and warn.
    try:
        return re.search(expression, text, re.MULTILINE) is not None
    except (re.error, RecursionError, OverflowError):
        return False


def named(patterns: "Sequence[str]") -> "Test":
    """Return a test that a pattern covers a file's name, or its path as it is listed."""

    def test(printed: str, location: str) -> bool:
        return covered(patterns, os.path.basename(location)) or covered(patterns, printed)

    return test


def outside(folder: str, patterns: "Sequence[str]") -> "Test":
    """Return a test that no pattern covers a file's path from this folder."""
    if not patterns:
        return lambda printed, location: True

    def test(printed: str, location: str) -> bool:
        try:
            return not covered(patterns, os.path.relpath(location, folder or "."))
        except ValueError:
            return True  # It is on another Windows drive.

    return test


def not_listed_in(ignore_file: str) -> "Test":
    """Return a test that a file like .gitignore does not cover a path. It is read when needed."""

    @functools.cache
    def from_the_file() -> "Test":
        lines = [line.strip() for line in text_of(ignore_file).splitlines()]
        patterns = [line for line in lines if line and not line.startswith(("#", "!"))]
        return outside(os.path.dirname(ignore_file), patterns)

    return lambda printed, location: from_the_file()(printed, location)


def covered(patterns: "Sequence[str]", path: str) -> bool:
    from teamlore.model import globs

    path = path.replace(os.sep, "/").removeprefix("./")
    return any(globs.covers(pattern, path) for pattern in patterns if pattern)


def _is_not_hidden(printed: str, location: str) -> bool:
    return not any(part.startswith(".") for part in printed.split("/") if part not in (".", ".."))


def text_of(location: str) -> str:
    """Return the start of a regular file. A pipe or a device could keep the hook waiting."""
    if not os.path.isfile(location):
        return ""
    try:
        with open(location, "rb") as file:
            return file.read(limits.CITED_BYTES).decode(errors="replace")
    except OSError:
        return ""
