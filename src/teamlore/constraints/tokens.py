"""The tokens in which a constraint's text and a file are compared.

They are not the citations' tokens. Those rearrange whole statements, which cannot be done to a
fragment such as `== None`, and they are frozen by the fingerprints that users have stored.
"""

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
    result: list[Token] = []
    for token in tokens:
        text = token.text
        previous = result[-1].text if result else ""
        if text == END and previous == END:
            continue
        if text in CLOSERS and previous == ",":
            result.pop()
        elif text[0] == QUOTE and previous[:1] == QUOTE and language in ("python", "c", "cpp"):
            token = result.pop()._replace(text=previous + text[1:])
        elif text == ":" and language in ("javascript", "typescript", "tsx"):
            _unquote_a_key(result)
        result.append(token)
    return result


def _unquote_a_key(tokens: list[Token]) -> None:
    if not tokens or tokens[-1].text[0] != QUOTE:
        return
    name = tokens[-1].text[1:]
    starts_an_entry = len(tokens) == 1 or tokens[-2].text in ("{", ",")
    if starts_an_entry and name.isidentifier():
        tokens[-1] = tokens[-1]._replace(text=name)
