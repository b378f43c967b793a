"""Compares lines of code in a way that a formatter does not disturb."""

import re

from teamlore.leads.commits.diffs import Hunk

_LAYOUT = b" \t\r'\"`,;(){}\\"
# A shorter line, such as `return None`, could be anybody's.
_SHORTEST_TELLING_LINE = 11
_COMMENT = re.compile(r'#(?!\[|if|define|include)|//|/\*|\*(?:[ /]|$)|-- |"""|" |<!--|\.\. |:param')
_IMPORT = re.compile(r'(?:import|use|using|#include) |from \S+ import |"[\w./-]+"$')
# A line of a docstring has no mark of its own, but reads as words.
_WORDS = re.compile(r"(?:[A-Za-z`][\w`'.,-]* ){6}[^=]*[^:;{]$")


def squeezed(data: bytes) -> bytes:
    """Return the text without the characters that formatters add, remove and exchange."""
    return data.translate(None, _LAYOUT)


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line) or _WORDS.match(line))


def telling(lines: list[str]) -> list[bytes]:
    """Return those lines of code that could be recognised elsewhere, squeezed and each once."""
    code = [line for line in lines if not is_comment(line) and not _IMPORT.match(line)]
    short = [squeezed(line.encode()) for line in code]
    return [line for line in dict.fromkeys(short) if len(line) >= _SHORTEST_TELLING_LINE]


def only_in(these: list[str], those: list[str]) -> list[bytes]:
    """Return the telling lines that are not among the others, however those are wrapped."""
    others = [squeezed(line.encode()) for line in those]
    ours = telling(these)
    if squeezed("".join(these).encode()) == b"".join(others):
        return []
    return [line for line in ours if line not in others]


def added_by(hunks: list[Hunk]) -> set[bytes]:
    return {line for hunk in hunks for line in only_in(hunk.added, hunk.removed)}


def removed_by(hunks: list[Hunk]) -> set[bytes]:
    return {line for hunk in hunks for line in only_in(hunk.removed, hunk.added)}
