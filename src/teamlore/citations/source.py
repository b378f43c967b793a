"""One file's content as tokens and symbols, each worked out when first asked for."""

import bisect
import re
from functools import cached_property
from typing import TYPE_CHECKING

from teamlore.citations import kinds
from teamlore.citations.fingerprint import content_hash
from teamlore.citations.tokens import Symbol, Token
from teamlore.system.text import decode_loosely

if TYPE_CHECKING:
    from teamlore.citations.syntax import Syntax

_PARSED_CHARACTERS = 2_000_000
# Where the order of overloads means nothing, and no `if` or `#ifdef` can choose between namesakes.
_ORDERLESS = ("java", "csharp")
# Comment marks are left out, since rewrapping moves them.
_WORD = r"\w+(?:\.\d+)*|[<>=!+%&|]+|-(?=\d)"


class Source:
    """With `as_words`, comments count too: that is how a range of nothing but comments is cited."""

    def __init__(self, path: str, data: bytes, as_words: bool = False) -> None:
        self.path = path
        self.data = data
        self.text = decode_loosely(data)
        self.is_binary = "\0" in self.text
        self.way, self.language = (
            ("prose", "") if as_words else kinds.kind_of(path, self.text[:100])
        )
        if self.is_binary or len(self.text) > _PARSED_CHARACTERS:
            self.way, self.language = "by-line", ""
        self.as_words = as_words

    @cached_property
    def content_hash(self) -> str:
        return content_hash(self.data)

    @cached_property
    def words(self) -> "Source":
        return Source(self.path, self.data, as_words=True)

    @cached_property
    def syntax(self) -> "Syntax | None":
        if self.way != "grammar":
            return None
        from teamlore.citations.syntax import (
            Syntax,  # A file needs one of the two parsers, and each is slow to load.
        )

        return Syntax(self.language, self.text.encode())

    @cached_property
    def tokens(self) -> list[Token]:
        if self.is_binary:
            return [Token(self.content_hash, 0, 1)]
        if self.syntax:
            return self.syntax.tokens()
        if self.as_words:
            return [Token(word[0], *word.span()) for word in re.finditer(_WORD, self.text)]
        from teamlore.citations import text

        return text.tokens(self.way, self.language, self.text)

    @cached_property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self.syntax.symbols() if self.syntax else []

    @cached_property
    def _line_starts(self) -> list[int]:
        breaks = (
            re.finditer(b"\n", self.text.encode()) if self.syntax else re.finditer("\n", self.text)
        )
        return [0, *(found.end() for found in breaks)]

    @cached_property
    def _by_start(self) -> list[tuple[int, int]]:
        return sorted((token.start, number) for number, token in enumerate(self.tokens))

    @property
    def line_count(self) -> int:
        return len(self._line_starts) - (self.text.endswith("\n") or not self.text)

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def lines_of(self, first: int, last: int) -> tuple[int, int]:
        """The lines on which the tokens from `first` up to, not including, `last` stand."""
        inside = self.tokens[first:last]
        return self.line_at(min(t.start for t in inside)), self.line_at(
            max(max(t.start, t.end - 1) for t in inside)
        )

    def tokens_on(self, first: int, last: int) -> tuple[int, int]:
        """The reverse. A long string counts whole, and a final comma, which may come and go, not at all."""
        start = self._line_starts[first - 1]
        end = self._line_starts[last] if last < len(self._line_starts) else float("inf")
        inside = [
            number
            for number, token in enumerate(self.tokens)
            if token.start < end and token.end > start
        ]
        if inside and self.texts[inside[-1]] == ",":
            inside.pop()
        return (inside[0], inside[-1] + 1) if inside else (0, 0)

    def named(self, name: str) -> list[Symbol]:
        """The symbols that a stored name means."""
        return [s for s in self.symbols if s.name == name] or [
            s for s in self.symbols if s.local == name
        ]

    def name_of(self, symbol: Symbol) -> str:
        """Without namespaces where that is enough, so that renaming one breaks no citation."""
        return symbol.local if self.named(symbol.local) == [symbol] else symbol.name

    def code_of(self, symbol: Symbol) -> list[str]:
        """Its tokens, wherever it stands and however deep."""
        parts = []
        for start, end in symbol.spans:
            low, high = (bisect.bisect_left(self._by_start, (offset, 0)) for offset in (start, end))
            texts = [
                self.texts[number]
                for number in sorted(number for _, number in self._by_start[low:high])
            ]
            if texts and texts[0].startswith("\n"):
                margin = len(texts[0])
                texts = [
                    "\n" + text[margin:] if text.startswith("\n\t") else text for text in texts
                ]
            # An implied semicolon falls inside the symbol, and a written one may not.
            parts.append(texts[:-1] if texts[-1:] == [";"] else texts)
        return [
            text
            for part in (sorted(parts) if self.language in _ORDERLESS else parts)
            for text in part
        ]

    def span_of(self, symbol: Symbol) -> tuple[int, int]:
        return self.line_at(symbol.spans[0][0]), self.line_at(
            max(end for _, end in symbol.spans) - 1
        )
