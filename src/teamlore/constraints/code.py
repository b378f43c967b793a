"""One version of a file, and the places in it that match a constraint's text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from teamlore.citations import kinds
from teamlore.citations.source import Source
from teamlore.constraints import garbage, lexer, pattern, search
from teamlore.constraints.constraint import could_match
from teamlore.constraints.tokens import DEDENT, END, INDENT, Token, tidied

if TYPE_CHECKING:
    from teamlore.constraints.excerpt import Excerpts

# A match is known by at most this many tokens at each end of it, so that none takes long.
_MOST_TOKENS = 40
_NEIGHBOURS = 6
_SHOWN_CHARACTERS = 160


class Match(NamedTuple):
    """A place that matches.

    `statement` is the code around it, and `before` and `after` are the tokens next to that. None of
    the three changes with the layout, so they recognise the match in another version. `named`
    is the name that the match is assigned to or is the type of, and then the match itself.
    """

    path: str
    line: int
    statement: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]
    named: tuple[str, ...] = ()
    lines_below: int = 0


class Code:
    """A file that does not exist has no `data`, and nothing matches in it.

    Without `may_parse` no grammar is used. That is less exact, and quick whatever the file holds.
    """

    def __init__(self, path: str, data: bytes | None, may_parse: bool = True) -> None:
        self.path = path
        self.exists = data is not None
        self.source = Source(path, data or b"")
        kind = self.source.kind
        self._is_garbled = kind.method == "grammar" and garbage.has_an_endless_run(
            self.source.text, kind.language
        )
        if self._is_garbled or not may_parse:
            self.source.syntax = None
        self._matches: dict[str, list[Match]] = {}
        # For each older version, what `excerpt.of` has made of it and this one.
        self.excerpts_since: dict[Code, Excerpts] = {}

    @cached_property
    def language(self) -> str:
        kind = self.source.kind
        if not kind.language:
            # A very long file has lost its kind, but its name still tells.
            kind = kinds.kind_of(self.path)
        if kind.method == "prose":
            return "prose"
        return kind.language

    @cached_property
    def tokens(self) -> list[Token]:
        source = self.source
        if source.is_binary:
            return []
        if source.syntax:
            from teamlore.constraints import parsed

            found = parsed.tokens(source.syntax.root, source.text.encode(), self.language)
        elif self.language == "yaml":
            from teamlore.constraints import yaml_data

            found = yaml_data.tokens(source.text)
        else:
            found = lexer.tokens(source.text, self.language)
        return tidied(found, self.language)

    @property
    def is_broken(self) -> bool:
        """Say whether some of the file does not parse, as happens between two edits."""
        syntax = self.source.syntax
        return self._is_garbled or (syntax is not None and syntax.root.has_error)

    def could_match(self, text: str) -> bool:
        """Say whether the file has all the words of a text. This needs no parser."""
        return self.exists and could_match(text, self._lowered)

    def matches(self, text: str) -> list[Match]:
        if text not in self._matches:
            self._matches[text] = self._search(text)
        return self._matches[text]

    def line(self, number: int) -> str:
        """Return a line as it is shown to a reader."""
        text = self._lines[min(number, len(self._lines)) - 1].strip()
        if len(text) > _SHOWN_CHARACTERS:
            return text[:_SHOWN_CHARACTERS] + "…"
        return text

    @cached_property
    def _lines(self) -> list[str]:
        return self.source.text.split("\n")

    @cached_property
    def _indexes(self) -> dict[str, list[int]]:
        indexes = defaultdict(list)
        for index, token in enumerate(self.tokens):
            indexes[token.text].append(index)
        return indexes

    @cached_property
    def _firm_texts(self) -> list[str]:
        """The texts of the tokens that are not optional."""
        return [token.text for token in self.tokens if not token.is_optional]

    @cached_property
    def _firm_counts(self) -> list[int]:
        """For each index of a token, how many before it are not optional."""
        return [0, *accumulate([not token.is_optional for token in self.tokens])]

    @cached_property
    def _edges(self) -> list[int]:
        """The indexes of the tokens at which a statement or a block starts or ends."""
        indexes = [index for edge in (END, INDENT, DEDENT) for index in self._indexes.get(edge, ())]
        for index in (*self._indexes.get("{", ()), *self._indexes.get("}", ())):
            if not self.tokens[index].is_optional:
                indexes.append(index)
        return [-1, *sorted(indexes), len(self.tokens)]

    @cached_property
    def _lowered(self) -> str:
        return self.source.text.lower()

    def _search(self, text: str) -> list[Match]:
        if not self.could_match(text):
            return []
        spans = search.spans(pattern.read(text, self.language), self.tokens, self._indexes)
        return [self._match(span) for span in spans]

    def _match(self, span: search.Span) -> Match:
        # Only firm tokens are counted, or a formatter could change where a long statement is cut.
        edge_before = self._edges[bisect_left(self._edges, span.first) - 1]
        edge_after = self._edges[bisect_right(self._edges, span.last)]
        first = self._firm_counts[span.first]
        start = max(self._firm_counts[edge_before + 1], first - _MOST_TOKENS)
        past_last = self._firm_counts[span.last + 1]
        stop = min(self._firm_counts[edge_after], past_last + _MOST_TOKENS)
        texts = self._firm_texts
        return Match(
            path=self.path,
            line=self.tokens[span.first].line,
            statement=tuple(texts[start : min(stop, first + _MOST_TOKENS)]),
            before=tuple(texts[max(0, start - _NEIGHBOURS) : start]),
            after=tuple(texts[stop : stop + _NEIGHBOURS]),
            named=_named(texts[start:first], texts[first : min(past_last, first + _MOST_TOKENS)]),
            lines_below=len(self._lines) - self.tokens[span.first].line,
        )


def _named(lead: list[str], own: list[str]) -> tuple[str, ...]:
    for index in range(len(lead) - 1, 0, -1):
        if lead[index] in ("=", ":", ":="):
            return (lead[index - 1], *own)
    return ()
