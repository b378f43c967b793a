"""The tokens in which a constraint's text and a file are compared.

They are not the citations' tokens. Those rearrange whole statements, which cannot be done to a
fragment such as `== None`, and they are frozen by the fingerprints that users have stored.
"""

import re
from typing import NamedTuple

ELLIPSIS = "..."
# This ends a statement, whether the file has a semicolon there or a line break.
END = ";"
# A string is one token: this mark, and then its content.
QUOTE = '"'
# These enclose an indented block, as brackets would.
INDENT = "\0indent"
DEDENT = "\0dedent"
CLOSER_OF = {"(": ")", "[": "]", "{": "}", INDENT: DEDENT}
CLOSERS = frozenset(CLOSER_OF.values())


class Token(NamedTuple):
    """One word, sign or string.

    An optional token is one that a formatter may add or drop, so a match need not mention it.
    No match starts at a quoted one, which is a word inside a text.
    """

    text: str
    line: int
    is_optional: bool = False
    is_quoted: bool = False


def end(line: int) -> Token:
    return Token(END, line, is_optional=True)


def tidied(tokens: list[Token], language: str) -> list[Token]:
    """Return the tokens with one spelling for what formatters spell in several ways."""
    if language in ("python", "c", "cpp"):
        tokens = _with_strings_joined(tokens)
    result: list[Token] = []
    previous = ""
    for token in tokens:
        text = token.text
        if text == END and previous == END:
            continue
        if previous == "," and text in CLOSERS:
            result.pop()
        elif text == ":" and language in ("javascript", "typescript", "tsx"):
            _unquote_a_key(result)
        result.append(token)
        previous = text
    return result


def _with_strings_joined(tokens: list[Token]) -> list[Token]:
    """Make one string of those that stand side by side. A prefix of any goes before it."""
    result: list[Token] = []
    strings: list[Token] = []
    has_prefix = False
    for token in tokens:
        if token.text[0] == QUOTE:
            if not strings:
                has_prefix = bool(result) and _is_a_prefix(result[-1])
            strings.append(token)
            continue
        if strings and _is_a_prefix(token):
            if not has_prefix:
                result.append(token._replace(line=strings[0].line))
            has_prefix = True
            continue
        if strings:
            result.append(_joined(strings))
            strings = []
        result.append(token)
    if strings:
        result.append(_joined(strings))
    return result


def _is_a_prefix(token: Token) -> bool:
    return token.is_optional and token.text.isalnum()


def _joined(strings: list[Token]) -> Token:
    content = "".join([string.text[1:] for string in strings])
    return Token(QUOTE + re.sub("  +", " ", content), strings[0].line)


def _unquote_a_key(tokens: list[Token]) -> None:
    if not tokens or tokens[-1].text[0] != QUOTE:
        return
    name = tokens[-1].text[1:]
    starts_an_entry = len(tokens) == 1 or tokens[-2].text in ("{", ",", END)
    if starts_an_entry and name.isidentifier():
        tokens[-1] = tokens[-1]._replace(text=name)
