"""Recognises edits that only give something a name, or another name."""

from teamlore.doubt.cited import terms
from teamlore.doubt.cited.edits import Edit
from teamlore.doubt.cited.pieces import Code, Key, Piece

# What follows a variable where it gets its value.
_BINDERS = ("=", ":=", "in", "of")


def mere_names(old: Code, new: Code, edits: dict[Key, list[Edit]]) -> set[str]:
    """Return the terms that come or go only with a renamed variable or an extracted piece."""
    names = set()
    for key, piece_edits in edits.items():
        names |= renamed_variables(old[key], new[key], piece_edits)
        for edit in piece_edits:
            if only_names_a_value(old, new, key, edit):
                names.update(old[key].significant(edit.old), new[key].significant(edit.new))
    # What a new helper does counts, and what it is called does not.
    for key, piece in (old | new).items():
        if piece.role == "helper" and key not in edits:
            names.add(piece.bare_name)
    others = [text for piece in (*old.values(), *new.values()) for text in piece.texts]
    return terms.of_tokens(names) - terms.of_tokens(set(others) - names)


def renamed_variables(old: Piece, new: Piece, edits: list[Edit]) -> set[str]:
    """Return the old and new names of the variables that were renamed throughout a piece."""
    swaps = set()
    for edit in edits:
        if len(edit.old) == len(edit.new) == 1:
            swaps.add((old.texts[edit.old.start], new.texts[edit.new.start]))
    names = set()
    for old_name, new_name in swaps:
        if old_name in new.texts or new_name in old.texts:
            continue
        if old.texts.count(old_name) == new.texts.count(new_name) > 1:
            index = old.texts.index(old_name)
            if old.texts[index - 1] != "." and old.texts[index + 1] in _BINDERS:
                names |= {old_name, new_name}
    return names


def only_names_a_value(old: Code, new: Code, key: Key, edit: Edit) -> bool:
    """Say whether an edit puts a constant in place of its value, or the other way round."""
    removed = old[key].significant(edit.old)
    added = new[key].significant(edit.new)
    return removed != added and _spelled_out(old, removed) == _spelled_out(new, added)


def _spelled_out(code: Code, texts: list[str]) -> list[str]:
    """Return the tokens with each constant's value in place of its name."""
    values = {}
    for piece in code.values():
        if piece.role == "constant" and piece.bare_name in texts and "=" in piece.texts:
            value = range(piece.texts.index("=") + 1, len(piece.texts))
            values[piece.bare_name] = piece.significant(value)
    return [part for text in texts for part in values.get(text, [text])]
