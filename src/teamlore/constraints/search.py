"""Finds a pattern among tokens, in one pass.

It follows every partial match at once, and keeps one for each position in the pattern. So the time
is at most the number of tokens times the length of the pattern, whatever either contains.
"""

from typing import NamedTuple

from teamlore.constraints.pattern import OUTSIDE_BRACKETS, Pattern
from teamlore.constraints.tokens import CLOSER_OF, CLOSERS, ELLIPSIS, END, QUOTE, Token

# For each position in the pattern that a partial match has reached, the token where it began.
Partial = dict[int, int]


class Span(NamedTuple):
    """The positions of a match's first and last token."""

    first: int
    last: int


class _Bracket(NamedTuple):
    """An open bracket of the file.

    `passing` are the partial matches whose `...` takes it whole. `matched_by` are the positions of
    the pattern's own brackets that have matched it.
    """

    passing: Partial
    matched_by: list[int]


def spans(pattern: Pattern, tokens: list[Token], indexes: dict[str, list[int]]) -> list[Span]:
    """Return the matches, in order. `indexes` says where each text is among the tokens."""
    if not pattern:
        return []
    search = _Search(pattern)
    index = 0
    for start in _starts(pattern, tokens, indexes):
        if start < index:
            continue
        index = start
        while index < len(tokens):
            search.read(tokens[index], index)
            index += 1
            if search.is_idle:
                break
    return [Span(first, last) for first, last in sorted(search.last_by_first.items())]


def _starts(pattern: Pattern, tokens: list[Token], indexes: dict[str, list[int]]) -> list[int]:
    """Return the indexes at which a match could start."""
    wanted = pattern[0].text
    if wanted.startswith(QUOTE):
        return [index for index, token in enumerate(tokens) if _fits(wanted, token.text)]
    opening = []
    for element in pattern:
        if element.is_optional or element.text in (ELLIPSIS, ",") or element.text[0] == QUOTE:
            break
        opening.append(element.text)
    return [index for index in indexes.get(wanted, ()) if _may_open(opening, tokens, index)]


def _may_open(opening: list[str], tokens: list[Token], start: int) -> bool:
    for index, wanted in enumerate(opening, start):
        if index == len(tokens):
            return False
        if tokens[index].text != wanted:
            return tokens[index].is_optional
        if tokens[index].is_optional:
            return True
    return True


class _Search:
    def __init__(self, pattern: Pattern) -> None:
        self.last_by_first: dict[int, int] = {}
        self._pattern = pattern
        self._partial: Partial = {}
        self._brackets: list[_Bracket] = []
        positions = range(len(pattern))
        self._ellipses = {one for one in positions if pattern[one].text == ELLIPSIS}
        self._skippable = self._ellipses | {one for one in positions if pattern[one].is_optional}
        commas = {one for one in positions if pattern[one].text == ","}
        beside_an_ellipsis = {one for one in commas if self._ellipses & {one - 1, one + 1}}
        self._skippable_at_a_bracket = self._skippable | beside_an_ellipsis

    @property
    def is_idle(self) -> bool:
        return not self._partial and not self._brackets

    def read(self, token: Token, index: int) -> None:
        before = self._with_skips(self._partial, may_skip_commas=token.text in CLOSERS)
        matched = self._matching(before, token, index)
        if token.text in CLOSER_OF:
            carried = self._open(token, matched)
        elif token.text in CLOSERS:
            carried = self._close(token)
        elif token.text == END:
            carried = self._past_the_end_of_a_statement()
        elif token.is_optional:
            carried = self._partial | self._in_an_ellipsis(before)
        else:
            carried = self._in_an_ellipsis(before)
        if token.text in CLOSER_OF:
            matched = self._with_skips(matched, may_skip_commas=True)
        self._partial = _united(carried, matched)
        self._note_a_whole_match(index)

    def _matching(self, partial: Partial, token: Token, index: int) -> Partial:
        """Return the partial matches that go on with this very token, and one that starts there."""
        matched = {}
        if not token.is_quoted and _fits(self._pattern[0].text, token.text):
            matched[1] = index
        for position, first in partial.items():
            if position < len(self._pattern) and _fits(self._pattern[position].text, token.text):
                matched[position + 1] = first
        return matched

    def _with_skips(self, partial: Partial, may_skip_commas: bool = False) -> Partial:
        """Add the positions that need no token to be reached.

        Next to a bracket that includes the comma beside a `...`, so `f(..., a)` matches `f(a)`.
        """
        skippable = self._skippable
        if may_skip_commas:
            skippable = self._skippable_at_a_bracket
        if skippable.isdisjoint(partial):
            return partial
        reached = dict(partial)
        waiting = sorted(partial, reverse=True)
        while waiting:
            position = waiting.pop()
            if position + 1 not in reached and position in skippable:
                reached[position + 1] = reached[position]
                waiting.append(position + 1)
        return reached

    def _in_an_ellipsis(self, partial: Partial) -> Partial:
        return {position: partial[position] for position in self._ellipses if position in partial}

    def _open(self, token: Token, matched: Partial) -> Partial:
        passing = self._in_an_ellipsis(self._with_skips(self._partial))
        if passing or matched or self._brackets:
            self._brackets.append(_Bracket(passing, [position - 1 for position in matched]))
        if token.is_optional:
            return self._partial
        return {}

    def _close(self, token: Token) -> Partial:
        bracket = _Bracket({}, [])
        if self._brackets:
            bracket = self._brackets.pop()
        if not token.is_optional:
            return bracket.passing
        # A match may ignore an optional bracket, but only if it has ignored both of its ends.
        ignoring = {
            position: first
            for position, first in self._partial.items()
            if self._pattern[position].bracket not in bracket.matched_by
        }
        return _united(bracket.passing, ignoring)

    def _past_the_end_of_a_statement(self) -> Partial:
        """A `...` ends here, unless it stands for what is in a bracket or an indented block."""
        carried = {}
        for position, first in self._partial.items():
            element = self._pattern[position]
            if element.continues_a_command:
                continue
            is_open_ended = element.text == ELLIPSIS and element.bracket == OUTSIDE_BRACKETS
            if not is_open_ended or self._stands_for_a_block(position):
                carried[position] = first
        return carried

    def _stands_for_a_block(self, position: int) -> bool:
        if self._pattern[position - 1].text != ":" or not self._brackets:
            return False
        return position in self._brackets[-1].passing

    def _note_a_whole_match(self, index: int) -> None:
        whole = len(self._pattern)
        first = self._with_skips(self._partial).get(whole)
        if first is None:
            return
        self.last_by_first.setdefault(first, index)
        self._partial = {
            position: other_first
            for position, other_first in self._partial.items()
            if other_first != first
        }


def _united(earlier: Partial, later: Partial) -> Partial:
    """Of two partial matches at one position, keep the one that began first."""
    if not earlier:
        return later
    united = dict(earlier)
    for position, first in later.items():
        united[position] = min(first, united.get(position, first))
    return united


def _fits(wanted: str, text: str) -> bool:
    """Compare one token. Within a string, `...` stands for any characters."""
    if wanted[0] != QUOTE or ELLIPSIS not in wanted:
        return wanted == text
    opening, *middle, closing = wanted.split(ELLIPSIS)
    if not text.startswith(opening):
        return False
    position = len(opening)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(closing, position)
