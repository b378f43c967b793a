"""Reads any language's lines as words and operators, without comments or layout.

It is rough and needs no parser, since a hook waits for it.
"""

import posixpath
import re

Line = tuple[str, ...]

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_SLASH_COMMENT = r"(?<![:\\])//.*|(?<![\w*\\])/\*[\s\S]*?\*/"
_HASH_COMMENT = r"(?<!\S)#.*"
_LONG_STRING = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\''''
# In each, the group `kept` is text in which a comment mark means nothing.
_PYTHON = rf"^[ \t]*[ru]?(?:{_LONG_STRING})|(?P<kept>{_LONG_STRING}|{_STRING})|#.*"
_SLASHES = rf"(?P<kept>{_STRING}|`[^`]*`)|{_SLASH_COMMENT}"
_DASHES = rf"(?P<kept>{_STRING})|--.*|/\*[\s\S]*?\*/"
_MARKUP = rf"(?P<kept>{_STRING})|<!--[\s\S]*?-->|{_SLASH_COMMENT}"
_HASHES = rf"(?P<kept>{_STRING})|{_HASH_COMMENT}"
_SUFFIXES_BY_COMMENT = {
    _PYTHON: "py pyi pyw pyx",
    _SLASHES: "js jsx mjs cjs ts tsx mts cts go rs java c h cc cpp cxx hh hpp cs kt kts swift dart"
    " scala groovy gradle zig proto php css scss less m mm jsonc json5",
    _DASHES: "sql lua hs elm",
    _MARKUP: "html htm xml vue svelte csproj svg",
    r'(?P<kept>(?!))|^[ \t]*".*': "vim",
}
# A formatter adds and drops brackets, commas and semicolons, and changes quotes.
_TOKEN = re.compile(r"\w+|[=!<>]==?|&&|\|\||[^\w\s(){},;'\"`\\]")
_IMPORTING = ("import", "from", "use", "using", "require")
# The start of an import that lists its names on further lines, as opposed to a call or a block.
_OPENS_A_LIST = re.compile(r"from \S+ import\b|import \($|import (?:type |\w+, )?\{|use [\w:]+::\{")


def read(path: str, text: str) -> list[str]:
    """Return each line without its comments and indentation."""
    suffix = posixpath.splitext(path)[1].removeprefix(".").lower()
    pattern = _HASHES
    for comment, suffixes in _SUFFIXES_BY_COMMENT.items():
        if suffix in suffixes.split():
            pattern = comment
    code = re.sub(pattern, _unless_a_comment, text, flags=re.MULTILINE)
    return [line.strip() for line in code.split("\n")]


def _unless_a_comment(found: re.Match[str]) -> str:
    return found["kept"] or "\n" * found[0].count("\n")


def imports(path: str, text: str) -> set[int]:
    """Return the numbers of the lines that import something, or go on with such a line."""
    numbers = set()
    depth = 0
    goes_on = False
    for number, line in enumerate(read(path, text), 1):
        start = tokens(line)[:2]
        if goes_on or _OPENS_A_LIST.match(line):
            numbers.add(number)
            depth += sum(map(line.count, "({")) - sum(map(line.count, ")}"))
            goes_on = depth > 0 or line.endswith("\\")
        elif start and (start[0] in _IMPORTING or start == ("#", "include")):
            numbers.add(number)
    return numbers


def tokens(code: str) -> Line:
    return tuple(_TOKEN.findall(code))


def in_strings(code: str) -> set[str]:
    """Return the words between quotes, apart from the names that are filled in there."""
    quoted = " ".join(re.findall(_STRING, code))
    return set(re.findall(r"(?<![\w{$])\w+", quoted))


def spaced(lines: list[Line]) -> str:
    """Join tokens so that `in` finds a run of whole ones, however it is broken into lines."""
    return " " + "".join(f"{token} " for line in lines for token in line)
