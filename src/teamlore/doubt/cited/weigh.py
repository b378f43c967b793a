"""Decides whether a record speaks of what differs between two versions of its code.

The kinds of evidence are tried from the surest down: a name or number that the record spells out
has left, a value or operator was swapped, a word has left or entered, the order has changed, or
much was rewritten.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.doubt.cited import edits, refactorings, swaps, terms
from teamlore.doubt.cited.edits import Edit
from teamlore.doubt.cited.pieces import CITED, Code, Key
from teamlore.doubt.cited.terms import Said

# Code that has lost this share of its tokens, and at least this many, is no longer what the record
# describes. Tidying seldom takes more than a quarter.
_REWRITTEN_SHARE = 0.3
_REWRITTEN_TOKENS = 12
_SPEAKS_OF_ORDER = re.compile(r"\b(?:before|after|first|last|then|order)\b", re.IGNORECASE)


class Difference(NamedTuple):
    """A place where the code differs, in the piece `key`. A line is None where there is none.

    `said` is the record's words for it, and is empty if the record does not speak of it.
    The evidence is either a `term` that left or entered the code, or an `edit`.
    """

    key: Key
    old_line: int | None
    new_line: int | None
    said: str = ""
    term: str = ""
    edit: Edit | None = None
    has_moved: bool = False


def most_telling(said: Said, old: Code, new: Code) -> Difference | None:
    """Return the best evidence against a record, or None if only types or layout differ."""
    comparison = _Comparison(said, _comparable(old, new), _comparable(new, old))
    if not any(comparison.edits.values()):
        return None
    return next(comparison.differences())


def outside_the_cited_code(said: Said, old: Code, new: Code) -> Difference | None:
    """Return what the record speaks of in a constant, import or helper that both versions use."""
    comparison = _Comparison(said, _comparable(old, new), _comparable(new, old))
    for difference in comparison.differences():
        if difference.said and difference.key != CITED and comparison.edits.get(difference.key):
            return difference
    return None


def _comparable(code: Code, other: Code) -> Code:
    """Leave out what both versions use, and only this one could follow: it is not new or gone."""
    mentioned = {text for piece in other.values() for text in piece.texts}
    kept: Code = {}
    for key, piece in code.items():
        if key in other or (piece.user in kept and piece.bare_name not in mentioned):
            kept[key] = piece
    return kept


class _Comparison:
    def __init__(self, said: Said, old: Code, new: Code) -> None:
        self._said = said
        self._old = old
        self._new = new
        self.edits = {key: edits.between(old[key], new[key]) for key in old if key in new}

    def differences(self) -> Iterator[Difference]:
        """Yield what the record speaks of, the surest first, and then every edit."""
        left, entered = self._terms_that_differ()
        yield from (self._left(term) for term in left if term in self._said.exact)
        yield from self._swaps()
        yield from (self._left(term) for term in left)
        yield from (self._entered(term) for term in entered)
        yield from self._moves()
        yield from self._rewrite()
        for key, piece_edits in self.edits.items():
            yield from (self._at(key, edit) for edit in piece_edits)

    def _terms_that_differ(self) -> tuple[list[str], list[str]]:
        """Return the record's terms that have left the code, and those that have entered it."""
        # A record names the class whatever the code says, as in `super(Cart, self)`.
        owner = terms.of_token(self._old[CITED].owner_name)
        old_terms = owner.union(*(piece.terms for piece in self._old.values()))
        new_terms = owner.union(*(piece.terms for piece in self._new.values()))
        only_names = refactorings.mere_names(self._old, self._new, self.edits)
        ignored = only_names - self._said.exact
        left = self._said.among(old_terms - new_terms - ignored)
        # A word in a new log line is not behaviour, unless the record quotes it.
        tokens = [text for piece in self._new.values() for text in piece.texts]
        in_code = terms.of_tokens(text for text in tokens if " " not in text) | self._said.exact
        entered = self._said.among((new_terms & in_code) - old_terms - only_names)
        return left, entered

    def _left(self, term: str) -> Difference:
        key, index = _first_with(term, self._old)
        new_line = None
        for edit in self.edits.get(key, []):
            if index in edit.old:
                new_line = self._at(key, edit).new_line
        old_line = self._old[key].line_of(index)
        return Difference(key, old_line, new_line, self._said.spellings[term], term)

    def _entered(self, term: str) -> Difference:
        key, index = _first_with(term, self._new)
        new_line = self._new[key].line_of(index)
        return Difference(key, None, new_line, self._said.spellings[term], term)

    def _swaps(self) -> Iterator[Difference]:
        for key, piece_edits in self.edits.items():
            for edit in piece_edits:
                if refactorings.only_names_a_value(self._old, self._new, key, edit):
                    continue
                words = swaps.words_for(self._said, self._old[key], self._new[key], edit)
                if words:
                    yield self._at(key, edit)._replace(said=words)

    def _moves(self) -> Iterator[Difference]:
        """Yield the statements that changed places, if the record speaks of them and of order."""
        if not _SPEAKS_OF_ORDER.search(self._said.text):
            return
        old, new = self._old[CITED], self._new[CITED]
        inserted = [new.significant(edit.new) for edit in self.edits[CITED] if not edit.old]
        for edit in self.edits[CITED]:
            removed = old.significant(edit.old)
            if not edit.new and removed in inserted:
                for term in self._said.among(terms.of_tokens(removed)):
                    words = self._said.spellings[term]
                    yield self._at(CITED, edit)._replace(said=words, has_moved=True)

    def _rewrite(self) -> Iterator[Difference]:
        """Yield the edits that the record speaks of, if much of the cited code was replaced."""
        old = self._old[CITED]
        renamed = refactorings.renamed_variables(old, self._new[CITED], self.edits[CITED])
        lost: Counter[str] = Counter()
        for edit in self.edits[CITED]:
            removed = Counter(text for text in old.significant(edit.old) if text not in renamed)
            lost += removed - Counter(self._new[CITED].significant(edit.new))
        for key, piece in self._new.items():
            if key not in self._old:
                lost -= Counter(piece.texts)  # That much was only moved into a helper.
        size = len(old.significant(range(len(old.texts))))
        if lost.total() < max(_REWRITTEN_TOKENS, _REWRITTEN_SHARE * size):
            return
        for edit in sorted(self.edits[CITED], key=lambda edit: -len(edit.old)):
            for term in self._said.among(terms.of_tokens(old.significant(edit.old))):
                yield self._at(CITED, edit)._replace(said=self._said.spellings[term])

    def _at(self, key: Key, edit: Edit) -> Difference:
        old_line = edits.line_of(self._old[key], edit.old)
        new_line = edits.line_of(self._new[key], edit.new)
        return Difference(key, old_line, new_line, edit=edit)


def _first_with(term: str, code: Code) -> tuple[Key, int]:
    """Return the piece and the index of the first token that has a term."""
    piece = next(piece for piece in code.values() if term in piece.terms)
    index = next(index for index, text in enumerate(piece.texts) if term in terms.of_token(text))
    return piece.key, index
