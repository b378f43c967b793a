"""Recognises one kind of garbage, from which a grammar takes quadratic time to recover."""

import re

from teamlore.constraints import lexer
from teamlore.constraints.tokens import END

_LONGEST_RUN = 500
_BREAKS = frozenset(",()[]{}")
_LONG_STRETCH = re.compile(rf"(?<![^,()\[\]{{}}])[^,()\[\]{{}}]{{{2 * _LONGEST_RUN}}}")
_CAN_END_A_STATEMENT = re.compile(r'[\w")\]}]')


def has_an_endless_run(text: str, language: str) -> bool:
    """Say whether very many tokens follow each other with no comma, bracket or end of statement."""
    # Few files have such a stretch even with their comments and strings, and this is much quicker.
    if not _LONG_STRETCH.search(text):
        return False
    length = 0
    previous = ""
    for token in lexer.tokens(text, language):
        ends_a_statement = token.text == END and _CAN_END_A_STATEMENT.match(previous)
        if ends_a_statement or token.text in _BREAKS:
            length = 0
        length += 1
        if length > _LONGEST_RUN:
            return True
        previous = token.text
    return False
