"""Decides whether a record speaks of what differs between two versions of its code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.doubt.cited import edits, pieces, terms
from teamlore.doubt.cited.edits import Edit
from teamlore.doubt.cited.pieces import CITED, Key, Piece
from teamlore.doubt.cited.terms import Said

Code = dict[Key, Piece]

_PUNCTUATION = frozenset("()[]{},;:")
_CONSTANTS = frozenset({"true", "false", "none", "nil", "null", "undefined", "yes", "no"})
# Each operator, with the words in which a sentence speaks of it.
_ORDER = (
    r"at (?:least|most)|up to|(?:more|less|fewer|greater|larger|smaller|longer|shorter|older) than"
    r"|above|below|over|under|exceed\w*|reach\w*|inclusive|exclusive|or (?:more|less|fewer)"
)
_EQUALITY = r"equal\w*|exact\w*|same|differ\w*|match\w*"
_LOGIC = r"both|either|all of|any of|unless|only (?:if|when)"
_OPERATORS = {
    **dict.fromkeys(["<", "<=", ">", ">="], _ORDER),
    **dict.fromkeys(["==", "!=", "===", "!=="], _EQUALITY),
    **dict.fromkeys(["&&", "||", "and", "or", "!", "not", "not in", "is not"], _LOGIC),
    **dict.fromkeys(["+", "-", "+=", "-="], r"plus|minus|adds?|subtracts?"),
    **dict.fromkeys(["*", "/", "//", "%", "**", "<<", ">>"], r"times|doubl\w*|multipl\w*|divid\w*"),
}


class Difference(NamedTuple):
    """A place where the code differs, in the piece `key`. A line is None where there is none.

    `said` is the record's words for it, and is empty if the record does not speak of it.
    `term` is what left or entered the code, if that is the evidence.
    """

    key: Key
    old_line: int | None
    new_line: int | None
    said: str = ""
    term: str = ""
    edit: Edit | None = None


def most_telling(said: Said, old: Code, new: Code) -> Difference | None:
    """Return the best evidence against a record, or None if only types or layout differ."""
    old, new = _comparable(old, new), _comparable(new, old)
    changes = {key: edits.between(old[key], new[key]) for key in old if key in new}
    if not any(changes.values()):
        return None
    renamed = _renamed_locals(old, new, changes)
    old_terms = _terms(old)
    new_terms = _terms(new)

    def spoken_of(differing: set[str]) -> list[str]:
        return [term for term in said.among(differing) if term in said.exact or term not in renamed]

    left = [_left(said, term, old, new, changes) for term in spoken_of(old_terms - new_terms)]
    values = list(_changed_values(said, old, new, changes))
    entered = [_entered(said, term, new) for term in spoken_of(new_terms - old_terms)]
    exact = [difference for difference in left if difference.term in said.exact]
    for difference in (*exact, *values, *left, *entered):
        return difference
    key = next(key for key in changes if changes[key])
    return _at(key, old[key], new[key], changes[key][0])


def _comparable(code: Code, other: Code) -> Code:
    """Leave out what both versions use, and only this one could follow: it is not new or gone."""
    mentioned = {text for piece in other.values() for text in piece.texts}
    kept: Code = {}
    for key, piece in code.items():
        if key in other:
            kept[key] = piece
        elif piece.user in kept and piece.name.rpartition(".")[2] not in mentioned:
            kept[key] = piece
    return kept


def _terms(code: Code) -> set[str]:
    return set().union(*(piece.terms for piece in code.values()))


def _renamed_locals(old: Code, new: Code, changes: dict[Key, list[Edit]]) -> set[str]:
    """Return the terms of the variables that only got another name."""
    renamed: set[str] = set()
    for key, piece_edits in changes.items():
        before, after = old[key].texts, new[key].texts
        swaps = {
            (before[edit.old.start], after[edit.new.start])
            for edit in piece_edits
            if len(edit.old) == len(edit.new) == 1
        }
        for old_name, new_name in swaps:
            if old_name in after or new_name in before or key[0] == "import":
                continue
            if before.count(old_name) == after.count(new_name) > 1 and _is_local(before, old_name):
                renamed |= terms.of_token(old_name) | terms.of_token(new_name)
    return renamed


def _is_local(texts: list[str], name: str) -> bool:
    index = texts.index(name)
    return texts[index - 1] != "." and texts[index + 1] in ("=", ":=", "in", "of")


def _left(
    said: Said, term: str, old: Code, new: Code, changes: dict[Key, list[Edit]]
) -> Difference:
    key, index = _first_with(term, old)
    new_line = None
    for edit in changes.get(key, []):
        if index in edit.old:
            new_line = _at(key, old[key], new[key], edit).new_line
    return Difference(key, old[key].line_of(index), new_line, said.spellings[term], term)


def _entered(said: Said, term: str, new: Code) -> Difference:
    key, index = _first_with(term, new)
    return Difference(key, None, new[key].line_of(index), said.spellings[term], term)


def _first_with(term: str, code: Code) -> tuple[Key, int]:
    """Return the piece and the index of the first token that has a term."""
    piece = next(piece for piece in code.values() if term in piece.terms)
    index = next(index for index, text in enumerate(piece.texts) if term in terms.of_token(text))
    return piece.key, index


def _changed_values(
    said: Said, old: Code, new: Code, changes: dict[Key, list[Edit]]
) -> Iterator[Difference]:
    """Yield each value or operator that was swapped in a statement of which the record speaks."""
    for key, piece_edits in changes.items():
        for edit in piece_edits:
            words = _words_for_edit(said, old[key], new[key], edit)
            if words:
                yield _at(key, old[key], new[key], edit)._replace(said=words)


def _words_for_edit(said: Said, old: Piece, new: Piece, edit: Edit) -> str:
    """Return the record's words for a swapped value or operator, or else an empty string."""
    removed = _significant(old, edit.old)
    added = _significant(new, edit.new)
    if removed == added or old.role == "import":
        return ""
    is_negation = [*removed, *added] in (["not"], ["!"], ["-"])
    if not is_negation and not (removed and added):
        return ""
    is_literal = all(_is_literal(text) or text in _OPERATORS for text in (*removed, *added))
    is_plain_swap = all(_is_literal(text) for text in added) and _is_assigned(old, edit)
    if not is_literal and not is_plain_swap and not _is_short_value(old):
        return ""
    if any(terms.is_message(text) for text in removed):
        return ""
    if _terms_of(removed) == _terms_of(added) and any(map(terms.is_number, removed)):
        if len(removed) == len(added) == 1:
            return ""  # It is the same number, spelled another way.

    for operator in removed or added:
        if operator in _OPERATORS:
            if any(operator in span.split() for span in said.code_spans):
                return operator
            phrase = re.search(rf"\b(?:{_OPERATORS[operator]})\b", said.text, re.IGNORECASE)
            if phrase and old.role == "cited":
                return phrase[0]
    line = old.line_of(min(edit.old.start, len(old.tokens) - 1))
    statement = [text for index, text in enumerate(old.texts) if old.line_of(index) == line]
    for term in said.among(_terms_of(statement)):
        return said.spellings[term]
    if old.key == CITED and _is_short_value(old):
        return old.name  # The record is about this very value.
    return ""


def _is_assigned(piece: Piece, edit: Edit) -> bool:
    return piece.texts[edit.old.start - 1] in ("=", ":", ":=")


def _is_short_value(piece: Piece) -> bool:
    """Say whether a piece is a constant on one line, so that any edit changes all of it."""
    return pieces.is_value(piece.texts) and piece.line_of(0) == piece.line_of(-1)


def _significant(piece: Piece, indexes: range) -> list[str]:
    texts = piece.texts[indexes.start : indexes.stop]
    return [text for text in texts if text.strip() and text not in _PUNCTUATION]


def _is_literal(text: str) -> bool:
    return terms.is_number(text) or terms.is_string(text) or text.lower() in _CONSTANTS


def _terms_of(texts: list[str]) -> set[str]:
    return set().union(*(terms.of_token(text) for text in texts))


def _at(key: Key, old: Piece, new: Piece, edit: Edit) -> Difference:
    """Return the lines of an edit. One that only adds or removes whole lines has one side."""
    return Difference(key, _line(old, edit.old), _line(new, edit.new), edit=edit)


def _line(piece: Piece, indexes: range) -> int | None:
    for index in indexes:
        if _significant(piece, range(index, index + 1)):
            return piece.line_of(index)
    if indexes:
        return piece.line_of(indexes.start)
    if 0 < indexes.start < len(piece.tokens):
        line = piece.line_of(indexes.start)
        if line == piece.line_of(indexes.start - 1):
            return line
    return None
