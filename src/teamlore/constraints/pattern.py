"""Reads the text of a `forbid` or a `require`, and says what is wrong with one."""

import functools
import re
from typing import NamedTuple

from teamlore.constraints import lexer
from teamlore.constraints.tokens import CLOSER_OF, CLOSERS, ELLIPSIS, END, QUOTE, Token, tidied
from teamlore.model import limits
from teamlore.model.messages import Message

OUTSIDE_BRACKETS = -1

# Round brackets after one of these only group, so a formatter may drop them.
_BEFORE_A_GROUP = ("=", "return", "import", "if", "while", "for", "in", "with", "assert", "await")
_AROUND_COMMANDS = frozenset(
    (ELLIPSIS, END, "{", "}", "(", ")", "then", "else", "elif", "fi", "do", "done", "in", "esac")
)
_STARTS_A_COMMENT = re.compile(r"(?:#|--) |//|/\*|<!--")
_STRING_PREFIX = re.compile(r"(?i)[rbuf]{1,2}|[$@]{1,2}")


class Element(NamedTuple):
    """One token of a pattern.

    `bracket` is the position of the bracket that it stands in, or that it closes.
    `continues_a_command` says that no statement may end just before it.
    """

    text: str
    bracket: int
    is_optional: bool
    continues_a_command: bool


Pattern = tuple[Element, ...]


@functools.lru_cache(maxsize=1000)
def read(text: str, language: str) -> Pattern:
    """Return the pattern for files of one language. It is empty if it can match nothing there."""
    if len(text) > limits.CONSTRAINT_CHARACTERS:
        return ()
    texts = _trimmed([token.text for token in tidied(_tokens(text, language), language)])
    if language == "ruby":
        texts = _with_braces_for_blocks(texts)
    elements: list[Element] = []
    open_brackets = [OUTSIDE_BRACKETS]
    for position, word in enumerate(texts):
        bracket = open_brackets[-1]
        is_optional = False
        if word in CLOSER_OF:
            open_brackets.append(position)
        elif word in CLOSERS and bracket != OUTSIDE_BRACKETS:
            open_brackets.pop()
            if _only_groups(texts, bracket, position):
                is_optional = True
                elements[bracket] = elements[bracket]._replace(is_optional=True)
        continues = language in lexer.SHELLS and _continues_a_command(texts, position)
        elements.append(Element(word, bracket, is_optional, continues))
    return tuple(elements)


def problem(text: str) -> str | None:
    """Return why no code can match the text, or None."""
    if len(text) > limits.CONSTRAINT_CHARACTERS:
        return Message("it is over {limit} characters long", limit=limits.CONSTRAINT_CHARACTERS)
    if _STARTS_A_COMMENT.match(text.strip()):
        return Message("it is a comment, and comments never match")
    texts = [token.text for token in lexer.tokens(text, "javascript")]
    if not texts:
        return Message("it is empty")
    if not _trimmed(texts):
        return Message("`...` needs code beside it")
    # Without `...`, a text such as `print(` is simply the start of a call.
    if ELLIPSIS in texts and not _is_balanced(texts) and not _is_balanced_in_rust(text):
        return Message("its brackets do not pair up, so `...` has no end")
    return None


def _tokens(text: str, language: str) -> list[Token]:
    lexed = lexer.tokens(" ".join(text.split()), language)
    if language == "yaml":
        from teamlore.constraints import yaml_data

        return _without_flow_marks(yaml_data.unquoted(lexed))
    for position, token in enumerate(lexed[:-1]):
        is_before_a_string = lexed[position + 1].text.startswith(QUOTE)
        if is_before_a_string and _STRING_PREFIX.fullmatch(token.text):
            lexed[position] = token._replace(text=token.text.lower())
    return lexed


def _without_flow_marks(lexed: list[Token]) -> list[Token]:
    """Spell `key: [a, b]` as the entries of a block. An expression keeps its own marks."""
    if any(token.text == "$" for token in lexed):
        return lexed
    return [token for token in lexed if token.text not in ("[", "]", "{", "}", ",")]


def _trimmed(texts: list[str]) -> list[str]:
    """Drop what adds nothing: `...` and `;` at either end, and `...` that is repeated."""
    kept: list[str] = []
    for text in texts:
        if not kept and text in (ELLIPSIS, END):
            continue
        if text != ELLIPSIS or kept[-1] != ELLIPSIS:
            kept.append(text)
    while kept and kept[-1] in (ELLIPSIS, END):
        kept.pop()
    return kept


def _with_braces_for_blocks(texts: list[str]) -> list[str]:
    open_blocks = 0
    spelled = []
    for text in texts:
        if text == "do":
            open_blocks += 1
            text = "{"
        elif text == "end" and open_blocks:
            open_blocks -= 1
            text = "}"
        spelled.append(text)
    return spelled


def _continues_a_command(texts: list[str], position: int) -> bool:
    return position > 0 and _AROUND_COMMANDS.isdisjoint(texts[position - 1 : position + 1])


def _only_groups(texts: list[str], opener: int, closer: int) -> bool:
    if texts[opener] != "(" or opener == 0 or texts[opener - 1] not in _BEFORE_A_GROUP:
        return False
    inside = texts[opener + 1 : closer]
    return bool(inside) and ELLIPSIS not in inside


def _is_balanced(texts: list[str]) -> bool:
    """The brackets of `if ... {` count as balanced, since its `...` ends at the last one."""
    awaited = []
    while texts and texts[-1] in CLOSER_OF:
        texts = texts[:-1]
    for text in texts:
        if text in CLOSER_OF:
            awaited.append(CLOSER_OF[text])
        elif text in CLOSERS and (not awaited or awaited.pop() != text):
            return False
    return not awaited


def _is_balanced_in_rust(text: str) -> bool:
    """There the quote of a lifetime opens no string."""
    return _is_balanced([token.text for token in lexer.tokens(text, "rust")])
