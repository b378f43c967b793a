"""Tells an edit that gives something another name from one that uses something else."""

import re

from teamlore.history.losses import Edit, Hunk

_DEFINING = r"def|class|fn|func|function|let|mut|var|const|static|struct|enum|type|for|as|import"
_LITERALS = ("true", "false", "none", "null", "nil", "undefined")
_NAME = re.compile(r"[^\W\d]\w*")


def swapped_names(hunk: Hunk) -> set[tuple[str, str]]:
    """Return the old and new name at each place where the hunk has only swapped one for another."""
    old = [token for line in hunk.old.values() for token in line]
    new = [token for line in hunk.new for token in line]
    pairs = [(old, new)]
    if len(old) != len(new):
        pairs = [(list(line), list(other)) for line in hunk.old.values() for other in hunk.new[:50]]
    swaps = set()
    for one, other in pairs:
        if len(one) != len(other):
            continue
        differing = {pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]}
        is_alike = len(pairs) == 1 or len(differing) * 2 < len(one)
        if is_alike and all(_NAME.fullmatch(name) for pair in differing for name in pair):
            swaps |= differing
    return swaps


def is_a_rename(old: str, new: str, committed: str, work: list[Edit]) -> bool:
    """Say whether the new name is a new one for something that the project itself defines.

    So `os.replace` to `os.rename` is none. `committed` is the file as git has it, and `work` has
    the uncommitted changes of all files.
    """
    if new.lower() in _LITERALS:
        return False
    if _defines(committed, old) and not re.search(rf"\b{new}\b", committed):
        return True
    return any(_defines(edit.after, new) and not _defines(edit.before, new) for edit in work)


def _defines(text: str, name: str) -> bool:
    if name not in text:
        return False
    definition = (
        rf"\b(?:{_DEFINING}) +(?:\([^()\n]*\) *)?{name}\b"
        rf"|^[ \t]*(?:self\.|this\.|@|[\w<>*&\[\] ]{{1,60}} )?{name} *(?::[^=\n]+)?:?=(?!=)"
        rf"|\b(?:def|fn|func|function)\b[^\n{{]*[(,] *{name}\b"
    )
    return re.search(definition, text, re.MULTILINE) is not None
