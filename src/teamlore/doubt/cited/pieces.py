"""A stretch of code as it is compared: its tokens, without layout, comments or types."""

import bisect
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from weakref import WeakKeyDictionary

from teamlore.citations.source import Source
from teamlore.citations.tokens import Symbol, Token, bare_name
from teamlore.doubt.cited import outline, terms
from teamlore.doubt.cited.outline import Import, Span
from teamlore.model.citation import Citation

Role = Literal["cited", "constant", "helper", "import"]
# A piece is known by its role and name, so that it is the same one after a move.
Key = tuple[Role, str]
CITED: Key = ("cited", "")

_PUNCTUATION = frozenset("()[]{},;:")
# A word, a number such as 1.2.3, or an operator.
_WORD = re.compile(r"\w+(?:\.\d+)*|[<>=!&|]+|[^\s\"']")
_ASSIGNMENTS = ("=", ":=", "#define")
# Only so many tokens on each side count as one line, which keeps a minified file quick.
_LONGEST_LINE = 60
_BODY_OPENERS = ("(", "{", "def", "class", "func", "fn", "function")

_token_orders: WeakKeyDictionary[Source, list[tuple[int, int]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Piece:
    """The cited code, or something that it rests on. `user` is the piece that mentions it.

    Cited lines and a whole file have no name.
    """

    role: Role
    name: str
    source: Source
    tokens: list[Token]
    user: Key | None = None

    @property
    def key(self) -> Key:
        if self.role == "cited":
            return CITED
        return self.role, self.name

    @property
    def bare_name(self) -> str:
        return bare_name(self.name)

    @property
    def owner_name(self) -> str:
        """The name of the class that it belongs to, or an empty string."""
        return bare_name(self.name.rpartition(".")[0])

    @cached_property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]

    @cached_property
    def terms(self) -> set[str]:
        """Everything in it of which a record could speak."""
        return terms.of_tokens(self.texts)

    def significant(self, indexes: range) -> list[str]:
        """Return the texts of these tokens, without the punctuation."""
        texts = self.texts[indexes.start : indexes.stop]
        return [text for text in texts if text.strip() and text not in _PUNCTUATION]

    def texts_on_line_of(self, index: int) -> list[str]:
        """Return the significant texts on the line of a token, or on the last line."""
        if not self.tokens:
            return []
        start = end = min(index, len(self.tokens) - 1)
        line = self.line_of(start)
        while start > max(0, index - _LONGEST_LINE) and self.line_of(start - 1) == line:
            start -= 1
        while end < min(len(self.tokens), index + _LONGEST_LINE) and self.line_of(end) == line:
            end += 1
        return self.significant(range(start, end))

    def line_of(self, index: int) -> int:
        """Return the line of the token with this index."""
        return self.source.line_at(self.tokens[index].start)


# The cited piece and what it rests on, at one time.
Code = dict[Key, Piece]


def cited_piece(source: Source, place: Citation, as_words: bool) -> Piece:
    """Return the code at a place that the file is known to have."""
    if place.symbol:
        spans = [span for symbol in source.named(place.symbol) for span in symbol.spans]
        return Piece("cited", place.symbol, source, _tokens_in(source, spans))
    if as_words:
        source = source.word_by_word
    tokens = source.tokens
    if place.lines:
        start, end = source.tokens_on_lines(place.span)
        tokens = tokens[start:end]
    if source.syntax is None:
        return Piece("cited", "", source, _as_words(tokens))
    return Piece("cited", "", source, _without_types(source, tokens))


def symbol_piece(source: Source, symbol: Symbol, user: Key | None) -> Piece:
    tokens = _tokens_in(source, symbol.spans)
    role: Role = "constant" if is_value([token.text for token in tokens]) else "helper"
    return Piece(role, symbol.short_name, source, tokens, user)


def import_piece(source: Source, imported: Import, user: Key | None) -> Piece:
    # The brackets and commas come and go with the other names in the statement.
    tokens = _tokens_in(source, imported.spans)
    tokens = [token for token in tokens if token.text.strip() not in "(){},;"]
    return Piece("import", imported.name, source, tokens, user)


def is_value(texts: list[str]) -> bool:
    """Say whether a definition gives a name a value, and is no function or type."""
    if "=>" in texts or "function" in texts:
        return False
    for text in texts:
        if text in _ASSIGNMENTS:
            return True
        if text in _BODY_OPENERS:
            return False
    return False


def _tokens_in(source: Source, spans: Iterable[Span]) -> list[Token]:
    # A language's rules may put the tokens in another order than the source has them.
    if source not in _token_orders:
        starts = [(token.start, index) for index, token in enumerate(source.tokens)]
        _token_orders[source] = sorted(starts)
    order = _token_orders[source]
    indexes: set[int] = set()
    for start, end in spans:
        low = bisect.bisect_left(order, (start, 0))
        high = bisect.bisect_left(order, (end, 0))
        indexes.update(index for _, index in order[low:high])
    tokens = _without_types(source, [source.tokens[index] for index in sorted(indexes)])
    return _dedented(tokens)


def _as_words(tokens: list[Token]) -> list[Token]:
    """Split the tokens of a file without a grammar, of which one may be a whole line."""
    words = []
    for token in tokens:
        texts = _WORD.findall(token.text) or [token.text]
        words += [token._replace(text=text) for text in texts]
    return words


def _without_types(source: Source, tokens: list[Token]) -> list[Token]:
    file_outline = outline.of(source)
    return [token for token in tokens if not file_outline.is_type(token.start)]


def _dedented(tokens: list[Token]) -> list[Token]:
    """Make a definition's tokens the same however deep it stands. See `tokens.new_line`."""
    if not tokens or not tokens[0].text.startswith("\n\t"):
        return tokens
    margin = tokens[0].text
    dedented = []
    for token in tokens:
        if token.text.startswith(margin):
            token = token._replace(text="\n" + token.text.removeprefix(margin))
        dedented.append(token)
    return dedented
