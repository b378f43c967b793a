"""One file's content as tokens and symbols, each worked out when first asked for."""

import bisect
import math
import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from teamlore.citations import kinds
from teamlore.citations.fingerprint import content_hash
from teamlore.citations.kinds import Kind
from teamlore.citations.tokens import Symbol, Token
from teamlore.system.text import decode_loosely

if TYPE_CHECKING:
    from teamlore.citations.syntax import Syntax

# A longer file is read line by line, with no parser.
_MOST_PARSED_CHARACTERS = 2_000_000
# How much of the text's start is searched for a shebang.
_SHEBANG_CHARACTERS = 100
# Here the order of overloads means nothing, since no `if` or `#ifdef` can choose between them.
_UNORDERED_OVERLOADS = ("java", "csharp")
# Comment marks are left out, since rewrapping moves them.
_WORD = re.compile(
    r"\w+(?:\.\d+)*"  # a word, or a number such as 1.2.3
    r"|[<>=!+%&|]+"  # an operator
    r"|-(?=\d)"  # the sign of a number
)


class LineRange(NamedTuple):
    """Lines are counted from 1, and the last one is included."""

    first: int
    last: int


class Source:
    """A version of a file.

    With `as_words`, comments count too. That is how a range of nothing but comments is cited.
    """

    def __init__(self, path: str, data: bytes, as_words: bool = False) -> None:
        self.path = path
        self.data = data
        self.as_words = as_words
        self.text = decode_loosely(data)
        self.is_binary = "\0" in self.text
        if self.is_binary or len(self.text) > _MOST_PARSED_CHARACTERS:
            self.kind = Kind("by-line")
        elif as_words:
            self.kind = Kind("prose")
        else:
            self.kind = kinds.kind_of(path, self.text[:_SHEBANG_CHARACTERS])

    @cached_property
    def content_hash(self) -> str:
        return content_hash(self.data)

    @cached_property
    def word_by_word(self) -> "Source":
        """The same file, read so that its comments count."""
        return Source(self.path, self.data, as_words=True)

    @cached_property
    def syntax(self) -> "Syntax | None":
        """The parsed file, or None if it has no grammar."""
        if self.kind.method != "grammar":
            return None
        # A file needs either this module or `text`, and each is slow to load.
        from teamlore.citations.syntax import Syntax

        return Syntax(self.kind.language, self.text.encode())

    @cached_property
    def tokens(self) -> list[Token]:
        if self.is_binary:
            return [Token(self.content_hash, 0, 1)]
        if self.syntax:
            return self.syntax.tokens()
        if self.as_words:
            return [Token(word[0], word.start(), word.end()) for word in _WORD.finditer(self.text)]
        from teamlore.citations import text

        return text.tokens(self.kind, self.text)

    @cached_property
    def texts(self) -> list[str]:
        """The text of each token."""
        return [token.text for token in self.tokens]

    @cached_property
    def symbols(self) -> list[Symbol]:
        if self.syntax is None:
            return []
        return self.syntax.symbols()

    @property
    def line_count(self) -> int:
        ends_with_empty_line = not self.text or self.text.endswith("\n")
        if ends_with_empty_line:
            return len(self._line_starts) - 1
        return len(self._line_starts)

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def lines_of_tokens(self, start: int, end: int) -> LineRange:
        """Return the lines on which `tokens[start:end]` stand."""
        tokens = self.tokens[start:end]
        first_offset = min(token.start for token in tokens)
        last_offset = max(max(token.start, token.end - 1) for token in tokens)
        return LineRange(self.line_at(first_offset), self.line_at(last_offset))

    def tokens_on_lines(self, lines: tuple[int, int]) -> tuple[int, int]:
        """Return the start and end of the slice of `tokens` that stands on these lines.

        A long string counts whole. A final comma, which may come and go, does not count.
        """
        first, last = lines
        start_offset = self._line_starts[first - 1]
        end_offset = math.inf
        if last < len(self._line_starts):
            end_offset = self._line_starts[last]
        indexes = []
        for index, token in enumerate(self.tokens):
            if token.start < end_offset and token.end > start_offset:
                indexes.append(index)
        if indexes and self.texts[indexes[-1]] == ",":
            indexes.pop()
        if not indexes:
            return 0, 0
        return indexes[0], indexes[-1] + 1

    def named(self, name: str) -> list[Symbol]:
        """Return the symbols that a stored name means. A full name wins over a short one."""
        by_full_name = [symbol for symbol in self.symbols if symbol.name == name]
        if by_full_name:
            return by_full_name
        return [symbol for symbol in self.symbols if symbol.short_name == name]

    def name_of(self, symbol: Symbol) -> str:
        """Return the name by which to cite a symbol.

        It has no namespaces where that is enough, so that renaming one breaks no citation.
        """
        if self.named(symbol.short_name) == [symbol]:
            return symbol.short_name
        return symbol.name

    def code_of(self, symbol: Symbol) -> list[str]:
        """Return a symbol's token texts, which are the same wherever and however deep it stands."""
        overloads = []
        for start, end in symbol.spans:
            texts = _dedent(self._texts_between(start, end))
            # An implied semicolon falls inside the symbol, and a written one may not.
            if texts and texts[-1] == ";":
                texts.pop()
            overloads.append(texts)
        if self.kind.language in _UNORDERED_OVERLOADS:
            overloads.sort()
        code = []
        for texts in overloads:
            code += texts
        return code

    def span_of(self, symbol: Symbol) -> LineRange:
        """Return the lines from a symbol's first overload to its last."""
        start = symbol.spans[0][0]
        end = max(span_end for _, span_end in symbol.spans)
        return LineRange(self.line_at(start), self.line_at(end - 1))

    def _texts_between(self, start_offset: int, end_offset: int) -> list[str]:
        """Return the texts of the tokens that start between two offsets, in token order."""
        low = bisect.bisect_left(self._starts_with_indexes, (start_offset, 0))
        high = bisect.bisect_left(self._starts_with_indexes, (end_offset, 0))
        indexes = sorted(index for _, index in self._starts_with_indexes[low:high])
        return [self.texts[index] for index in indexes]

    @cached_property
    def _starts_with_indexes(self) -> list[tuple[int, int]]:
        # A language's rules may put the tokens in another order than the source has them.
        return sorted((token.start, index) for index, token in enumerate(self.tokens))

    @cached_property
    def _line_starts(self) -> list[int]:
        # tree-sitter's offsets count bytes, and all others count characters.
        if self.syntax:
            starts = [line_end.end() for line_end in re.finditer(b"\n", self.text.encode())]
        else:
            starts = [line_end.end() for line_end in re.finditer("\n", self.text)]
        return [0, *starts]


def _dedent(texts: list[str]) -> list[str]:
    """Take the depth of the first statement off every statement. See `tokens.new_line`."""
    if not texts or not texts[0].startswith("\n"):
        return texts
    margin = len(texts[0])
    dedented = []
    for text in texts:
        if text.startswith("\n\t"):
            text = "\n" + text[margin:]
        dedented.append(text)
    return dedented
