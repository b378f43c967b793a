"""Tokens for files that have no grammar here: other languages, data, and prose."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pygments import token as token_types
from pygments.lexers import get_lexer_by_name

from teamlore.citations import yaml_tokens
from teamlore.citations.kinds import Kind
from teamlore.citations.tokens import Token, new_line

# These look like comments, but tools obey them.
_DIRECTIVE = re.compile(
    r"-- ?(?:\+goose|\+migrate|migrate:|name:)"  # SQL migrations and named queries
    r"|/\*[+!]"  # SQL hints
    r"|# ?(?:syntax|escape)="  # Dockerfiles
)
_WHOLE_LINE_COMMENT = re.compile(r"^[ \t]*(?:#|;|//).*", re.MULTILINE)
_MASKED_STRING = "\0+"

_CSS_LANGUAGES = ("css", "scss")
_EITHER_QUOTE_LANGUAGES = ("css", "scss", "toml", "lua", "html", "xml", "dart", "groovy", "php")
# A string in single quotes that would mean the same in double quotes.
_SIMPLE_SINGLE_QUOTED = re.compile(r"'[^'\"\\$]*'")
_CSS_DECIMAL = re.compile(r"\d*\.\d+")
_CSS_COLOUR = re.compile(r"#(?:[\da-fA-F]{3,4}){1,2}")
_WORD = r"\w+|\S"
_CSS_WORD = (
    r"\d*\.\d+|#?\w+|\S"
    r"|(?<=[\w)\]*&])\s+(?=[.#\[*:][A-Za-z_])"  # In a selector, `a .b` is not `a.b`.
)
_WORD_BY_LANGUAGE = {
    "css": _CSS_WORD,
    "scss": _CSS_WORD,
    "xml": r"[^\s<>=/\0]+|\S",
    # The slash of `<br/>` and a semicolon at the end of a line are optional.
    "html": r"\w+|(?!/>|;\s*\n)\S",
}

# A line that is not blank, with those that a backslash joins to it.
_LINE = re.compile(r"^(?P<margin>[ \t]*)(?P<content>\S(?:.*\\\n)*.*)", re.MULTILINE)
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")
# Anything between spaces, except the backslash that continues a line.
_WORD_OF_A_LINE = re.compile(r"(?:(?!\\\n)\S)+")

# The bound keeps a comment that is never closed from making the search slow.
_HTML_COMMENT = re.compile(r"<!--.{0,20000}?-->", re.DOTALL)
_PROSE_PIECE = re.compile(
    r"^ *(?P<fence>```|~~~).*?^ *(?P=fence)"  # fenced code
    r"|(?P<gap>(?:\A|\n *\n|\n(?= *(?:[-*+]|\d+\.) ))\s*)"  # the space before a paragraph or item
    r"|[^\s|]+"  # a word
    r"|\|",  # the edge of a table's cell
    re.MULTILINE | re.DOTALL,
)
_TABLE_RULE = re.compile(r"-{3,}")
_EMPHASIS = re.compile(r"^[_*]+|[_*]+(?=\W*$)")
# How far back to look for the start of a bullet's line.
_WIDEST_MARGIN = 80


class _Masked(NamedTuple):
    """A text with spaces for its comments and NULs for its strings, so that no offset changes."""

    text: str
    strings_by_offset: dict[int, str]


class _Indentation:
    """Turns margins into depths, so that the order of indentation counts and not its width."""

    def __init__(self) -> None:
        self._open_margins = [0]

    def depth_of_next_line(self, margin: int) -> int:
        while self._open_margins[-1] > margin:
            self._open_margins.pop()
        if self._open_margins[-1] < margin:
            self._open_margins.append(margin)
        return len(self._open_margins) - 1


def tokens(kind: Kind, text: str) -> list[Token]:
    if kind.method == "prose":
        return list(_prose(text))
    if not kind.language:
        # In an unknown format, the spacing within a line may mean something.
        return list(_by_line(text, text, _TRIMMED_LINE))
    if kind.language == "plain":
        uncommented = _WHOLE_LINE_COMMENT.sub(_blank_match, text)
        return list(_by_line(uncommented, text, _WORD_OF_A_LINE))
    if kind.language == "yaml":
        data_tokens = yaml_tokens.tokens(text)
        if data_tokens is not None:
            return data_tokens

    masked = _mask(kind.language, text)
    if kind.method == "free-form":
        return _free_form(kind.language, masked)
    line_tokens = list(_by_line(masked.text, text, _WORD_OF_A_LINE))
    if kind.language == "make":
        return [_indent_only_by_tab(token, text) for token in line_tokens]
    return line_tokens


def _blank(text: str) -> str:
    """Replace everything but line breaks with spaces."""
    return re.sub(r"[^\n]", " ", text)


def _blank_match(match: re.Match[str]) -> str:
    return _blank(match[0])


def _mask(language: str, text: str) -> _Masked:
    """Hide the comments and strings that Pygments finds."""
    parts = []
    for _, token_type, value in get_lexer_by_name(language).get_tokens_unprocessed(text):
        if _is_comment(token_type, value):
            parts.append(_blank(value))
        elif _is_string(language, token_type, value):
            parts.append("\0" * len(value))
        else:
            parts.append(value)
    masked = "".join(parts)
    if len(masked) != len(text):
        # A few lexers drop or add text on input that they do not expect.
        return _Masked(text, {})
    strings = {}
    for string in re.finditer(_MASKED_STRING, masked):
        strings[string.start()] = text[string.start() : string.end()]
    return _Masked(masked, strings)


def _is_comment(token_type: Any, value: str) -> bool:
    if token_type not in token_types.Comment:
        return False
    if token_type in (token_types.Comment.Preproc, token_types.Comment.Hashbang):
        return False
    return not _DIRECTIVE.match(value)


def _is_string(language: str, token_type: Any, value: str) -> bool:
    # Pygments calls a line continuation a string, and a JSON key a tag.
    if token_type in token_types.String:
        return value != "\\\n"
    return language == "json" and token_type in token_types.Name.Tag


def _free_form(language: str, masked: _Masked) -> list[Token]:
    """Return the tokens of a language in which spacing and line breaks mean nothing."""
    optional_endings = [","]
    if language in _CSS_LANGUAGES:
        optional_endings.append(";")
    word_pattern = _WORD_BY_LANGUAGE.get(language, _WORD)

    tokens: list[Token] = []
    for word in re.finditer(f"{_MASKED_STRING}|{word_pattern}", masked.text):
        if word.start() in masked.strings_by_offset:
            value = masked.strings_by_offset[word.start()]
        elif word[0].isspace():
            value = " "
        else:
            value = word[0]
        value = _normalise_word(language, value)
        if value in (")", "]", "}") and tokens and tokens[-1].text in optional_endings:
            tokens.pop()
        tokens.append(Token(value, word.start(), word.end()))
    return tokens


def _normalise_word(language: str, word: str) -> str:
    """Return one spelling of a string, a colour or a number that has several."""
    if language in _EITHER_QUOTE_LANGUAGES and _SIMPLE_SINGLE_QUOTED.fullmatch(word):
        return f'"{word[1:-1]}"'
    if language in _CSS_LANGUAGES:
        if _CSS_COLOUR.fullmatch(word):
            return word.lower()
        if _CSS_DECIMAL.fullmatch(word):
            return f"{float(word):g}"
    return word


def _by_line(
    masked: str, text: str, word_pattern: re.Pattern[str], offset: int = 0
) -> Iterator[Token]:
    """Yield each line's depth and words.

    The words are found in `masked` and taken from `text`, in which `masked` starts at `offset`.
    """
    indentation = _Indentation()
    for line in _LINE.finditer(masked):
        content_start = offset + line.start("content")
        margin = len(line["margin"].expandtabs())
        yield new_line(indentation.depth_of_next_line(margin), content_start)
        for word in word_pattern.finditer(line["content"]):
            start = content_start + word.start()
            end = content_start + word.end()
            yield Token(text[start:end], start, end)


def _indent_only_by_tab(token: Token, text: str) -> Token:
    """Drop the depth of a line that is indented with spaces. In Make, a tab starts a recipe."""
    if token.text.startswith("\n") and text[token.start - 1] != "\t":
        return token._replace(text="\n")
    return token


def _prose(text: str) -> Iterator[Token]:
    """Yield tokens in which paragraphs, list nesting and fenced code count, and wrapping not."""
    masked = _HTML_COMMENT.sub(_blank_match, text)
    indentation = _Indentation()
    for piece in _PROSE_PIECE.finditer(masked):
        start, end = piece.span()
        if piece["fence"]:
            yield from _by_line(text[start:end], text, _TRIMMED_LINE, offset=start)
        elif piece["gap"] is None:
            yield Token(_normalise_prose_word(piece[0], masked, start), start, end)
        elif end < len(masked):
            margin = piece["gap"].rpartition("\n")[2]
            yield new_line(indentation.depth_of_next_line(len(margin)), end)


def _normalise_prose_word(word: str, text: str, start: int) -> str:
    """Return one spelling of the marks for bullets, emphasis and a table's rule."""
    word = _TABLE_RULE.sub("---", word)
    word = _EMPHASIS.sub("*", word)
    if word in ("*", "+") and _starts_a_line(text, start):
        return "-"
    return word


def _starts_a_line(text: str, offset: int) -> bool:
    preceding = text[max(0, offset - _WIDEST_MARGIN) : offset].rstrip(" ")
    return not preceding or preceding.endswith("\n")
