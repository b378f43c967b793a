"""Reads a file's comments: their words, their lines, and whom they are written for."""

import enum
import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.leads.comments import cues, syntax
from teamlore.system.text import encoding_of, with_lf

_SHORTEST_COMMENT = 30
# The place of a comment takes in this many lines of the code below it, at most.
_MOST_CODE_LINES = 8
_NEARBY_CHARACTERS = 600

_LINE_MARK = re.compile(r"(?m)^[ \t]*+(?:\#++:?|//++!?|--++|;++)[ ]?")
_BLOCK_ENDS = re.compile(
    r"""\A(?:/\*++!?|<!--|<\#|=begin|--\[\[|\"\"\"|''')"""
    r"""|(?:\*{1,99}/|-->|\#>|=end|\]\]|\"\"\"|''')\Z"""
)
_MARGIN_STAR = re.compile(r"(?m)^[ \t]*+\*++(?:[ ]|$)")
_DOCUMENTATION_MARKS = ("///", "//!", "/**", "/*!", "#:", '"""', "'''", "<#")
# In these languages, an ordinary comment above a definition is its documentation.
_DEFINITIONS = {
    "go": re.compile(r"(?:func|type|var|const|package) |\s*[A-Z]\w*(?: +[\w*\[\].]+$|\()"),
    "ruby": re.compile(r"\s*(?:def|class|module|attr_\w+) "),
}
_PRIVATE = {
    "python": re.compile(r"\s*(?:(?:async )?def |class |self\.)?_(?!_)"),
    "go": re.compile(r"(?:func(?: \(.*?\))?+|type|var|const) [a-z_]"),
    "rust": re.compile(r"\s*+(?!pub |fn [^{]*$)\S"),
}
_PRIVATE_ELSEWHERE = re.compile(r"\s*(?:private|internal|static|function|const|let)\b|\s*[_#]")
_ATTRIBUTES = re.compile(r"\A(?:[ \t]*+(?:\#\[(?s:.*?)\]|@.*|\[[A-Z].*)\n)+")
_PYTHON_DEFINITION = re.compile(r"(?m)^[ \t]*+(?:async def|def|class) .*")
_PYTHON_HEADER = re.compile(r"(?:\#.*\n|\n)*+[rRuU]?")
_RUST_TESTS = re.compile(r"\n\#\[cfg\((?:all\()?test\b.*\n(?:pub )?mod \w+ \{(?s:.*?)(?:\n\}|\Z)")


class Audience(enum.Enum):
    """An ordinary comment is a remark. Documentation is of something private, or for users."""

    REMARK = enum.auto()
    PRIVATE = enum.auto()
    USERS = enum.auto()


class Comment(NamedTuple):
    """`text` has no comment marks. Its lines, from `first` to `last`, take in its code."""

    text: str
    first: int
    last: int
    audience: Audience


def decoded(data: bytes) -> str:
    """Return a file's text. What is not Unicode is taken for the commonest code page."""
    mark, encoding = encoding_of(data)
    data = data.removeprefix(mark)
    try:
        return with_lf(data.decode(encoding))
    except UnicodeDecodeError:
        if encoding == "utf-8" and not mark:
            encoding = "cp1252"
        return with_lf(data.decode(encoding, "replace"))


def comments(text: str, language: str) -> Iterator[Comment]:
    """Yield the comments that have a cue word."""
    if language == "rust":
        text = _RUST_TESTS.sub(lambda tests: "\n" * tests[0].count("\n"), text)
    line = 1
    counted_to = 0
    for piece in syntax.comments_and_docstrings(text, language):
        if piece.end() - piece.start() < _SHORTEST_COMMENT or not cues.has_cue_word(piece[0]):
            continue
        for start, end in _separate_comments(text, piece):
            line += text.count("\n", counted_to, start)
            counted_to = start
            comment = _comment(text, start, end, line, language)
            if comment:
                yield comment


def _separate_comments(text: str, piece: re.Match[str]) -> list[tuple[int, int]]:
    """Part a comment after code from those below it, unless they are in its column."""
    start, end = piece.span()
    before = _before(text, start)
    first_line, _, rest = piece[0].partition("\n")
    if not rest or not before.strip() or not _is_by_line(first_line):
        return [(start, end)]
    indent = len(rest) - len(rest.lstrip())
    if indent == len(before):
        return [(start, end)]
    return [(start, start + len(first_line)), (end - len(rest) + indent, end)]


def _comment(text: str, start: int, end: int, line: int, language: str) -> Comment | None:
    written = text[start:end]
    last = line + written.count("\n")
    if written.startswith(('"""', "'''")):
        audience = _docstring_audience(text, start)
        if audience is None:
            return None
        return Comment(_unmarked(written), line, last, audience)
    if _before(text, start).strip():
        return Comment(_unmarked(written), line, last, Audience.REMARK)
    below = text[end : end + _NEARBY_CHARACTERS].partition("\n")[2]
    audience = _audience(written, below, language)
    return Comment(_unmarked(written), line, last + _code_lines(below.split("\n")), audience)


def _before(text: str, start: int) -> str:
    return text[max(0, start - _NEARBY_CHARACTERS) : start].rpartition("\n")[2]


def _is_by_line(written: str) -> bool:
    return bool(_LINE_MARK.match(written)) and not written.startswith("--[[")


def _unmarked(written: str) -> str:
    if _is_by_line(written):
        return _LINE_MARK.sub("", written)
    words = _BLOCK_ENDS.sub("", written)
    if written.startswith("/*"):
        return _MARGIN_STAR.sub("", words)
    return words


def _code_lines(below: list[str]) -> int:
    """Count the lines up to a gap, another comment, or the end of the comment's block."""
    count = 0
    least_indent = 0
    for line in below[:_MOST_CODE_LINES]:
        code = line.lstrip()
        indent = len(line) - len(code)
        if not code or code.startswith(("# ", "#:", "//", "/*", "-- ")) or indent < least_indent:
            break
        if count == 0:
            least_indent = indent
        count += 1
    return count


def _audience(written: str, below: str, language: str) -> Audience:
    subject = _ATTRIBUTES.sub("", below).partition("\n")[0]
    definition = _DEFINITIONS.get(language)
    is_above_a_definition = definition and definition.match(subject)
    if not written.startswith(_DOCUMENTATION_MARKS) and not is_above_a_definition:
        return Audience.REMARK
    if _PRIVATE.get(language, _PRIVATE_ELSEWHERE).match(subject) and not written.startswith("//!"):
        return Audience.PRIVATE
    return Audience.USERS


def _docstring_audience(text: str, start: int) -> Audience | None:
    """Return None for a string that is no docstring."""
    if _before(text, start).strip().lower() not in ("", "r", "u"):
        return None
    if _PYTHON_HEADER.fullmatch(text, 0, start):
        return Audience.USERS
    above = text[max(0, start - 4 * _NEARBY_CHARACTERS) : start].rpartition("\n")[0]
    last_line = above.rstrip().rpartition("\n")[2].partition("  #")[0]
    definitions = _PYTHON_DEFINITION.findall(above)
    if not definitions or not last_line.endswith(":") or last_line.endswith(('":', "':")):
        return None
    if _PRIVATE["python"].match(definitions[-1]):
        return Audience.PRIVATE
    return Audience.USERS
