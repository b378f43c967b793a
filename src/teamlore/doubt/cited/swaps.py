"""Recognises a value or an operator that was swapped where a record speaks of it.

The record need not have the value itself: "verifies certificates" speaks of `verify = true`.
"""

import re

from teamlore.doubt.cited import pieces, terms
from teamlore.doubt.cited.edits import Edit
from teamlore.doubt.cited.pieces import Piece
from teamlore.doubt.cited.terms import Said

_KEYWORD_VALUES = ("true", "false", "none", "nil", "null", "undefined", "yes", "no", "on", "off")
_COMMON_VALUES = {
    **{value: value for value in ("true", "false", "none", "nil", "null", "undefined")},
    "0": "0|zero",
    "1": "1|one|once",
}
# As in "returns None", "defaults to true" and "waits 1 second".
_BEFORE_A_VALUE = r"(?:[`=]|\b(?:\w+s|return|to|be|at|of|for|only) )"
_NEGATIONS = ("not", "!", "-")
_ASSIGNMENTS = ("=", ":", ":=")
# Each operator, with the words in which a sentence speaks of it.
_ORDER = (
    r"at (?:least|most)|up to|(?:more|less|fewer|greater|larger|smaller|longer|shorter|older) than"
    r"|above|below|exceed\w*|reach\w*|inclusive|exclusive|or (?:more|less|fewer)"
)
_EQUALITY = r"equal\w*|exactly|identical"
_LOGIC = r"both|either|all of|any of|unless|only (?:if|when)"
_OPERATORS = {
    **dict.fromkeys(["<", "<=", ">", ">="], _ORDER),
    **dict.fromkeys(["==", "!=", "===", "!==", "is", "is not"], _EQUALITY),
    **dict.fromkeys(["&&", "||", "and", "or", "!", "not", "in", "not in"], _LOGIC),
    **dict.fromkeys(["+", "-", "+=", "-="], r"plus|minus|subtract\w*"),
    **dict.fromkeys(["*", "/", "//", "%", "**", "<<", ">>"], r"doubl\w*|multipl[yi]\w*|divid\w*"),
}


def words_for(said: Said, old: Piece, new: Piece, edit: Edit) -> str:
    """Return the record's words for what an edit swaps, or else an empty string."""
    removed = old.significant(edit.old)
    added = new.significant(edit.new)
    if old.role == "import" or _plain(removed) == _plain(added):
        return ""
    is_swap = _is_swap(old, new, edit)
    if old.role == "cited":
        for text in dict.fromkeys([*removed, *added]):
            if text not in _OPERATORS and text.lower() not in _COMMON_VALUES:
                continue
            has_left = text in removed and text not in new.texts
            if not is_swap and not has_left:
                continue
            if text in _OPERATORS and (words := _words_for_operator(said, text)):
                return words
            if text in removed and (words := _words_for_common_value(said, text)):
                return words
    if not is_swap:
        return ""
    for term in said.among(terms.of_tokens(old.texts_on_line_of(edit.old.start))):
        return said.spellings[term]
    if old.role == "cited" and _is_short_value(old):
        # The record is about this very value.
        return old.name or old.texts_on_line_of(0)[0]
    return ""


def _is_swap(old: Piece, new: Piece, edit: Edit) -> bool:
    """Say whether an edit puts one value or operator for another, or negates something."""
    removed = old.significant(edit.old)
    added = new.significant(edit.new)
    texts = [*removed, *added]
    if any(_is_wording(text) for text in texts):
        return False
    if not removed or not added:
        # With more edits on its line, as from `a == 0` to `not a`, the sense may be the same.
        before = old.texts_on_line_of(edit.old.start)
        after = new.texts_on_line_of(edit.new.start)
        return texts[0] in _NEGATIONS and len(texts) == 1 and abs(len(before) - len(after)) == 1
    if all(_is_literal(text) or text in _OPERATORS for text in texts):
        return True
    if _is_short_value(old):
        return True
    if old.source.kind.language == "yaml":
        return True  # Its tokens are only keys and values.
    is_data = old.source.syntax is None and old.source.kind.method != "prose"
    is_assigned = old.texts[edit.old.start - 1] in _ASSIGNMENTS
    return is_assigned and (is_data or all(_is_literal(text) for text in added))


def _words_for_operator(said: Said, operator: str) -> str:
    if not operator[0].isalpha() and operator != "-" and operator in said.text.split():
        return operator
    if any(operator in span.split() for span in said.code_spans):
        return operator
    phrase = re.search(rf"\b(?:{_OPERATORS[operator]})\b", said.text, re.IGNORECASE)
    if phrase:
        return phrase[0]
    return ""


def _words_for_common_value(said: Said, value: str) -> str:
    """Return the record's word for a value such as `None`, which is too common to be a term."""
    if value.lower() not in _COMMON_VALUES:
        return ""
    spellings = _COMMON_VALUES[value.lower()]
    given = re.search(rf"{_BEFORE_A_VALUE}({spellings})\b(?!\.\d)", said.text, re.IGNORECASE)
    if given:
        return given[1]
    return ""


def _plain(texts: list[str]) -> list[str]:
    """Return the tokens with one spelling for each number."""
    return [min(terms.of_token(text)) if terms.is_number(text) else text for text in texts]


def _is_literal(text: str) -> bool:
    return terms.is_number(text) or terms.is_string(text) or text.lower() in _KEYWORD_VALUES


def _is_wording(text: str) -> bool:
    """Say whether a token is a message or a template. Only its terms count as evidence."""
    return terms.is_message(text) or terms.without_placeholders(text) != text


def _is_short_value(piece: Piece) -> bool:
    """Say whether a piece is a constant on one line, so that any edit changes all of it."""
    return pieces.is_value(piece.texts) and piece.line_of(0) == piece.line_of(-1)
