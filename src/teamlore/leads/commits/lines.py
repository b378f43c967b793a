"""Compares lines of code in a way that a formatter does not disturb."""

import re

from teamlore.leads.commits.diffs import Hunk

_LAYOUT = b" \t\r'\"`,;(){}\\"
# A shorter line, such as `return None`, could be anybody's.
_SHORTEST_TELLING_LINE = 11
_COMMENT = re.compile(r'#(?!\[|if|define|include)|//|/\*|\*(?:[ /]|$)|-- |"""|" |<!--|\.\. |:param')
_IMPORT = re.compile(
    r'(?:import|use|using|#include) |from \S+ import |"[\w./-]+"$|if (?:\w+\.)?TYPE_CHECKING:'
)
# A line of a docstring has no mark of its own, but reads as words.
_WORDS = re.compile(
    r"""
    (?:[A-Za-z`][\w`'.,-]*\ ){6}[^=]*[^:;{]$
    | (?!return|assert|yield|raise|and\b|or\b|if\b|unless)(?:[A-Za-z`:][\w`'.,:~-]*\ ){3,}[\w`'.,]+$
    """,
    re.VERBOSE,
)
_LONG_STRING = re.compile(r'(^[ \t]*r?)?""".*?"""', re.DOTALL | re.MULTILINE)
# A brace in a test's sample text may also start a line, but no item follows that one.
_TESTS_IN_THE_FILE = re.compile(
    r"^#\[cfg\(test\)\]\s+mod \w+ \{.*?^\}(?=\s*\Z|\s*^[#/a-z])", re.DOTALL | re.MULTILINE
)


def squeezed(data: bytes) -> bytes:
    """Return the text without the characters that formatters add, remove and exchange."""
    return data.translate(None, _LAYOUT)


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line) or _WORDS.match(line))


def beside_the_code(text: str) -> set[int]:
    """Return the numbers of the lines in a file's docstrings, and in the tests that it holds."""
    docstrings = [found for found in _LONG_STRING.finditer(text) if found[1] is not None]
    numbers: set[int] = set()
    position = 0
    first = 1
    for found in sorted([*docstrings, *_TESTS_IN_THE_FILE.finditer(text)], key=re.Match.start):
        first += text.count("\n", position, found.start())
        position = found.start()
        numbers.update(range(first, first + found[0].count("\n") + 1))
    return numbers


def telling(lines: list[str]) -> list[bytes]:
    """Return those lines of code that could be recognised elsewhere, squeezed and each once."""
    code = [line for line in lines if not is_comment(line) and not _IMPORT.match(line)]
    short = [squeezed(line.encode()) for line in code]
    return [line for line in dict.fromkeys(short) if len(line) >= _SHORTEST_TELLING_LINE]


def only_in(these: list[str], those: list[str]) -> list[bytes]:
    """Return the telling lines that are not among the others, however those are wrapped."""
    if squeezed("".join(these).encode()) == squeezed("".join(those).encode()):
        return []
    others = {squeezed(line.encode()) for line in those}
    return [line for line in telling(these) if line not in others]


def added_by(hunks: list[Hunk]) -> set[bytes]:
    return {line for hunk in hunks for line in only_in(hunk.added, hunk.removed)}


def removed_by(hunks: list[Hunk]) -> set[bytes]:
    return {line for hunk in hunks for line in only_in(hunk.removed, hunk.added)}
